package transitions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/service"
)

// overdue returns the record that ends a held transition without a verdict, if one is due.
func (s State) overdue(tx *service.Tx) *record.Ending {
	switch environment := tx.Policy.Environment(s.Environment); {
	case environment == nil:
		return &record.Ending{Transition: s.ID, Status: record.Cancelled, Comment: "The policy no longer has this environment."}
	case environment.HoldTTL.Passed(s.At, tx.Now):
		return &record.Ending{Transition: s.ID, Status: record.Expired, Comment: fmt.Sprintf("It was held for longer than the policy's %s.", environment.HoldTTL)}
	case s.Effect.ToolCall && tx.Now.Sub(s.At) >= record.HeldCallLife:
		return &record.Ending{Transition: s.ID, Status: record.Expired, Comment: "Nobody decided on this tool call in time. If its agent still needs it, it can make the call again."}
	}
	if why := s.kind().moot(tx); why != "" {
		return &record.Ending{Transition: s.ID, Status: record.Cancelled, Comment: why}
	}
	return nil
}

// differs reports whether an evaluation says anything that the latest decision does not.
func (s State) differs(e gate.Evaluation) bool {
	d := s.Decision
	return d == nil || d.Status != e.Outcome || d.Basis != e.Basis || !maps.Equal(d.Uncounted, e.Approvals.Uncounted) || !slices.EqualFunc(d.Reasons, e.Reasons, func(a, b reason.Reason) bool {
		return a.ID == b.ID && a.Waived == b.Waived && a.Message == b.Message && a.Remedy == b.Remedy && slices.Equal(a.Waivers, b.Waivers)
	})
}

// settle brings every held transition up to date with the facts, oldest first. It needs the
// exclusive lock. The job, every reader and every writer settle through here, so that the outcome
// is the same whichever of them comes first.
func settle(ctx context.Context, tx *service.Tx) error {
	held, err := allHeld(ctx, tx)
	if err != nil {
		return err
	}
	for _, s := range held {
		admitted, err := decide(ctx, tx, s)
		if err != nil {
			return err
		}
		if admitted {
			return settle(ctx, tx) // an admission changes the facts of the others, and ends some
		}
	}
	return nil
}

func decide(ctx context.Context, tx *service.Tx, s State) (admitted bool, err error) {
	if ending := s.overdue(tx); ending != nil {
		return false, tx.AppendAs(ctx, access.Assent(), ending)
	}
	e := s.kind().judge(tx)
	if !s.differs(e.Evaluation) {
		return false, nil
	}
	read, facts := s.kind().grounds(tx)
	err = tx.AppendAs(ctx, access.Assent(), &record.Decision{
		Transition: s.ID, Status: e.Outcome, Reasons: e.Reasons, Basis: e.Basis, Bindings: e.Bindings, SelfReview: e.Approvals.SelfReview,
		Uncounted: e.Approvals.Uncounted, Read: read, Facts: facts, Rules: gate.RulesVersion,
	})
	if err != nil || e.Outcome != record.Admitted {
		return false, err
	}
	return true, s.kind().admit(ctx, tx, e.Evaluation)
}

var errUnsettled = errors.New("a held transition or a live release is out of date")

// OutOfDate reports whether settling would change a held transition.
func (s State) OutOfDate(tx *service.Tx) bool {
	_, current := s.Judge(tx)
	return !current
}

func noneLapsed(ctx context.Context, tx *service.Tx) error {
	_, lapsed, err := tx.Lapsed(ctx) // any write withdraws it first
	if err == nil && len(lapsed) > 0 {
		return errUnsettled
	}
	return err
}

func settled(ctx context.Context, tx *service.Tx) error {
	if err := noneLapsed(ctx, tx); err != nil {
		return err
	}
	return noneOutOfDate(ctx, tx)
}

func noneOutOfDate(ctx context.Context, tx *service.Tx) error {
	held, err := allHeld(ctx, tx)
	if err == nil && slices.ContainsFunc(held, func(s State) bool { return s.OutOfDate(tx) }) {
		return errUnsettled
	}
	return err
}

// Read is service.Read for an answer that depends on where transitions stand. It takes the lock
// only if a held one is out of date or a release is due to be withdrawn, to do what the job has not yet done.
func Read[T any](ctx context.Context, s *service.Service, caller service.Caller, project string, op func(*service.Tx) (T, error)) (T, error) {
	return readIf(ctx, s, caller, project, "", settled, op)
}

func readIf[T any](
	ctx context.Context, s *service.Service, caller service.Caller, project, candidate string, settled func(context.Context, *service.Tx) error, op func(*service.Tx) (T, error),
) (T, error) {
	out, err := service.ReadAbout(ctx, s, caller, project, candidate, func(tx *service.Tx) (none T, err error) {
		if err := settled(ctx, tx); err != nil {
			return none, err
		}
		return op(tx)
	})
	if !errors.Is(err, errUnsettled) {
		return out, err
	}
	caller.Attempt = nil
	return write(ctx, s, caller, project, op)
}

// write is service.Write for an operation that starts from settled transitions.
func write[T any](ctx context.Context, s *service.Service, caller service.Caller, project string, op func(*service.Tx) (T, error)) (T, error) {
	return service.Write(ctx, s, caller, project, func(tx *service.Tx) (none T, err error) {
		if err := settle(ctx, tx); err != nil {
			return none, err
		}
		return op(tx)
	})
}

// Settle brings a project's held transitions and live releases up to date, for the background job.
func Settle(ctx context.Context, s *service.Service, project string) error {
	due, err := Read(ctx, s, service.System(), project, func(tx *service.Tx) ([]record.Record, error) { return alertsDue(ctx, tx) })
	if err == nil && len(due) > 0 {
		_, err = write(ctx, s, service.System(), project, func(tx *service.Tx) (api.None, error) { return alert(ctx, tx) })
	}
	return err
}
