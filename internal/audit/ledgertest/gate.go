package ledgertest

import (
	"slices"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
)

// Evaluation is the gate's answer, with the facts that it was given.
type Evaluation struct {
	gate.Evaluation
	Facts *gate.Facts
	l     *Ledger
}

func (l *Ledger) evaluate(subject facts.Subject) Evaluation {
	f := l.Build(subject)
	return Evaluation{gate.Evaluate(f, l.Now), f, l}
}

// Gate asks the gate in a dry run.
func (c Candidate) Gate(environment string) Evaluation {
	return c.l.evaluate(facts.Subject{ReleaseSubject: c.subject(), Environment: environment, DryRun: true})
}

func (c Candidate) subject() record.ReleaseSubject {
	return record.ReleaseSubject{Candidate: c.ID, Revision: c.Revision}
}

// Want is Gate, and then Evaluation.Want.
func (c Candidate) Want(environment, want string) Evaluation {
	c.l.t.Helper()
	return c.Gate(environment).Want(want)
}

// Want ends the test unless the outcome and its Codes read like "held approval_required evidence_missing".
func (e Evaluation) Want(want string) Evaluation {
	e.l.t.Helper()
	if got := strings.TrimSpace(string(e.Outcome) + " " + Codes(e.Reasons)); got != want {
		for _, r := range e.Reasons {
			got += "\n" + r.Message
		}
		e.l.t.Fatalf("want %s, got %s", want, got)
	}
	return e
}

// Codes lists the distinct codes of the reasons that are not waived, in alphabetical order.
func Codes(reasons []reason.Reason) string {
	var codes []string
	for _, r := range reasons {
		if !r.Waived {
			codes = append(codes, string(r.Code))
		}
	}
	slices.Sort(codes)
	return strings.Join(slices.Compact(codes), " ")
}

// Check returns the state of the check with an id.
func (e Evaluation) Check(id string) gate.CheckState {
	e.l.t.Helper()
	i := slices.IndexFunc(e.Checks, func(c gate.CheckState) bool { return c.Check == id })
	if i < 0 {
		e.l.t.Fatalf("no check %s governs", id)
	}
	return e.Checks[i]
}

// Reason returns the first reason with a code.
func (e Evaluation) Reason(code reason.Code) reason.Reason {
	e.l.t.Helper()
	i := slices.IndexFunc(e.Reasons, func(r reason.Reason) bool { return r.Code == code })
	if i < 0 {
		e.l.t.Fatalf("no reason %s among %s", code, Codes(e.Reasons))
	}
	return e.Reasons[i]
}

// Transition is a request for a release, with its last evaluation. Release is set once it is admitted.
type Transition struct {
	Evaluation
	Record   *record.Transition
	Decision *record.Decision
	Release  *record.Release
}

// Request has CI ask for a release, and decides it.
func (c Candidate) Request(environment string) *Transition {
	c.l.t.Helper()
	return c.l.ask(&record.Transition{Type: record.ToRelease, Environment: environment, Subject: digest.Of(c.subject()), Release: c.subject()})
}

func (l *Ledger) ask(wanted *record.Transition) *Transition {
	l.t.Helper()
	wanted.Rights = l.CI.Member().Rights.In(wanted.Environment, access.Deployer)
	t := &Transition{Evaluation: Evaluation{l: l}, Record: wanted}
	l.CI.Add(t.Record)
	l.held = append(l.held, t.Record)
	return t.Decide()
}

// Ship releases a candidate to production on the reviewer's approval, and ends the test if that is not enough.
func (c Candidate) Ship() *Transition {
	c.l.t.Helper()
	t := c.l.Reviewer.Approve(c.Request("production"))
	t.Want("admitted")
	return t
}

// Decide asks the gate about a held transition, and stores the decision with all that follows from it.
func (t *Transition) Decide() *Transition {
	l := t.l
	l.t.Helper()
	t.Evaluation = l.evaluate(facts.SubjectOf(t.Record))
	t.Decision = &record.Decision{
		Transition: t.Record.ID, Status: t.Outcome, Reasons: t.Reasons, Basis: t.Basis, Bindings: t.Facts.Bindings,
		SelfReview: t.Approvals.SelfReview, Read: l.Read(t.Record.Release.Revision), Facts: digest.Of(t.Facts), Rules: gate.RulesVersion,
		Uncounted: t.Approvals.Uncounted,
	}
	l.add(access.Assent(), t.Decision)
	if t.Outcome != record.Held {
		l.held = slices.DeleteFunc(l.held, func(other *record.Transition) bool { return other == t.Record })
	}
	if t.Outcome == record.Admitted {
		t.admit()
	}
	return t
}

