package pulls

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"assent/db"
	"assent/internal/base/lists"
	"assent/internal/base/text"
	"assent/internal/base/validate"
	"assent/internal/infra/forge"
	"assent/internal/infra/limiter"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

const (
	askedAtOnce = 4
	// settleTime is how long a forge may take to link a commit to the pull request that it merged.
	settleTime = 10 * time.Minute
	// mostQuoted is how many characters of a request for changes are kept.
	mostQuoted = 500
)

// An answer is what the forge last said of a commit.
type answer struct {
	// merged is nil if the commit merged no pull request.
	merged            *merged
	firstAsked, asked time.Time
	// failed is set if it has since been asked again, in vain.
	failed bool
}

// merged is a merged pull request, as the forge alone tells it. Only its reviews can still change.
type merged struct {
	Pull record.PullRequest `json:"pull"`
	// Heads lists every commit that may have been its head, and Commits counts its own, merges aside.
	Heads      []string  `json:"heads"`
	Commits    int       `json:"commits"`
	Retargeted time.Time `json:"retargeted,omitzero"`
}

func loadAnswers(ctx context.Context, q *db.Queries, connected *record.Forge, commits []string) (map[string]answer, error) {
	rows, err := q.ListMergeAnswers(ctx, connected.Key(), commits)
	if err != nil {
		return nil, err
	}
	answers := map[string]answer{}
	for _, row := range rows {
		a := answer{firstAsked: row.FirstAsked, asked: row.Asked, failed: row.Failed}
		if row.Answer != nil {
			if err := json.Unmarshal(row.Answer, &a.merged); err != nil {
				return nil, err
			}
		}
		answers[row.Commit] = a
	}
	return answers, nil
}

// due reports whether to ask again.
func (a answer) due(now time.Time, maxAge time.Duration) bool {
	settled := a.merged == nil && a.asked.Sub(a.firstAsked) > settleTime
	return a.failed || !settled && now.Sub(a.asked) >= maxAge
}

// Patience says how old an answer may be, and how long to wait for new ones.
type Patience struct{ MaxAge, Wait time.Duration }

// ask brings the answers about some commits, newest first, up to date as far as it can, and marks the rest as failed.
// It returns the forge's failure apart from any other error. To run out of time after some answers is none.
func (c *Connection) ask(ctx context.Context, commits []string, patience Patience) (failure, _ error) {
	answers, err := loadAnswers(ctx, c.q, c.Record, commits)
	if err != nil {
		return nil, err
	}
	due := lists.Filter(commits, func(commit string) bool {
		known, ok := answers[commit]
		// The newest may have been a branch's head when it was last asked about, and since been merged by a fast-forward.
		return !ok || commit == commits[0] && known.merged == nil || known.due(c.Now, patience.MaxAge)
	})
	if len(due) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(due, func(a, b string) int { return answers[a].asked.Compare(answers[b].asked) })
	failure = c.Paused()
	if failure == nil {
		err = limiter.Yield(ctx, func() (err error) {
			failure, err = c.askEach(ctx, due, answers, patience.Wait)
			return err
		})
	}
	if failure != nil {
		err = errors.Join(err, c.Note(ctx, failure))
	}
	return failure, errors.Join(err, c.q.FailMergeAnswers(ctx, c.Record.Key(), due, c.Now))
}

func (c *Connection) askEach(ctx context.Context, commits []string, known map[string]answer, wait time.Duration) (failure, _ error) {
	calls, stop := context.WithTimeout(ctx, wait)
	defer stop()
	if _, failure := c.SameRepository(calls); failure != nil {
		return failure, nil
	}
	var group errgroup.Group
	var mutex sync.Mutex
	answered := false
	group.SetLimit(askedAtOnce)
	for _, commit := range commits {
		group.Go(func() error {
			pull, failed := c.askAbout(calls, commit, known[commit].merged)
			mutex.Lock()
			defer mutex.Unlock()
			if failed == nil {
				answered = true
				return c.keep(ctx, commit, pull)
			}
			if failure == nil && (calls.Err() == nil || !answered) {
				failure = failed
			}
			if Stops(failed) {
				stop()
			}
			return nil
		})
	}
	err := group.Wait()
	return failure, err
}

