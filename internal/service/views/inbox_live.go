package views

import (
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/rules/facts"
	"assent/internal/service"
)

// atRisk lists a live release that is at risk, for those who answer for its environment and those who
// wrote it. The item dates from the last alert with news, so nobody is told again of what they know.
func (s *sorter) atRisk(l service.Live) {
	if s.tx.Policy.Environment(l.Environment) == nil {
		return
	}
	revision, risks := s.tx.Revision(l.Revision), l.Risks(s.tx)
	if revision.AlertDue(l.ID, risks) != nil || len(risks) > 0 && slices.Contains(s.tx.Policy.Withdrawing(), l.Environment) {
		s.behind = true
		return
	}
	if len(risks) == 0 {
		return
	}
	mine := len(s.tx.Member.Rights.In(l.Environment, access.Deployer, access.Reviewer, access.Requester)) > 0 || revision.WrittenBy(s.tx.Member.Actor)
	alerts := revision.AlertsOf(l.ID)
	for i, alert := range slices.Backward(alerts) {
		if !alert.News {
			continue
		}
		told := risks[0]
		if i > 0 {
			told = risks[max(facts.FirstNew(alerts[i-1].Reasons, risks), 0)]
		}
		s.add(mine, alert, api.InboxItem{
			Kind: api.AtRisk, ID: l.ID, URL: s.tx.URL("releases", l.ID),
			Title: fmt.Sprintf("At risk in %s: %s", l.Environment, s.tx.ChangeName(l.Revision)), Detail: told.Message,
		})
		return
	}
}
