package work

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/redact"
	"assent/internal/cli/client"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// Examined is the candidate that the gate is asked about. Base is set if it was just reported as a branch off that commit.
type Examined struct {
	api.Candidate
	Base  string
	Notes []string
}

// Verdict is one page of what the gate says.
type Verdict struct {
	NextStep string `json:"next_step"`
	// Outcome is a release's or, for a snapshot, a branch's.
	Outcome     string              `json:"outcome"`
	Reasons     []reasonGroup       `json:"reasons"`
	Next        string              `json:"next,omitempty"`
	Problems    []gate.ProblemState `json:"problems,omitempty"`
	Candidate   string              `json:"candidate"`
	Revision    string              `json:"revision"`
	Environment string              `json:"environment"`
	URL         string              `json:"url"`
	// Reports holds the addresses of the newest reports on the revision.
	Reports []string `json:"reports,omitzero"`
	Notes   []string `json:"notes,omitempty"`
}

// reasonGroup is the reasons of one kind. Count is of all pages, and Remedy is set if all have the same.
type reasonGroup struct {
	reasonKind
	Remedy string       `json:"remedy,omitempty"`
	Count  int          `json:"count"`
	Items  []reasonItem `json:"items"`
}

type reasonKind struct {
	Code      reason.Code `json:"code"`
	ClearedBy access.Role `json:"cleared_by"`
	Waived    bool        `json:"waived,omitempty"`
	// ForReview is set if it does not hold a branch, though a reviewer will have to look at it.
	ForReview bool `json:"for_review,omitempty"`
}

type reasonItem struct {
	Message  string   `json:"message"`
	Remedy   string   `json:"remedy,omitempty"`
	Contract string   `json:"contract,omitempty"`
	Check    string   `json:"check,omitempty"`
	Question string   `json:"question,omitempty"`
	Impact   string   `json:"impact,omitempty"`
	Problem  string   `json:"problem,omitempty"`
	Cases    []string `json:"cases,omitempty"`
	Paths    []string `json:"paths,omitempty"`
}

// GateQuery asks for a page of what the gate says of a candidate.
type GateQuery struct {
	Examined
	Environment, Cursor string
	// Reports are the addresses of the revision's reports, newest first, for an agent that can read them.
	Reports []string
}

// ReadVerdict asks the gate in a dry run, or for a snapshot's verdict as a branch.
func (n Names) ReadVerdict(ctx context.Context, server *client.Client, secrets redact.Secrets, in GateQuery) (none Verdict, _ error) {
	skip, err := strconv.Atoi(cmp.Or(in.Cursor, "0"))
	if err != nil || skip < 0 {
		return none, problem.Field("cursor", "this must be the next of an earlier reply")
	}
	out := Verdict{Candidate: in.ID, Revision: in.Revision, Environment: in.Environment, Reports: Few(in.Reports), Notes: FewTexts(secrets, in.Notes, LongText)}
	var groups []reasonGroup
	snapshot := record.SnapshotOf(in.Revision) != ""
	if snapshot {
		reply, err := server.CheckBranch(ctx, in.ID, in.Base, in.Environment)
		if err != nil {
			return none, err
		}
		v := reply.Value
		out.Outcome, out.URL, out.Problems = string(v.Outcome), v.URL, v.Problems
		groups = slices.Concat(grouped(secrets, v.Reasons, false), grouped(secrets, v.NeedsReview, true))
	} else {
		reply, err := server.DryRun(ctx, api.NewTransition{Candidate: in.ID, Environment: in.Environment})
		if err != nil {
			return none, err
		}
		v := reply.Value
		out.Outcome, out.URL, out.Problems = string(v.Outcome), v.URL, v.Problems
		groups = grouped(secrets, v.Reasons, false)
	}
	out.Problems = lists.Map(Few(out.Problems), func(p gate.ProblemState) gate.ProblemState {
		p.About, p.Here, p.Cases = Short(secrets, p.About, ShortText), Short(secrets, p.Here, ShortText), nil
		return p
	})
	out.NextStep = n.afterGate(groups, snapshot)
	return out.page(groups, skip)
}

