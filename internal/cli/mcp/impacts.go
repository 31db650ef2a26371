package mcp

import (
	"context"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/cli/work"
	"assent/internal/model/record"
)

func (s *server) addImpactTools() {
	addTool(s, "list_impacts", reads, "List the impacts that were raised, newest first: what may bear on an obligation though its tests pass, and how it was assessed.", s.listImpacts)
	addTool(s, "raise_impact", writes, "Say that something about a candidate bears on an obligation. Its release is then held until someone assesses that.", s.raiseImpact)
}

// impact is an impact in brief, with the words of its latest assessment.
type impact struct {
	NextStep    string           `json:"next_step,omitempty"`
	ID          string           `json:"id"`
	Status      api.ImpactStatus `json:"status"`
	Candidate   string           `json:"candidate"`
	Contract    string           `json:"contract"`
	Obligation  string           `json:"obligation"`
	Basis       record.Basis     `json:"basis"`
	Reason      string           `json:"reason"`
	Observation string           `json:"observation,omitempty"`
	Assessment  string           `json:"assessment,omitempty"`
	URL         string           `json:"url"`
}

func (s *server) impactOf(i api.Impact) impact {
	out := impact{ID: i.ID, Status: i.Status, Candidate: i.Candidate, Contract: i.Contract, Obligation: i.Obligation, Basis: i.Basis,
		Reason: work.Short(s.Secrets, i.Reason, work.LongText), Observation: work.Short(s.Secrets, i.Observation, work.ShortText), URL: i.URL}
	if n := len(i.Assessments); n > 0 {
		out.Assessment = work.Short(s.Secrets, i.Assessments[n-1].Reason, work.ShortText)
	}
	return out
}

type ofRevision struct {
	Revision string `json:"revision,omitempty" jsonschema:"Only those of this revision, by its full name."`
	paging
}

type impactList struct {
	NextStep string `json:"next_step"`
	// Waiting counts those that wait for an assessment.
	Waiting int `json:"waiting"`
	api.List[impact]
}

func (s *server) listImpacts(ctx context.Context, in ofRevision) (impactList, error) {
	const perPage = 5
	list, err := valueOf(s.API.Impacts(ctx, in.Revision, api.Paging{Cursor: in.Cursor, Limit: perPage}))
	out := impactList{NextStep: "Call raise_impact for what you found that is not listed.", Waiting: list.Backlog.Waiting, List: api.Whole(lists.Map(list.Items, s.impactOf))}
	if list.Next != nil {
		out.Next, out.NextStep = list.Next, "For older impacts, pass next as cursor. "+out.NextStep
	}
	return out, err
}

type newImpact struct {
	Candidate   string       `json:"candidate" jsonschema:"The id that submit or read_gate gave."`
	Obligation  string       `json:"obligation" jsonschema:"As contract/obligation."`
	Basis       record.Basis `json:"basis" jsonschema:"What supports it: binding, dependency, trace or inference."`
	Reason      string       `json:"reason" jsonschema:"How it bears on the obligation."`
	Observation string       `json:"observation,omitempty" jsonschema:"What you saw, such as a trace's name. Give exactly one of observation, report and evidence."`
	Report      string       `json:"report,omitempty" jsonschema:"The id of one of the revision's reports."`
	Evidence    string       `json:"evidence,omitempty" jsonschema:"The id of one of the revision's uploads."`
}

func (s *server) raiseImpact(ctx context.Context, in newImpact) (impact, error) {
	raised, err := valueOf(s.API.Assert(ctx, api.NewImpact{ByID: api.ByID{ID: in.Candidate}, Obligation: in.Obligation,
		Basis: in.Basis, Reason: in.Reason, Observation: in.Observation, Report: in.Report, Evidence: in.Evidence}))
	out := s.impactOf(raised)
	out.NextStep = "Give a reviewer the url, to assess it."
	if raised.Status != api.ImpactOpen {
		out.NextStep = "This was raised before, and waits for no assessment. Call read_gate to see what follows from it."
	}
	return out, err
}
