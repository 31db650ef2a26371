package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
	"assent/internal/model/reason"
	"assent/internal/rules/gate"
)

var problemID = lazyregexp.Regexp(`^problem_[a-z0-9]+$`)

// claimFixes adds the problems that unreleased commits name on an Assent-Fixes line, or that their pull requests said they fix.
// A wrong name is only warned of: it fixes nothing, and a merged message cannot be corrected.
func (s *submission) claimFixes(ctx context.Context, console *Console, server *client.Client, named map[string]git.Commit) error {
	for _, id := range slices.Sorted(maps.Keys(named)) {
		status, err := problemStatus(ctx, server, id)
		switch {
		case err != nil:
			return err
		case status == "":
			console.warn("The commit %s says \"Assent-Fixes: %.120s\", and this project has no such problem. Copy the line from the problem's page.",
				api.ShortRevision(string(named[id])), asLine(id))
		case status != api.ProblemClosed:
			s.fixes = append(s.fixes, id)
		}
	}
	return nil
}

// problemStatus is empty if there is no such problem.
func problemStatus(ctx context.Context, server *client.Client, id string) (api.ProblemStatus, error) {
	if !problemID().MatchString(id) {
		return "", nil
	}
	reply, err := server.Problem(ctx, id)
	if problem.Is(err, problem.NotFound) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return reply.Value.Status, nil
}

// problemLines names a few open problems, first those that the revision is about. It leaves out any that a reason names.
func problemLines(problems []gate.ProblemState, reasons []reason.Reason) (lines []string) {
	const most = 3
	problems = lists.Filter(problems, func(p gate.ProblemState) bool {
		return !slices.ContainsFunc(reasons, func(r reason.Reason) bool { return r.Problem == p.ID })
	})
	own := func(p gate.ProblemState) bool { return p.Claimed || len(p.Cases) > 0 }
	sorted := slices.Concat(lists.Filter(problems, own), slices.DeleteFunc(slices.Clone(problems), own))
	for _, p := range sorted[:min(len(sorted), most)] {
		about := strings.Join(strings.Fields(p.About), " ")
		lines = append(lines, fmt.Sprintf("Known problem %s: %.300s %s", p.ID, asLine(about), asLine(p.Here)))
	}
	if len(sorted) > most {
		lines = append(lines, "And "+count(len(sorted)-most, "more known problem")+".")
	}
	return lines
}
