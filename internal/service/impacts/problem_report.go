package impacts

import (
	"bytes"
	"context"
	"slices"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
)

func mayReport(tx *service.Tx) error {
	return tx.Require("report a problem", access.Requester, access.Implementer, access.Verifier, access.Deployer, access.Reviewer)
}

// MayReport returns the refusal if the caller cannot report a problem with a request, given whether anything was built for it.
func MayReport(tx *service.Tx, history *contract.History, built bool) error {
	switch err := mayReport(tx); {
	case err != nil:
		return err
	case history.Retired():
		return history.ErrRetired()
	case !built && len(history.Promises) == 0:
		return problem.New(problem.Conflict, "Nothing has been built for this request yet. To tell those who build something, add a comment.")
	default:
		return nil
	}
}

// Report opens a problem. The same report by the same person is the same problem, until that is closed.
func (o Ops) Report(ctx context.Context, caller service.Caller, in api.NewProblem) (api.ProblemDetail, error) {
	picture, err := o.receivePicture(ctx, caller, in)
	if err != nil {
		return api.ProblemDetail{}, err
	}
	reported := &record.Problem{Contract: in.Key, Obligation: in.Obligation}
	if len(picture) > 0 {
		reported.Picture, reported.PictureSize = digest.OfBytes(picture), int64(len(picture))
	}
	options := service.Options{Content: reported.Picture, Before: func(conn *db.Tx) error {
		return service.StoreChunks(ctx, conn, in.Project, reported.Picture, bytes.NewReader(picture), reported.PictureSize)
	}}
	return service.WriteWith(ctx, o.Service, caller, in.Project, options, func(tx *service.Tx) (api.ProblemDetail, error) {
		id, err := report(ctx, tx, *reported, plain(in.Text))
		if err != nil {
			return api.ProblemDetail{}, err
		}
		return problemDetail(ctx, tx, id)
	})
}

func report(ctx context.Context, tx *service.Tx, reported record.Problem, text string) (id string, _ error) {
	history, err := tx.OpenContract(ctx, reported.Contract)
	if err != nil {
		return "", validate.First(mayReport(tx), err)
	}
	reported.Broken, err = seenIn(ctx, tx, history, reported.Obligation)
	err = validate.First(err, MayReport(tx, history, len(reported.Broken) > 0), validate.Text("text", text))
	if err != nil {
		return "", err
	}
	if reported.Obligation != "" && statementOf(history, reported.Obligation) == "" {
		return "", problem.Field("obligation", "this request has no commitment %.120q; leave it out to report the request as a whole", reported.Obligation)
	}
	open := tx.OpenProblems(history)
	texts, err := LoadTexts(ctx, tx.Q, open)
	if err != nil {
		return "", err
	}
	for _, s := range open {
		if s.By.ID == tx.Member.ID && s.Obligation == reported.Obligation && s.Picture == reported.Picture && texts.of(s.Comment) == text {
			return s.ID, nil
		}
	}
	if err := hasRoom(tx, history); err != nil {
		return "", err
	}
	reported.ID = tx.NewID(&reported)
	reported.Comment, err = say(ctx, tx, reported.ID, text)
	if err != nil {
		return "", err
	}
	return reported.ID, tx.Make(ctx, &reported)
}

func hasRoom(tx *service.Tx, history *contract.History) error {
	if len(tx.OpenProblems(history)) >= facts.MostProblems {
		return problem.New(problem.Conflict, "This request already has 100 open problems, which is the most. Comment on one of them, or have some closed.")
	}
	return nil
}

// say keeps someone's words on a problem in a comment, so that they can be erased, and returns its id.
func say(ctx context.Context, tx *service.Tx, subject, text string) (string, error) {
	if text == "" {
		return "", nil
	}
	comment := &record.Comment{Subject: subject, Text: text}
	err := tx.Append(ctx, comment)
	return comment.ID, err
}

// seenIn lists the revisions in which someone may just have seen a commitment fail: what is live or released wherever
// the request is and, if no release has the commitment yet, the newest build.
func seenIn(ctx context.Context, tx *service.Tx, history *contract.History, obligation string) ([]string, error) {
	released, err := releasedWith(ctx, tx, history)
	if err != nil || lastWith(tx, history, obligation) != "" && len(released) > 0 {
		return released, err
	}
	built, err := tx.Q.ListLastBuilt(ctx, tx.Key, history.Key)
	return validate.Set(slices.Concat(released, built)), err
}

// releasedWith lists the revisions whose tests the current releases rest on, wherever a contract has been released, also
// by being included. Those that were just taken out count too, since people often report a problem only after that.
func releasedWith(ctx context.Context, tx *service.Tx, history *contract.History) ([]string, error) {
	servings, err := tx.Apart().LoadServing(ctx, tx.Policy.Names...)
	if err != nil {
		return nil, err
	}
	var releases []*record.Release
	for _, s := range servings {
		if !facts.Brought(history, "", s.Environment) && s.Versions[history.Key] == 0 && s.Released[history.Key] == 0 {
			continue
		}
		out, err := takenOut(ctx, tx, s)
		if err != nil {
			return nil, err
		}
		releases = slices.Concat(releases, out, []*record.Release{s.Active, s.Release, s.Withdrawn})
	}
	return facts.TestedOn(slices.DeleteFunc(releases, func(r *record.Release) bool { return r == nil })...), nil
}

// takenOut returns what an environment last had withdrawn or rolled back, unless an ordinary release has followed.
func takenOut(ctx context.Context, tx *service.Tx, s facts.Serving) (out []*record.Release, _ error) {
	if s.Active != nil && s.Active.Rollback == nil {
		return nil, nil
	}
	rows, err := tx.Q.ListLastReleases(ctx, tx.Key, s.Environment, 2) // a rollback, and what it withdrew
	for _, row := range rows {
		if api.ReleaseStatus(row.Status) == api.ReleaseWithdrawn {
			out = append(out, row.Record)
		}
	}
	return out, err
}

// lastWith returns the last environment, in the policy's order, to which a commitment has been released, or "".
func lastWith(tx *service.Tx, history *contract.History, obligation string) string {
	for _, name := range slices.Backward(tx.Policy.Names) {
		if facts.Brought(history, obligation, name) {
			return name
		}
	}
	return ""
}

// follow opens or closes an impact's problem, as an assessment that was just stored requires.
func follow(ctx context.Context, tx *service.Tx, impact *record.Impact, a *record.Assessment) (err error) {
	var released []string
	if a.Outcome == record.Repair || a.Outcome == record.NewTest {
		released, err = releasedWith(ctx, tx, tx.Contract(impact.Contract))
	}
	if err != nil {
		return err
	}
	return tx.Append(ctx, tx.Revision(impact.Revision).ProblemsAfter(impact, a, released)...)
}
