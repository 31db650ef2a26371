package transitions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/candidates"
)

// Queued is a held transition with the gate's answer now, so that a list asks the gate only once about each.
type Queued struct {
	State
	answer gate.Evaluation
}

// Judge asks the gate about a held transition. It returns false if settling would change the transition.
func (s State) Judge(tx *service.Tx) (Queued, bool) {
	if s.overdue(tx) != nil {
		return Queued{}, false
	}
	answer := s.kind().judge(tx).Evaluation
	return Queued{s, answer}, !s.differs(answer)
}

// ReadQueue is Read for an operation that shows what is held. That gets the summary of each, oldest first, with its glance.
func ReadQueue[T any](
	ctx context.Context, s *service.Service, caller service.Caller, project string, op func(*service.Tx, []api.TransitionSummary) (T, error),
) (T, error) {
	return readIf(ctx, s, caller, project, "", noneLapsed, func(tx *service.Tx) (none T, _ error) {
		held, err := allHeld(ctx, tx)
		if err != nil {
			return none, err
		}
		if err := loadCited(ctx, tx, held...); err != nil {
			return none, err
		}
		names, err := tx.NamesByEmail(ctx)
		if err != nil {
			return none, err
		}
		queue := make([]api.TransitionSummary, len(held))
		for i, state := range held {
			queued, current := state.Judge(tx)
			if !current {
				return none, errUnsettled
			}
			queue[i] = state.summary(tx)
			queue[i].Glance = queued.Glance(tx, names)
		}
		return op(tx, queue)
	})
}

// Glance sums it up for a row, given people's names by their emails.
func (q Queued) Glance(tx *service.Tx, names map[string]string) *api.Glance {
	glance := &api.Glance{Environment: q.Environment, Risk: q.answer.Risk, Checks: countChecks(q.answer.Checks), Approvals: countApprovals(q.answer)}
	reasons := q.answer.Open()
	if q.Type == record.ToEffect {
		glance.Title, glance.Authors = ActionTitle(q.Effect), []string{q.By.Name}
		reasons = append(reasons, Titled(tx, q.Effect.Grounds)...)
	} else {
		glance.Title, glance.Authors = q.Title(tx), q.authorNames(tx, names)
	}
	slices.SortStableFunc(reasons, func(a, b reason.Reason) int { return gravity(b) - gravity(a) })
	if len(reasons) > 0 {
		glance.Code, glance.Message = reasons[0].Code, reasons[0].Message
		glance.MoreReasons = len(lists.Filter(reasons[1:], func(r reason.Reason) bool { return r.Code != reason.ApprovalRequired }))
	}
	return glance
}

// loadCited loads the contracts that the grounds of actions cite.
func loadCited(ctx context.Context, tx *service.Tx, states ...State) error {
	var keys []string
	for _, s := range states {
		for _, r := range s.Effect.Grounds {
			if r.Contract != "" {
				keys = append(keys, r.Contract)
			}
		}
	}
	if len(keys) == 0 {
		return nil
	}
	return tx.LoadContracts(ctx, keys...)
}

// Titled words an action's reasons for people: a loaded request by its title, and a run without its id.
// The stored message has the key and the id, and approvals are bound to it.
func Titled(tx *service.Tx, reasons []reason.Reason) []reason.Reason {
	return service.Map(reasons, func(r reason.Reason) reason.Reason {
		if rest, ok := strings.CutPrefix(r.Message, "The run run_"); ok {
			_, rest, _ = strings.Cut(rest, " ")
			r.Message = "The run, or one above it, " + rest
		}
		if tx.Records.Contracts[r.Contract] == nil || r.Version == 0 {
			return r
		}
		title := "“" + tx.Project.Contract(r.Contract).Definition(r.Version).Title + "”"
		for _, lead := range []string{fmt.Sprintf("Version %d of ", r.Version), "The contract "} {
			if rest, ok := strings.CutPrefix(r.Message, lead+r.Contract); ok {
				r.Message = lead + title + rest
			}
		}
		return r
	})
}

// Title names the change that a release would bring, or go back to.
func (q Queued) Title(tx *service.Tx) string {
	if q.Rollback != nil {
		return "Roll back to " + tx.ChangeName(q.Release.Revision)
	}
	return tx.ChangeName(q.Release.Revision)
}

// authorNames lists people before the machines that submitted for them.
func (q Queued) authorNames(tx *service.Tx, names map[string]string) []string {
	var people, machines []string
	revision := q.revision(tx)
	for _, author := range revision.Authors() {
		name := candidates.AuthorName(revision, author)
		if submitter, ok := revision.Submitter(author); ok && submitter.Kind != access.Person {
			machines = append(machines, name)
		} else {
			people = append(people, cmp.Or(names[name], name))
		}
	}
	return append(append([]string{}, validate.Set(people)...), validate.Set(machines)...)
}

// gravity ranks a failure above what is only missing, and that above the approval which every release needs.
func gravity(r reason.Reason) int {
	switch {
	case failing(r.Code):
		return 2
	case r.Code == reason.ApprovalRequired:
		return 0
	default:
		return 1
	}
}

func failing(code reason.Code) bool {
	return code == reason.EvidenceViolated || code == reason.EvidenceConflict
}

func countChecks(checks []gate.CheckState) api.CheckCount {
	count := api.CheckCount{Total: len(checks)}
	for _, check := range checks {
		if check.Status == gate.Satisfied {
			count.Passed++
		} else if failing(check.Status) {
			count.Failed++
		}
	}
	return count
}

// countApprovals goes by the changes if there are any, since those also have approvals from a forge or an earlier release.
func countApprovals(e gate.Evaluation) api.ApprovalCount {
	count := api.ApprovalCount{Lacking: slices.ContainsFunc(e.Open(), func(r reason.Reason) bool { return r.Code == reason.ApprovalRequired })}
	switch len(e.Changes) {
	case 0:
		count.Given, count.Needed = len(e.Approvals.Counted), e.Approvals.Required
	case 1:
		count.Given, count.Needed = len(e.Changes[0].Approvals), e.Changes[0].Required
	default:
		needing := lists.Filter(e.Changes, func(c gate.ChangeState) bool { return c.Required > 0 })
		approved := lists.Filter(needing, func(c gate.ChangeState) bool { return c.Lacking() == 0 })
		count.Given, count.Needed, count.ByChange = len(approved), len(needing), true
	}
	return count
}

// withQueue gives a page's held items their glances, and adds the part of the queue that goes with the page.
func withQueue(in api.ListTransitions, page api.List[api.TransitionSummary], queue []api.TransitionSummary) api.Transitions {
	for i, item := range page.Items {
		page.Items[i].Glance = lists.Find(queue, func(held api.TransitionSummary) bool { return held.ID == item.ID }).Glance
	}
	out := api.Transitions{List: page}
	if in.Search != "" {
		out.Queue = lists.Filter(page.Items, func(t api.TransitionSummary) bool { return t.Status == record.Held })
	} else if in.Cursor == "" {
		out.Queue = lists.Filter(queue, func(t api.TransitionSummary) bool {
			return cmp.Or(in.Status, t.Status) == t.Status && cmp.Or(in.Type, t.Type) == t.Type && cmp.Or(in.Environment, t.Environment) == t.Environment
		})
	}
	return out
}