func (c *Connection) keep(ctx context.Context, commit string, pull *merged) (err error) {
	row := db.SetMergeAnswerParams{Repository: c.Record.Key(), Commit: commit, Asked: c.Now}
	if pull != nil {
		row.Answer, err = json.Marshal(pull)
	}
	if err != nil {
		return err
	}
	return c.q.SetMergeAnswer(ctx, row)
}

// askAbout returns the pull request that a commit merged, or nil. Of one that is known it asks only for the reviews.
func (c *Connection) askAbout(ctx context.Context, commit string, known *merged) (*merged, error) {
	if known == nil {
		pull, err := c.MergedAt(ctx, commit)
		if pull == nil || err != nil {
			return nil, err
		}
		history, err := c.History(ctx, *pull)
		if err != nil {
			return nil, err
		}
		known = newMerged(*pull, history)
		known.Pull.Stacked, err = c.stackedOn(ctx, *pull, history.Commits)
		if err != nil {
			return nil, err
		}
	}
	reviews, err := c.Reviews(ctx, known.Pull.Number)
	known.Pull.Reviews = lastVerdicts(reviews)
	return known, err
}

func newMerged(pull forge.Pull, history forge.History) *merged {
	m := &merged{Heads: []string{pull.Head}, Retargeted: history.Retargeted, Pull: record.PullRequest{
		Number: pull.Number, Title: text.Short(pull.Title, validate.MaxLine), URL: webAddress(pull.URL), Head: pull.Head, Merge: pull.Merge,
		Forks: Forks(history.Commits), Authors: []record.ForgeAccount{pull.Author}, Pushes: history.Pushes,
	}}
	for _, commit := range history.Commits {
		m.Heads = append(m.Heads, commit.ID)
		if len(commit.Parents) > 1 {
			continue // whoever made it is a writer only if it changed something, which its push shows
		}
		m.Commits++
		if validate.Email("", commit.Email) == nil {
			m.Pull.Names = append(m.Pull.Names, access.FoldEmail(commit.Email))
		}
		if commit.Author.ID != 0 && !hasAccount(m.Pull.Authors, commit.Author) {
			m.Pull.Authors = append(m.Pull.Authors, commit.Author)
		}
	}
	for _, push := range history.Pushes {
		m.Heads = append(m.Heads, push.Before, push.After)
	}
	// A first push may start from the target's commit, whose submitters wrote nothing of this.
	m.Heads = slices.DeleteFunc(validate.Set(m.Heads), func(head string) bool { return head == "" || slices.Contains(m.Pull.Forks, head) })
	return m
}

func hasAccount(accounts []record.ForgeAccount, account record.ForgeAccount) bool {
	return slices.ContainsFunc(accounts, func(a record.ForgeAccount) bool { return a.ID == account.ID })
}

// Forks returns the commits that a diff builds on: the parents of its commits that it does not show.
func Forks(commits []forge.Commit) (forks []string) {
	shown := map[string]bool{}
	for _, commit := range commits {
		shown[commit.ID] = true
	}
	for _, commit := range commits {
		forks = append(forks, lists.Filter(commit.Parents, func(parent string) bool { return !shown[parent] })...)
	}
	return validate.Set(forks)
}

// lastVerdicts keeps each account's last review, and of its text only what a reason quotes.
func lastVerdicts(reviews []record.ForgeReview) (last []record.ForgeReview) {
	for _, review := range reviews {
		last = slices.DeleteFunc(last, func(earlier record.ForgeReview) bool { return earlier.By.ID == review.By.ID })
		review.At, review.URL, review.Comment = review.At.UTC(), webAddress(review.URL), text.Short(review.Comment, mostQuoted)
		if review.Verdict != record.ForgeChangesRequested {
			review.Comment = ""
		}
		last = append(last, review)
	}
	return last
}

// webAddress drops a link that a page should not follow.
func webAddress(address string) string {
	if validate.First(validate.URL("", address), validate.Line("", address)) != nil {
		return ""
	}
	return address
}