// turn orders the groups: what the agent can mend, what a run of the checks can, what waits for a person, and what does not hold.
func (k reasonKind) turn() int {
	switch {
	case k.Waived || k.ForReview:
		return holdsNothing
	case k.ClearedBy == access.Implementer:
		return agentsTurn
	case k.ClearedBy == access.Verifier:
		return checksTurn
	default:
		return personsTurn
	}
}

const (
	agentsTurn = iota
	checksTurn
	personsTurn
	holdsNothing
)

func grouped(secrets redact.Secrets, reasons []reason.Reason, forReview bool) (groups []reasonGroup) {
	for _, r := range reasons {
		kind := reasonKind{Code: r.Code, ClearedBy: r.ClearedBy, Waived: r.Waived, ForReview: forReview}
		i := slices.IndexFunc(groups, func(g reasonGroup) bool { return g.reasonKind == kind })
		if i < 0 {
			i, groups = len(groups), append(groups, reasonGroup{reasonKind: kind})
		}
		groups[i].Count++
		groups[i].Items = append(groups[i].Items, reasonItem{
			Message: Short(secrets, r.Message, LongText), Remedy: Short(secrets, r.Remedy, LongText), Contract: r.Contract, Check: r.Check,
			Question: r.Question, Impact: r.Impact, Problem: r.Problem, Cases: FewTexts(secrets, r.Cases, ShortText), Paths: FewTexts(secrets, r.Paths, ShortText),
		})
	}
	for i, g := range groups {
		if slices.ContainsFunc(g.Items, func(item reasonItem) bool { return item.Remedy != g.Items[0].Remedy }) {
			continue
		}
		groups[i].Remedy = g.Items[0].Remedy
		for j := range g.Items {
			g.Items[j].Remedy = ""
		}
	}
	slices.SortStableFunc(groups, func(a, b reasonGroup) int { return a.turn() - b.turn() })
	return groups
}

func (n Names) afterGate(groups []reasonGroup, snapshot bool) string {
	turn, remedy := holdsNothing, ""
	if len(groups) > 0 {
		turn, remedy = groups[0].turn(), cmp.Or(groups[0].Remedy, groups[0].Items[0].Remedy)
	}
	switch {
	case turn == agentsTurn:
		return "Start with the first reason, which is yours to clear, and then use " + n.ReadGate + " again. " + remedy
	case turn == checksTurn && groups[0].Code == reason.EvidenceMissing:
		return "Run the tests for the checks that lack evidence, post their report with " + n.PostEvidence + ", and then use " + n.ReadGate + " again."
	case turn == checksTurn:
		return "The first reason is for a verifier, which is usually the pipeline once the work is committed and pushed. " + remedy
	case turn == personsTurn:
		return "What is left needs a person. Give the " + string(groups[0].ClearedBy) + " the url, and use " + n.ReadGate + " again later."
	case snapshot:
		return "Nothing holds this uncommitted work from being merged, but a snapshot is never released. Commit it, and test the commit."
	default:
		return "Nothing holds this revision. This was a dry run: the pipeline asks for the release."
	}
}

// page fills the verdict with as many reasons as fit, and at least one, after skipping some. The first of each
// group comes before any second, so that the first page shows every kind.
func (v Verdict) page(groups []reasonGroup, skip int) (Verdict, error) {
	type place struct{ group, item int }
	var firsts, rest []place
	for i, g := range groups {
		firsts = append(firsts, place{i, 0})
		for j := 1; j < len(g.Items); j++ {
			rest = append(rest, place{i, j})
		}
	}
	order := slices.Concat(firsts, rest)
	shown := make([][]reasonItem, len(groups))
	v.Reasons = []reasonGroup{}
	for n := skip; n < len(order); n++ {
		at := order[n]
		shown[at.group] = append(shown[at.group], groups[at.group].Items[at.item])
		fuller := v
		fuller.Reasons = nil
		for i, g := range groups {
			g.Items = shown[i]
			if len(g.Items) > 0 {
				fuller.Reasons = append(fuller.Reasons, g)
			}
		}
		text, err := json.Marshal(fuller)
		if err != nil {
			return v, err
		}
		if len(text) > ReplyBytes && n > skip {
			v.Next = strconv.Itoa(n)
			v.NextStep += " For the other reasons, give the cursor " + v.Next + "."
			break
		}
		v = fuller
	}
	return v, nil
}
