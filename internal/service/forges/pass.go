package forges

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/lists"
	"assent/internal/infra/forge"
	"assent/internal/service"
	"assent/internal/service/pulls"
)

const (
	// mostWrites in a pass keep a large backlog under GitHub's 80 a minute.
	mostWrites = 12
	// mostWatched is how many commits that are no pull request's head have their status kept up to date.
	mostWatched = 100
	// repeatAfter is how long a write that got no answer is given to land, before it is made once more.
	repeatAfter = 2 * time.Minute
)

// A pass brings the forge up to date once, under the connection's lease.
type pass struct {
	*pulls.Connection
	service *service.Service
	lease   db.LeaseForgeRow

	repository forge.Repository
	// periodic is set if the pass is due by time alone, and so looks at everything.
	periodic   bool
	writesLeft int
	// failure is the forge's first, and unfinished is set if something is left for the next pass.
	failure    error
	unfinished bool
	// judged is the digest of the open pull requests, once all their verdicts are up to date.
	judged string
}

// errStopped ends a pass whose failure shows that further calls would fail too.
var errStopped = errors.New("the forge cannot be asked")

// failed notes a call's failure, if it had one, and returns errStopped if the pass should end.
func (p *pass) failed(failure error) error {
	if failure == nil {
		return nil
	}
	if p.failure == nil || pulls.Stops(failure) {
		p.failure = failure
	}
	if pulls.Stops(failure) {
		return errStopped
	}
	return nil
}

// run returns errStopped only with a failure set.
func (p *pass) run(ctx context.Context) error {
	open, err := p.OpenPulls(ctx)
	if err != nil {
		p.failure = err
		return errStopped
	}
	current := digest.Of(open) + p.Record.ID
	p.periodic = p.Now.Sub(p.lease.JudgedAt) > judgeEvery
	if p.lease.Stale || p.periodic || p.lease.Judged != current {
		if err := p.publishAll(ctx, open); err != nil {
			return err
		}
	}
	if !p.unfinished && p.failure == nil {
		p.judged = current
	}
	if p.periodic && !p.unfinished {
		p.lease.JudgedAt = p.Now
	}
	return nil
}

// publishAll goes through the open pull requests, the last changed first, and then the other commits that were checked.
func (p *pass) publishAll(ctx context.Context, open []forge.Pull) (err error) {
	p.repository, err = p.SameRepository(ctx)
	if err != nil {
		p.failure = err
		return errStopped
	}
	if err := p.deleteQuotes(ctx); err != nil {
		return err
	}
	q, project := p.service.Queries(), p.Record.Project
	open = slices.SortedStableFunc(slices.Values(open), func(a, b forge.Pull) int { return b.Updated.Compare(a.Updated) })
	heads := service.Map(open, func(pull forge.Pull) string { return pull.Head })
	notes, err := pulls.LoadNotes(ctx, q, p.Record, service.Map(open, func(pull forge.Pull) int { return pull.Number }))
	if err != nil {
		return err
	}
	if err := q.UnwatchCommits(ctx, project, p.Record.Key(), heads); err != nil {
		return err
	}
	statuses, err := q.ListCommitStatuses(ctx, project, p.Record.Key(), heads)
	if err != nil {
		return err
	}
	byCommit := map[string]*postedStatus{}
	for _, head := range heads {
		byCommit[head] = &postedStatus{Commit: head}
	}
	others := lists.Filter(statuses, func(status postedStatus) bool { return byCommit[status.Commit] == nil })
	for _, status := range statuses {
		byCommit[status.Commit] = &status
	}
	var tasks []task
	for _, pull := range open {
		fromFork := !slices.ContainsFunc(open, func(other forge.Pull) bool { return other.Head == pull.Head && !other.Fork })
		its, posted := notes[pull.Number], byCommit[pull.Head]
		tasks = append(tasks, task{
			failed: max(failedAt(its.Written, its.RepeatAt), failedAt(posted.Posted, posted.RepeatAt)),
			run:    func() error { return p.publishPull(ctx, pull, fromFork, its, posted) },
		})
	}
	for _, posted := range others[:min(len(others), mostWatched)] {
		tasks = append(tasks, task{failedAt(posted.Posted, posted.RepeatAt), func() error { return p.publishCommit(ctx, &posted) }})
	}
	return p.runAll(tasks)
}

// A task brings one pull request or commit up to date. See failedAt.
type task struct {
	failed int64
	run    func() error
}

// failedAt orders writes: 0 if the last did not fail, and else higher for a later failure. One that was refused is the highest.
func failedAt(written string, repeatAt *time.Time) int64 {
	switch {
	case written != unknown:
		return 0
	case repeatAt == nil:
		return math.MaxInt64
	default:
		return repeatAt.UnixMicro()
	}
}

