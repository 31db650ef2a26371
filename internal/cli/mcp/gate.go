package mcp

import (
	"context"

	"assent/internal/cli/work"
)

type atGate struct {
	Candidate   string `json:"candidate,omitempty" jsonschema:"The id that submit gave. Unless given, the checkout as it is, with any uncommitted work."`
	Environment string `json:"environment" jsonschema:"Such as production."`
	paging
}

func (s *server) readGate(ctx context.Context, in atGate) (none work.Verdict, _ error) {
	examined, err := s.Examine(ctx, in.Candidate)
	if err != nil {
		return none, err
	}
	reports, err := valueOf(s.API.Reports(ctx, examined.ID))
	if err != nil {
		return none, err
	}
	query := work.GateQuery{Examined: examined, Environment: in.Environment, Cursor: in.Cursor, Reports: []string{}}
	for _, report := range reports.Items {
		query.Reports = append(query.Reports, s.reportURI(report.ID))
	}
	return toolNames().ReadVerdict(ctx, s.API, s.Secrets, query)
}
