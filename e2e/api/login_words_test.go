package api_test

import (
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
)

func TestWhatALoginSendsIsNobodysOwnWords(t *testing.T) {
	p := ParallelProject(t)
	const theirs = "{id: a, statement: Orders are listed., origin: requested}"
	p.Requester.ProposeText(Orders, 0, "{title: Orders, intent: Mine., obligations: ["+theirs+"]}").OK()

	pushed := Post[api.Contract](p.Requester.LoggedIn().AtRoot(), "/projects/"+p.Key+"/contracts/"+Orders+"/versions", api.NewVersion{
		Base: 1, Document: api.TextDocument("{title: Orders, intent: An agent's., obligations: [" + theirs + ", {id: b, statement: Orders are shared., origin: requested}]}"),
	}).OK()
	WantEqual(t, "the original request", pushed.Original.Text, "Mine.")
	WantTrue(t, "the other account is marked", pushed.IntentChanged && pushed.DescribedBy != nil)
	WantTrue(t, "what they typed was asked for", pushed.Clauses[0].AskedBy != nil)
	WantTrue(t, "what the file added was not", pushed.Clauses[1].AskedBy == nil)
}
