package cli

import (
	"encoding/json"
	"fmt"
	"slices"

	jsonv1 "github.com/go-json-experiment/json/v1"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// verdict is the gate's word, on a transition or in a dry run.
type verdict struct {
	status  record.Status
	reasons []reason.Reason
	page    string
	dryRun  bool
	raw     json.RawMessage
	// headline is set if the status's own would be untrue.
	headline string
	// changes is nil unless the release is a list of changes.
	changes     []gate.ChangeState
	commitments []gate.Commitment
	problems    []gate.ProblemState
}

func ofTransition(reply *client.Reply[api.TransitionSummary]) verdict {
	var detail struct {
		Changes   []gate.ChangeState    `json:"changes"`
		Checks    []gate.CheckState     `json:"checks"`
		Untouched []record.Claim        `json:"untouched"`
		Problems  []api.ReportedProblem `json:"problems"`
	}
	_ = jsonv1.Unmarshal(reply.Raw, &detail) // it is only shown, and the verdict stands without it
	var untouched []string
	for _, claim := range detail.Untouched {
		untouched = append(untouched, claim.Contract)
	}
	t := reply.Value
	return verdict{
		status: t.Status, reasons: t.Reasons, page: t.URL, raw: reply.Raw,
		changes: detail.Changes, commitments: gate.Commitments(detail.Checks, t.Reasons, untouched),
		problems: lists.Map(detail.Problems, func(p api.ReportedProblem) gate.ProblemState {
			return gate.ProblemState{ID: p.ID, About: fmt.Sprintf("%s said “%.200s”", p.By.Name, p.Text), Here: p.Here}
		}),
	}
}

func ofDryRun(reply *client.Reply[api.Evaluation]) verdict {
	e := reply.Value
	return verdict{
		status: e.Outcome, reasons: e.Reasons, page: e.URL, dryRun: true, raw: reply.Raw,
		changes: e.Changes, commitments: gate.Commitments(e.Checks, e.Reasons, e.Untouched), problems: e.Problems,
	}
}

// size says how many changes a release has that is a list of them.
func (v verdict) size() string {
	if len(v.changes) == 0 {
		return "The release has no change to this service's files."
	}
	return "The release has " + count(len(v.changes), "change") + "."
}

// approvers says who approved the release's changes, and where. It says nothing unless someone did at the forge.
func (v verdict) approvers() string {
	var atForge, inAssent []string
	for _, change := range v.changes {
		for _, a := range change.Approvals {
			if a.PullRequest > 0 {
				atForge = append(atForge, fmt.Sprintf("%s in #%d", a.Name, a.PullRequest))
			} else {
				inAssent = append(inAssent, a.Name+" in Assent")
			}
		}
	}
	if len(atForge) == 0 {
		return ""
	}
	return "Approved by " + some(append(validate.Set(inAssent), atForge...)) + "."
}

// exit returns nil for an admission, and for nothing else.
func (v verdict) exit() error {
	switch v.status {
	case record.Admitted:
		return nil
	case record.Held:
		return exitError(exitHeld)
	case record.Rejected, record.Cancelled, record.Superseded, record.Expired:
		return exitError(exitRefused)
	default:
		return exitError(exitNoAnswer)
	}
}

var headlines = map[record.Status]string{
	record.Admitted:   "Admitted: %s may be released to %s.",
	record.Held:       "Held: %s may not be released to %s yet.",
	record.Rejected:   "Rejected: %s may not be released to %s.",
	record.Cancelled:  "Cancelled: the request to release %s to %s was called off.",
	record.Superseded: "Superseded: while %s was held, a newer request was admitted to %s.",
	record.Expired:    "Expired: the request to release %s to %s was held for too long. Ask again to start a new one.",
}

// verdictPrinter prints a verdict whole, and then only what changes in it, in the room that the console has.
type verdictPrinter struct {
	console               *Console
	say                   func(format string, args ...any)
	revision, environment string
	snapshot, rollback    bool
	// waiting keeps room for what may follow a hold.
	waiting bool
	last    verdict
}

func (p *verdictPrinter) headline(v verdict) string {
	if v.headline != "" {
		return v.headline
	}
	headline := headlines[v.status]
	if p.snapshot && v.status == record.Admitted {
		headline = "Nothing holds %s in %s, but a snapshot cannot be released. Commit the work, and test the commit."
	}
	headline = fmt.Sprintf(headline, p.revision, p.environment)
	if !p.rollback && v.changes != nil && (v.status == record.Admitted || v.status == record.Held) {
		headline += " " + v.size()
	}
	return headline
}

func (p *verdictPrinter) print(now verdict) verdict {
	before := p.last
	p.last = now
	if now.status == before.status {
		p.printChanges(before.reasons, now.reasons)
		return now
	}
	p.say("%s", p.headline(now))
	if approvers := now.approvers(); approvers != "" && (now.status == record.Admitted || now.status == record.Held) {
		p.say("%s", approvers)
	}
	after := []string{"Open " + now.page}
	if now.dryRun {
		after = slices.Insert(after, 0, "This was a dry run: no release was asked for.")
	}
	after = slices.Concat(problemLines(now.problems, now.reasons), after)
	room := p.console.room() - len(after)
	if p.waiting && now.status == record.Held {
		room -= 2 * linesForVerdict
	}
	p.sayAll(reasonLines(now.reasons, now.status == record.Held || now.status == record.Rejected, room))
	p.sayAll(after)
	return now
}

func (p *verdictPrinter) sayAll(lines []string) {
	for _, text := range lines {
		p.say("%s", text)
	}
}

// printChanges falls silent once only the last verdict has room.
func (p *verdictPrinter) printChanges(before, now []reason.Reason) {
	const mostAtOnce = 4
	was, is := messages(before), messages(now)
	stillUnapproved := slices.ContainsFunc(now, func(r reason.Reason) bool { return r.Code == reason.ApprovalRequired })
	var gone, fresh []reason.Reason
	for _, r := range before {
		// The count in an approval's message moves, and that is news and not an end.
		if !is[r.Message] && !is["Waived: "+r.Message] && (r.Code != reason.ApprovalRequired || !stillUnapproved) {
			gone = append(gone, r)
		}
	}
	for _, r := range now {
		if was[reasonText(r)] {
			continue
		}
		if !r.Waived {
			r.Message = "Now: " + r.Message
		}
		fresh = append(fresh, r)
	}
	if len(gone) > 0 && p.console.room() > linesForVerdict {
		var g group
		for _, r := range gone {
			g.items = append(g.items, "  - No longer: "+r.Message)
		}
		p.sayAll(g.lines(1))
	}
	if room := min(p.console.room()-linesForVerdict, mostAtOnce); room > 0 {
		p.sayAll(reasonLines(fresh, true, room))
	}
}

func messages(reasons []reason.Reason) map[string]bool {
	all := map[string]bool{}
	for _, r := range reasons {
		all[reasonText(r)] = true
	}
	return all
}

// summary returns the last verdict, for the pipeline.
func (p *verdictPrinter) summary() jobSummary {
	v := p.last
	return jobSummary{outcome: string(v.status), headline: p.headline(v), page: v.page, reasons: v.reasons, commitments: v.commitments}
}
