package admin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/service"
)

// PolicyChanges lists the versions of the policy, newest first, each with what it changed.
func (o Ops) PolicyChanges(ctx context.Context, caller service.Caller, in api.ListIn) (api.List[api.PolicyChange], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.PolicyChange], error) {
		var fetched []*record.Policy // holds one more than is listed, which the last is compared with
		listed, next, err := service.Page(in.Paging, func(w service.Window) (_ []*record.Policy, err error) {
			fetched, err = tx.Q.ListPolicies(ctx, tx.Key, w.Before, w.Most)
			return fetched, err
		}, func(p *record.Policy) int64 { return int64(p.Version) })
		list := api.List[api.PolicyChange]{Items: make([]api.PolicyChange, len(listed)), Next: next}
		fetched = append(fetched, &record.Policy{Document: []byte("{}")})
		for i := 0; i < len(listed) && err == nil; i++ {
			list.Items[i], err = policyChange(fetched[i+1], listed[i])
		}
		return list, err
	})
}

func policyChange(from, to *record.Policy) (api.PolicyChange, error) {
	before, errBefore := policy.Load(from.Document)
	after, errAfter := policy.Load(to.Document)
	if err := validate.First(errBefore, errAfter); err != nil {
		return api.PolicyChange{}, err
	}
	changed := slices.DeleteFunc(validate.Set(slices.Concat(before.Names, after.Names)), func(name string) bool {
		was, is := before.Environment(name), after.Environment(name)
		return was != nil && is != nil && was.Digest == is.Digest && was.WatchesCases() == is.WatchesCases() && was.ExpectsReports() == is.ExpectsReports()
	})
	return api.PolicyChange{
		Version: to.Version, Environments: changed, PreAccept: !slices.Equal(before.PreAccept, after.PreAccept),
		Lines: ChangedLines(from.Source, to.Source), Act: service.Act(to),
	}, nil
}

var lineChanges = map[byte]api.LineChange{'+': api.LineAdded, '-': api.LineRemoved, ' ': api.LineKept, '@': api.LinesSkipped}

// ChangedLines reads a unified difference, past its three lines of heading.
func ChangedLines(before, after string) []api.ChangedLine {
	ended := func(text string) []byte {
		if text == "" {
			return nil
		}
		return []byte(strings.TrimRight(text, "\n") + "\n")
	}
	lines, unified := []api.ChangedLine{}, slices.Collect(strings.Lines(string(diff.Diff("before", ended(before), "after", ended(after)))))
	for i := 3; i < len(unified); i++ {
		line := api.ChangedLine{Change: lineChanges[unified[i][0]]}
		if line.Change != api.LinesSkipped {
			line.Text = strings.TrimSuffix(unified[i][1:], "\n")
		} else if i == 3 {
			continue
		}
		lines = append(lines, line)
	}
	return lines
}

// stalePolicy refuses a change to an earlier version, and says what has changed since.
func stalePolicy(ctx context.Context, tx *service.Tx, base int, latest *record.Policy) error {
	const mostLines = 20
	told := []string{fmt.Sprintf("The policy is now at version %d, by %s, and your change is based on version %d. "+
		"Read the latest, and make your change to that.", latest.Version, latest.By.Name, base)}
	if base >= 1 && base < latest.Version {
		seen, err := tx.Q.GetPolicy(ctx, tx.Key, base)
		if err != nil {
			return err
		}
		change, err := policyChange(seen, latest)
		if err != nil {
			return err
		}
		if len(change.Environments) > 0 {
			told = append(told, fmt.Sprintf("\nSince then, in %.500s:", strings.Join(change.Environments, ", ")))
		}
		lines := slices.DeleteFunc(change.Lines, func(l api.ChangedLine) bool { return l.Change != api.LineAdded && l.Change != api.LineRemoved })
		for _, line := range lines[:min(len(lines), mostLines)] {
			told = append(told, fmt.Sprintf("%s “%.200s”", line.Change, strings.TrimSpace(line.Text)))
		}
		if len(lines) > mostLines {
			told = append(told, fmt.Sprintf("and %d more lines, which the policy's history shows", len(lines)-mostLines))
		}
	}
	return problem.New(problem.Stale, "%s", strings.Join(told, "\n"))
}
