package forges

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"assent/internal/base/digest"
	"assent/internal/base/lists"
	"assent/internal/infra/forge"
	"assent/internal/model/record"
	"assent/internal/service/pulls"
)

// mostShowings are kept for a pull request. A review of a head from before them clears nothing.
const mostShowings = 50

// comment keeps the pull request's one comment true, and notes what it has shown. A routine change gets none.
func (p *pass) comment(ctx context.Context, pull forge.Pull, v verdict, notes *pulls.Notes) error {
	if notes.Written == "" && v.routine() {
		return nil
	}
	if err := p.readBack(ctx, pull, notes); err != nil {
		return err
	}
	body, looks := v.comment(p.mayQuote())
	notes.Quotes = notes.Quotes || p.mayQuote()
	save := func(known string, repeatAt *time.Time) error {
		notes.Written, notes.RepeatAt = known, repeatAt
		return p.SaveNotes(ctx, pull.Number, *notes)
	}
	failure, err := p.writeOnce(notes.Written, digest.Of(body), notes.RepeatAt, save, func() error {
		if err := p.write(ctx, pull.Number, body, notes); err != nil {
			return err
		}
		return p.noteShown(ctx, pull, looks, notes)
	})
	return cmp.Or(err, p.failed(failure))
}

func (p *pass) mayQuote() bool { return p.Record.PublicWords || !p.repository.Public }

// deleteQuotes deletes the comments with people's words, once those may no longer be shown, as when the repository
// is made public. An edit would leave them in the comment's history. An open pull request then gets a new comment.
func (p *pass) deleteQuotes(ctx context.Context) error {
	const most = mostWrites / 2 // which leaves room for statuses
	if p.mayQuote() {
		return nil
	}
	q := p.service.Queries()
	numbers, err := q.ListQuotingPulls(ctx, p.Record.Project, p.Record.Key(), most)
	if err != nil {
		return err
	}
	p.unfinished = p.unfinished || len(numbers) == most
	all, err := pulls.LoadNotes(ctx, q, p.Record, numbers)
	if err != nil {
		return err
	}
	for number, notes := range all {
		failure := p.deleteComment(ctx, number, notes.Comment)
		if failure != nil {
			return p.failed(failure)
		}
		notes.Comment, notes.Written, notes.RepeatAt, notes.Shown, notes.Quotes = 0, "", nil, nil, false
		if err := p.SaveNotes(ctx, number, notes); err != nil {
			return err
		}
	}
	return nil
}

// deleteComment succeeds also if the comment is gone. It looks for one whose id was lost.
func (p *pass) deleteComment(ctx context.Context, number int, id int64) (err error) {
	if id == 0 {
		id, err = p.findComment(ctx, number)
	}
	if id != 0 {
		p.writesLeft--
		err = p.DeleteComment(ctx, number, id)
	}
	if forge.Is(err, forge.NotFound) {
		return nil
	}
	return err
}

// findComment returns the id of Assent's comment on a pull request, or 0.
func (p *pass) findComment(ctx context.Context, number int) (int64, error) {
	self, err := p.Self(ctx)
	if err != nil {
		return 0, err
	}
	comments, err := p.Comments(ctx, number)
	return lists.Find(comments, func(c forge.Comment) bool { return c.By.ID == self.ID && strings.HasPrefix(c.Body, marker) }).ID, err
}

// readBack finds out whether someone has deleted or edited the comment. It must then be written again, and since
// nothing tells when that happened, no review so far counts as having seen it.
func (p *pass) readBack(ctx context.Context, pull forge.Pull, notes *pulls.Notes) error {
	current := digest.Of(pull)
	unchanged := notes.ReadAt == current && (!p.periodic || len(notes.Shown) == 0)
	if notes.Written == "" || notes.Written == unknown || unchanged {
		return nil
	}
	comments, err := p.Comments(ctx, pull.Number)
	if err != nil {
		return p.failed(err)
	}
	intact := slices.ContainsFunc(comments, func(c forge.Comment) bool {
		return c.ID == notes.Comment && digest.Of(strings.TrimSpace(c.Body)) == notes.Written
	})
	if !intact {
		notes.Written, notes.Shown = unknown, nil
	}
	notes.ReadAt = current
	return p.SaveNotes(ctx, pull.Number, *notes)
}

// write edits the comment. If it has none, or that was deleted, it looks for one whose id was lost before it adds one.
func (p *pass) write(ctx context.Context, number int, body string, notes *pulls.Notes) error {
	if notes.Comment != 0 {
		err := p.EditComment(ctx, number, notes.Comment, body)
		if !forge.Is(err, forge.NotFound) && !forge.Is(err, forge.Forbidden) { // the latter after a change of account
			return err
		}
	}
	found, err := p.findComment(ctx, number)
	if err != nil {
		return err
	}
	notes.Comment = found
	if notes.Comment != 0 {
		return p.EditComment(ctx, number, notes.Comment, body)
	}
	notes.Comment, err = p.AddComment(ctx, number, body)
	return err
}

// noteShown lists the reviews once the comment is written. Any that is not among them came after it.
func (p *pass) noteShown(ctx context.Context, pull forge.Pull, looks []record.Look, notes *pulls.Notes) error {
	looks = notes.Unshown(pull.Head, looks)
	if len(looks) == 0 {
		return nil
	}
	reviews, err := p.Reviews(ctx, pull.Number)
	if err != nil {
		return err
	}
	showing := pulls.Showing{Head: pull.Head, Looks: looks, Before: lists.Map(reviews, func(r record.ForgeReview) string { return r.ID })}
	notes.Shown = append(notes.Shown[max(len(notes.Shown)-mostShowings+1, 0):], showing)
	return nil
}

// noteDiffs keeps what the diff left out for each approval of a pull request that is stacked on another branch.
// Once its target is changed, the forge no longer tells.
func (p *pass) noteDiffs(ctx context.Context, pull forge.Pull, notes *pulls.Notes) error {
	if pull.Target == p.repository.DefaultBranch || notes.Updated.Equal(pull.Updated) && !p.periodic {
		return nil
	}
	reviews, err := p.Reviews(ctx, pull.Number)
	if err != nil {
		return p.failed(err)
	}
	reviews = lists.Filter(reviews, func(r record.ForgeReview) bool {
		return r.Verdict == record.ForgeApproved && r.Commit != "" && notes.Forks[r.ID] == nil
	})
	if len(reviews) > 0 {
		history, err := p.History(ctx, pull)
		if err != nil {
			return p.failed(err)
		}
		noteForks(notes, reviews, history)
	}
	// A forge's times are in seconds, so a review in the very second of the last change would go unnoticed.
	if p.Now.Sub(pull.Updated) > 5*time.Second {
		notes.Updated = pull.Updated
	} else {
		p.unfinished = true
	}
	return p.SaveNotes(ctx, pull.Number, *notes)
}

func noteForks(notes *pulls.Notes, approvals []record.ForgeReview, history forge.History) {
	if notes.Forks == nil {
		notes.Forks = map[string][]string{}
	}
	for _, review := range approvals {
		if review.At.After(history.Retargeted) && slices.ContainsFunc(history.Commits, func(c forge.Commit) bool { return c.ID == review.Commit }) {
			notes.Forks[review.ID] = pulls.Forks(history.Commits)
		}
	}
}
