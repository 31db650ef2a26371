package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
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

type atGate struct {
	Candidate   string `json:"candidate,omitempty" jsonschema:"The id that submit gave. Unless given, the checkout as it is, with any uncommitted work."`
	Environment string `json:"environment" jsonschema:"Such as production."`
	paging
}

// verdict is one page of what the gate says.
type verdict struct {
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
	Reports []string `json:"reports"`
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

func (s *server) readGate(ctx context.Context, in atGate) (none verdict, _ error) {
	skip, err := strconv.Atoi(cmp.Or(in.Cursor, "0"))
	if err != nil || skip < 0 {
		return none, problem.Field("cursor", "this must be the next of an earlier reply")
	}
	examined, err := s.Examine(ctx, in.Candidate)
	if err != nil {
		return none, err
	}
	out := verdict{Candidate: examined.ID, Revision: examined.Revision, Environment: in.Environment, Notes: s.firstFew(examined.Notes, longText)}
	var groups []reasonGroup
	snapshot := record.SnapshotOf(examined.Revision) != ""
	if snapshot {
		v, err := valueOf(s.API.CheckBranch(ctx, examined.ID, examined.Base, in.Environment))
		if err != nil {
			return none, err
		}
		out.Outcome, out.URL, out.Problems = string(v.Outcome), v.URL, v.Problems
		groups = slices.Concat(s.grouped(v.Reasons, false), s.grouped(v.NeedsReview, true))
	} else {
		v, err := valueOf(s.API.DryRun(ctx, api.NewTransition{Candidate: examined.ID, Environment: in.Environment}))
		if err != nil {
			return none, err
		}
		out.Outcome, out.URL, out.Problems = string(v.Outcome), v.URL, v.Problems
		groups = s.grouped(v.Reasons, false)
	}
	reports, err := valueOf(s.API.Reports(ctx, examined.ID))
	if err != nil {
		return none, err
	}
	out.Reports = append([]string{}, lists.Map(first(reports.Items, few), func(report api.Report) string { return s.reportURI(report.ID) })...)
	out.Problems = lists.Map(first(out.Problems, few), func(p gate.ProblemState) gate.ProblemState {
		p.About, p.Here, p.Cases = s.short(p.About, shortText), s.short(p.Here, shortText), nil
		return p
	})
	out.NextStep = afterGate(groups, snapshot)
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

func (s *server) grouped(reasons []reason.Reason, forReview bool) (groups []reasonGroup) {
	for _, r := range reasons {
		kind := reasonKind{Code: r.Code, ClearedBy: r.ClearedBy, Waived: r.Waived, ForReview: forReview}
		i := slices.IndexFunc(groups, func(g reasonGroup) bool { return g.reasonKind == kind })
		if i < 0 {
			i, groups = len(groups), append(groups, reasonGroup{reasonKind: kind})
		}
		groups[i].Count++
		groups[i].Items = append(groups[i].Items, reasonItem{
			Message: s.short(r.Message, longText), Remedy: s.short(r.Remedy, longText), Contract: r.Contract, Check: r.Check,
			Question: r.Question, Impact: r.Impact, Problem: r.Problem, Cases: s.firstFew(r.Cases, shortText), Paths: s.firstFew(r.Paths, shortText),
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

func afterGate(groups []reasonGroup, snapshot bool) string {
	turn, remedy := holdsNothing, ""
	if len(groups) > 0 {
		turn, remedy = groups[0].turn(), cmp.Or(groups[0].Remedy, groups[0].Items[0].Remedy)
	}
	switch {
	case turn == agentsTurn:
		return "Start with the first reason, which is yours to clear, and then call read_gate again. " + remedy
	case turn == checksTurn && groups[0].Code == reason.EvidenceMissing:
		return "Run the tests for the checks that lack evidence, call post_evidence with their report, and then call read_gate again."
	case turn == checksTurn:
		return "The first reason is for a verifier, which is usually the pipeline once the work is committed and pushed. " + remedy
	case turn == personsTurn:
		return "What is left needs a person. Give the " + string(groups[0].ClearedBy) + " the url, and call read_gate again later."
	case snapshot:
		return "Nothing holds this uncommitted work from being merged, but a snapshot is never released. Commit it, and test the commit."
	default:
		return "Nothing holds this revision. This was a dry run: the pipeline asks for the release."
	}
}

// page fills the verdict with as many reasons as fit, and at least one, after skipping some. The first of each
// group comes before any second, so that the first page shows every kind.
func (v verdict) page(groups []reasonGroup, skip int) (verdict, error) {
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
		if len(text) > pageBytes && n > skip {
			v.Next = strconv.Itoa(n)
			v.NextStep += " For the other reasons, pass next as cursor."
			break
		}
		v = fuller
	}
	return v, nil
}