func (t *Transition) admit() {
	l := t.l
	revision := l.Revision(t.Record.Release.Revision)
	t.Release = revision.ReleaseBy(t.Record, t.Evaluation.Evaluation)
	l.add(access.Assent(), t.Release)
	l.live[t.Release.Environment] = revision.Name
	for _, rec := range revision.Follows(t.Release, t.Evaluation.Evaluation) {
		by := rec.Head().By
		if by.ID == "" {
			by = access.Assent()
		}
		l.add(by, rec)
	}
	var left []*record.Transition
	for _, other := range l.held {
		if l.Overtakes(t.Record, other) {
			l.add(access.Assent(), &record.Ending{Transition: other.ID, Status: record.Superseded})
		} else {
			left = append(left, other)
		}
	}
	l.held = left
}

// Approve approves a transition as it was last decided, waiving the reasons with some codes, and decides it again.
func (a *Actor) Approve(t *Transition, waive ...reason.Code) *Transition {
	a.l.t.Helper()
	return a.review(t, record.Approve, waive)
}

// Reject rejects it.
func (a *Actor) Reject(t *Transition) *Transition {
	a.l.t.Helper()
	return a.review(t, record.Reject, nil)
}

func (a *Actor) review(t *Transition, vote record.Vote, waive []reason.Code) *Transition {
	a.l.t.Helper()
	review := &record.Review{
		Revision: t.Record.Release.Revision, Transition: t.Record.ID, Environment: t.Record.Environment, Decision: vote,
		Basis: t.Basis, Bindings: t.Facts.Bindings, Saw: t.Before, Rights: a.Member().Rights.In(t.Record.Environment, access.Reviewer),
	}
	if vote == record.Approve {
		review.Changes = t.ToApprove()
	} else {
		review.Comment = "It is unsafe."
	}
	for _, r := range t.Reasons {
		if slices.Contains(waive, r.Code) {
			review.Waives = append(review.Waives, r.ID)
		}
	}
	a.Add(review)
	return t.Decide()
}

// Retract takes back the actor's reviews of a transition.
func (a *Actor) Retract(t *Transition) {
	retraction := &record.Retraction{Revision: t.Record.Release.Revision, Transition: t.Record.ID}
	for _, review := range a.l.Revision(retraction.Revision).Reviews {
		if review.Transition == t.Record.ID && review.By.ID == a.Member().ID {
			retraction.Reviews = append(retraction.Reviews, review.ID)
		}
	}
	a.Add(retraction)
}

// Override breaks the glass on a transition as it was last decided, and decides it again.
func (a *Actor) Override(t *Transition) *Transition {
	a.l.t.Helper()
	rights := a.Member().Rights.In(t.Record.Environment, access.Deployer)
	a.Add(&record.Override{Revision: t.Record.Release.Revision, Transition: t.Record.ID, Basis: t.Basis, Rights: rights})
	return t.Decide()
}

// Withdraw takes the transition's release back.
func (t *Transition) Withdraw() {
	t.l.CI.Add(&record.Withdrawal{Revision: t.Release.Revision, Release: t.Release.ID, Comment: "It loses orders."})
}

// Restorable reports whether the gate would admit the transition's release now, on the reviews that it had.
func (t *Transition) Restorable() bool {
	return t.l.evaluate(facts.ReleaseSubject(t.Release)).Outcome == record.Admitted
}

// Restore makes the transition's withdrawn release active again, and ends the test if the gate would not admit it.
func (t *Transition) Restore() {
	l := t.l
	l.t.Helper()
	e := l.evaluate(facts.ReleaseSubject(t.Release)).Want("admitted")
	l.CI.Add(&record.Restoration{
		Revision: t.Release.Revision, Release: t.Release.ID, Rights: t.Record.Rights, Reasons: e.Reasons, SelfReview: e.Approvals.SelfReview,
		Bindings: e.Facts.Bindings, Facts: digest.Of(e.Facts), Rules: gate.RulesVersion,
	})
}

// Waits reports whether the transition is held, and was not superseded.
func (t *Transition) Waits() bool { return slices.Contains(t.l.held, t.Record) }

// Risks returns what puts the transition's release at risk now.
func (t *Transition) Risks() []reason.Reason { return t.l.Risks(t.Release, t.Decision, t.l.Now) }
