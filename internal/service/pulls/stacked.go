package pulls

import (
	"context"

	"golang.org/x/sync/errgroup"

	"assent/internal/base/lists"
	"assent/internal/base/text"
	"assent/internal/base/validate"
	"assent/internal/infra/forge"
	"assent/internal/model/record"
)

// mostStacked is how many of a pull request's commits are asked about. Each costs a call, while a job waits.
const mostStacked = 20

// stackedOn returns the pull requests that were merged into another's branch against a request for changes.
func (c *Connection) stackedOn(ctx context.Context, pull forge.Pull, commits []forge.Commit) ([]record.StackedPull, error) {
	line := firstParents(pull.Head, commits)
	found := make([]record.StackedPull, len(line))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(askedAtOnce)
	for i, commit := range line {
		group.Go(func() error {
			stacked, err := c.MergedAt(ctx, commit)
			if stacked == nil || stacked.Number == pull.Number || err != nil {
				return err
			}
			reviews, err := c.Reviews(ctx, stacked.Number)
			requests := lists.Filter(lastVerdicts(reviews), func(r record.ForgeReview) bool { return r.Verdict == record.ForgeChangesRequested })
			found[i] = record.StackedPull{Number: stacked.Number, Title: text.Short(stacked.Title, validate.MaxLine), Requests: requests}
			return err
		})
	}
	err := group.Wait()
	return lists.Filter(found, func(stacked record.StackedPull) bool { return len(stacked.Requests) > 0 }), err
}

// firstParents returns the newest commits of a pull request's own branch, which is where a merge into it lands.
func firstParents(head string, commits []forge.Commit) (line []string) {
	parents := map[string][]string{}
	for _, commit := range commits {
		parents[commit.ID] = commit.Parents
	}
	for len(parents[head]) > 0 && len(line) < mostStacked {
		line = append(line, head)
		head = parents[head][0]
	}
	return line
}
