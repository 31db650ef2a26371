package transitions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/service"
)

// current refuses a basis that is not the transition's now, and says what has changed since.
func (s State) current(ctx context.Context, tx *service.Tx, basis string, e judgment) error {
	if basis == e.Basis {
		return nil
	}
	if basis == "" {
		return problem.Field("basis", "this is required: the basis of the transition as you read it")
	}
	decisions, err := tx.Q.ListDecisions(ctx, s.ID)
	if err != nil {
		return err
	}
	var changes []string
	if i := slices.IndexFunc(decisions, func(d *record.Decision) bool { return d.Basis == basis }); i >= 0 {
		changes = s.changedSince(decisions[i], e)
	}
	sentences := slices.Concat([]string{"This " + s.kind().noun() + " has changed since you looked at it, so nothing was recorded."}, changes, []string{"Look again, and then decide."})
	return problem.New(problem.Stale, "%s", strings.Join(sentences, " "))
}

func (s State) changedSince(seen *record.Decision, e judgment) (changes []string) {
	if seen.Bindings.Policy != e.Bindings.Policy {
		changes = append(changes, "The policy of "+s.Environment+" was changed.")
	}
	if seen.Bindings.Clauses != e.Bindings.Clauses {
		changes = append(changes, "The commitments that govern it have changed.")
	}
	return slices.Concat(changes, onlyIn(e.Reasons, seen.Reasons, "New: "), onlyIn(seen.Reasons, e.Reasons, "No longer so: "))
}

// onlyIn tells the first few reasons that one list has and another lacks.
func onlyIn(these, others []reason.Reason, lead string) (told []string) {
	const most = 3
	for _, r := range these {
		if r.Code != reason.ApprovalRequired && !slices.ContainsFunc(others, func(other reason.Reason) bool { return other.ID == r.ID }) {
			told = append(told, lead+r.Message)
		}
	}
	if len(told) > most {
		return append(told[:most], fmt.Sprintf("And %d more like these.", len(told)-most))
	}
	return told
}