// runAll takes those that failed last, so that a write which always fails keeps no other waiting.
func (p *pass) runAll(tasks []task) error {
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(a.failed, b.failed) })
	for _, t := range tasks {
		if p.writesLeft <= 0 {
			p.unfinished = true
			return nil
		}
		if err := t.run(); err != nil {
			return err
		}
	}
	return nil
}

// publishPull writes the comment before the status, so that whoever sees the status turn can have read it.
func (p *pass) publishPull(ctx context.Context, pull forge.Pull, fromFork bool, notes pulls.Notes, posted *postedStatus) error {
	v, err := p.judge(ctx, pull.Head)
	if err != nil {
		return err
	}
	if !v.checked && posted.Posted == "" && pull.Updated.Before(p.Record.At.Truncate(time.Second)) {
		return nil // it has lain still since before the project was connected
	}
	if err := p.noteTarget(ctx, pull, v.Base, &notes); err != nil {
		return err
	}
	// A check against one of the pull request's own commits has left that commit out.
	if notes.Target != pull.Target || slices.Contains(notes.Brings, v.Base) {
		v = verdict{BranchVerdict: api.BranchVerdict{Revision: v.Revision, URL: v.URL}, retargeted: v.checked}
	}
	v.fromFork = fromFork
	if err := p.noteDiffs(ctx, pull, &notes); err != nil {
		return err
	}
	if err := p.comment(ctx, pull, v, &notes); err != nil {
		return err
	}
	failure, err := p.setStatus(ctx, posted, v.status(), pull.Run)
	return errors.Join(err, p.failed(failure))
}

// noteTarget notes a pull request's target and, if that has changed, the commits that it now brings. It lists them
// again while the check's base is among them, since that may be merged. If the forge fails, the notes stay as they were.
func (p *pass) noteTarget(ctx context.Context, pull forge.Pull, base string, notes *pulls.Notes) error {
	if notes.Target == pull.Target && !slices.Contains(notes.Brings, base) {
		return nil
	}
	if notes.Target != "" {
		history, err := p.History(ctx, pull)
		if err != nil {
			return p.failed(err)
		}
		notes.Brings = lists.Map(history.Commits, func(c forge.Commit) string { return c.ID })
	}
	notes.Target = pull.Target
	return p.SaveNotes(ctx, pull.Number, *notes)
}

// publishCommit is for a commit in a merge queue, or on a branch that has no pull request yet.
func (p *pass) publishCommit(ctx context.Context, posted *postedStatus) error {
	v, err := p.judge(ctx, posted.Commit)
	if err != nil {
		return err
	}
	failure, err := p.setStatus(ctx, posted, v.status(), "")
	if err != nil {
		return err
	}
	if forge.Is(failure, forge.NotFound) || forge.Is(failure, forge.Rejected) { // it was checked, and never pushed
		return p.service.Queries().UnwatchCommits(ctx, p.Record.Project, p.Record.Key(), []string{posted.Commit})
	}
	return p.failed(failure)
}

type postedStatus = db.ListCommitStatusesRow

// setStatus gives a commit a status, unless it is known to have it for that run. It returns the forge's failure apart from any other error.
func (p *pass) setStatus(ctx context.Context, posted *postedStatus, status forge.Status, run string) (failure, _ error) {
	save := func(known string, repeatAt *time.Time) error {
		posted.Posted, posted.RepeatAt = known, repeatAt
		return p.service.Queries().SetCommitStatus(ctx, db.SetCommitStatusParams{
			Project: p.Record.Project, Repository: p.Record.Key(), Commit: posted.Commit, Posted: known, RepeatAt: repeatAt,
		})
	}
	failure, err := p.writeOnce(posted.Posted, digest.Of(status)+run, posted.RepeatAt, save, func() error { return p.SetStatus(ctx, posted.Commit, status) })
	if failure != nil && !forge.Is(failure, forge.Unreachable) {
		return failure, save(unknown, nil)
	}
	return failure, err
}

// unknown is stored in place of a digest before each write, in case no answer comes or the server dies.
const unknown = "unknown"

// writeOnce writes to the forge, unless that is known to have what is wanted and no repeat is due. It saves what
// is known before and after, and returns the forge's failure apart from any other error.
func (p *pass) writeOnce(known, wanted string, repeatAt *time.Time, save func(known string, repeatAt *time.Time) error, write func() error) (failure, _ error) {
	if repeatAt != nil && repeatAt.Before(p.Now) {
		repeatAt = nil // this write is the repeat
	} else if known == wanted {
		return nil, nil
	}
	if err := save(unknown, new(p.Now.Add(passTime+repeatAfter))); err != nil {
		return nil, err
	}
	p.writesLeft--
	failure = write()
	if failure != nil {
		return failure, nil
	}
	return nil, save(wanted, repeatAt)
}
