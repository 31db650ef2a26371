package e2e

import (
	"slices"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
)

func (p *project) lineageOf(c api.Candidate) api.Lineage {
	p.t.Helper()
	return get[api.Lineage](p.requester, "/candidates/"+c.ID+"/lineage").ok()
}

func nodesOf(lineage api.Lineage, kind api.NodeKind) []api.Node {
	return slices.DeleteFunc(slices.Clone(lineage.Nodes), func(n api.Node) bool { return n.Kind != kind })
}

func TestLineageLeadsFromTheIntentToTheRelease(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, promising("totals"))
	p.requester.answer(p.agent.ask(orders, yesOrNo("totals")).ok(), "yes").ok()
	p.requester.accept(p.requester.contract(orders).ok()).ok()
	c := p.passed(p.submit(orders), "totals")
	p.ship(c)
	lineage := p.lineageOf(c)

	wantList(t, "the kinds", slices.Compact(pluck(lineage.Nodes, func(n api.Node) api.NodeKind { return n.Kind })),
		api.IntentNode, api.DefinitionNode, api.QuestionNode, api.AnswerNode, api.CommitmentNode,
		api.CandidateNode, api.EvidenceNode, api.ReviewNode, api.DecisionNode, api.ReleaseNode)
	ids := pluck(lineage.Nodes, func(n api.Node) string { return n.ID })
	reached := map[string]bool{ids[0]: true}
	for range ids {
		for _, edge := range lineage.Edges {
			wantTrue(t, "an edge joins two nodes, and says how", slices.Contains(ids, edge.From) && slices.Contains(ids, edge.To) && edge.Relation != "")
			reached[edge.To] = reached[edge.To] || reached[edge.From]
		}
	}
	wantEqual(t, "distinct nodes", len(reached), len(ids))
	requester := p.requester.signIn()
	for _, node := range lineage.Nodes {
		wantTrue(t, "the "+string(node.Kind)+" has a label, and follows from the intent", node.Label != "" && reached[node.ID])
		requester.open(node.URL).answers(200)
	}
}

func TestLineageHoldsWhatBearsOnItsCandidateOnly(t *testing.T) {
	p := parallelProject(t)
	p.ship(p.tested(promising("totals")))
	p.agree("returns", promising("refunds"))
	hotfix := p.submit()
	own := p.agent.upload(hotfix, passing("totals")).ok()

	lineage := p.lineageOf(hotfix)
	wantText(t, "the standing contract's intent", theOnly(t, nodesOf(lineage, api.IntentNode)).Label, "Customers should see")
	shown := theOnly(t, nodesOf(lineage, api.EvidenceNode))
	wantTrue(t, "its own evidence, with its grade", shown.ID == own.ID && shown.Grade == access.SelfReported && !shown.Stale)
	wantEqual(t, "releases", len(nodesOf(lineage, api.ReleaseNode)), 0)

	p.agree(orders, contractOf(testedBy("totals").saying("Totals leave out tax.")))
	wantTrue(t, "evidence on the old wording is stale", theOnly(t, nodesOf(p.lineageOf(p.resubmit(hotfix, orders)), api.EvidenceNode)).Stale)
}
