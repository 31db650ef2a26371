package candidates

import (
	"context"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
)

func mayClassify(tx *service.Tx, revision *facts.Revision, upload *record.Evidence) error {
	if err := tx.Require("classify a failure", access.Reviewer, access.Verifier); err != nil {
		return err
	}
	switch {
	case upload.Control:
		return problem.New(problem.Conflict, "This is a control, which is meant to fail, so there is nothing to classify.")
	case !slices.ContainsFunc(tx.Reach(upload), func(environment string) bool { return revision.MayVouch(environment, tx.Member.Actor) }):
		return problem.New(problem.Forbidden, "You are one of this change's authors, so someone else must say why it failed.")
	case !slices.ContainsFunc(tx.Reach(upload), func(environment string) bool { return revision.MayClassify(tx.MemberOn(revision), upload, environment) }):
		return problem.New(problem.Forbidden, "Classifying this takes a reviewer for its environment, or an independent verifier of at least the evidence's own grade.")
	case upload.Shard.Of == 0 && !facts.HasReviewFindings(upload) && !slices.ContainsFunc(revision.ResultsOf(upload), func(r record.Result) bool { return len(r.Failed) > 0 || r.CutShort || len(r.Coverage) > 0 }):
		return problem.New(problem.Conflict, "This evidence fails no check and was not cut short, so there is nothing to classify.")
	}
	return nil
}

// Classify says what caused a failure, or a run that was cut short.
func (o Ops) Classify(ctx context.Context, caller service.Caller, in api.NewClassification) (api.Classification, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Classification, error) {
		revision, upload, err := openEvidence(ctx, tx, in.ID)
		if err != nil {
			return api.Classification{}, err
		}
		c := &record.Classification{Revision: upload.Revision, Evidence: upload.ID, Class: in.Class, Reason: strings.TrimSpace(in.Reason), Rights: tx.MemberOn(revision).Rights}
		failed := failedCases(revision.ResultsOf(upload))
		err = validate.First(
			mayClassify(tx, revision, upload),
			validate.OneOf("class", in.Class, record.Classes()...),
			validate.Text("reason", in.Reason),
			casesAgree(in),
			validate.Each("cases", in.Cases, func(field, name string) error {
				full, err := failingCase(failed, field, name)
				c.Cases = validate.Set(append(c.Cases, full))
				return err
			}),
		)
		if err != nil {
			return api.Classification{}, err
		}
		if all := classificationsOf(revision, upload); len(all) > 0 {
			if last := all[len(all)-1]; last.By.ID == tx.Member.ID && last.Class == c.Class && last.Reason == c.Reason && slices.Equal(last.Cases, c.Cases) {
				return classificationView(tx, revision, last), nil
			}
		}
		err = tx.Make(ctx, c)
		return classificationView(tx, revision, c), err
	})
}

// casesAgree keeps a form with nothing ticked from classifying everything.
func casesAgree(in api.NewClassification) error {
	switch {
	case in.Of == "":
		return nil
	case in.Of == api.OfCases && len(in.Cases) == 0:
		return problem.Field("cases", "choose at least one failure, or say that the cause is of them all")
	case in.Of == api.OfAll && len(in.Cases) > 0:
		return problem.Field("cases", "choose either some failures or all of them, and not both")
	default:
		return validate.OneOf("of", in.Of, api.OfCases, api.OfAll)
	}
}

// failingCase finds a failing case by its full name, or by its name less its class if that is enough.
func failingCase(failed map[string]bool, field, name string) (string, error) {
	if failed[name] {
		return name, nil
	}
	var found []string
	for full := range failed {
		if strings.HasSuffix(full, "."+name) {
			found = append(found, full)
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	return "", problem.Field(field, "%.200q names %d of the cases that fail a check in this evidence; give one's full name, as class.name", name, len(found))
}

// Classifications lists what was said of an upload's failures, oldest first.
func (o Ops) Classifications(ctx context.Context, caller service.Caller, in api.ByID) (api.List[api.Classification], error) {
	upload, err := o.Evidence(ctx, caller, in)
	return api.Whole(upload.Classifications), err
}

func classificationsOf(revision *facts.Revision, upload *record.Evidence) []*record.Classification {
	return slices.DeleteFunc(slices.Clone(revision.Classifications), func(c *record.Classification) bool { return c.Evidence != upload.ID })
}

func classificationView(tx *service.Tx, revision *facts.Revision, c *record.Classification) api.Classification {
	seconded := func(environment string) bool { return revision.Seconded(c, environment) }
	return api.Classification{
		ID: c.ID, Evidence: c.Evidence, Class: c.Class, Reason: c.Reason, Cases: c.Cases, SetsAside: c.Class.SetsAside(), Act: service.Act(c),
		ByAuthor: c.Class.SetsAside() && !slices.ContainsFunc(tx.Reach(record.Find(revision.Evidence, c.Evidence)), seconded),
	}
}
