package contracts

import (
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/service/impacts"
)

// toMend says whom each of a request's problems waits for, as the inbox does.
func (b *board) toMend(history *contract.History) (turns []api.Turn) {
	for _, p := range b.tx.OpenProblems(history) {
		view := impacts.ProblemView(b.tx, p, nil, b.serving)
		switch fixed := view.Status == api.ProblemFixed; {
		case fixed && p.By.Kind == access.Person:
			turns = append(turns, api.Turn{Role: access.Requester, Names: []string{p.By.Name}, To: "say whether a fix works", Yours: view.Yours, URL: view.URL})
		case fixed:
			turns = append(turns, b.turn(access.Reviewer, access.Authority{}, "say whether a fix works", view.URL))
		case view.Fix != nil && !view.Fix.Lost:
			turns = append(turns, b.turn(access.Deployer, access.Authority{}, "put a fix live", view.URL))
		case p.NewTest:
			turns = append(turns, b.turn(access.Implementer, access.Authority{}, "add a test that was asked for", view.URL))
		default:
			turns = append(turns, b.turn(access.Implementer, access.Authority{}, "fix what was reported broken", view.URL))
		}
	}
	return turns
}
