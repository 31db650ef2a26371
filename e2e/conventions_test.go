package e2e

import (
	"encoding/json"
	"net/url"
	"slices"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func TestListsArePagedWithoutGapsOrRepeats(t *testing.T) {
	p := parallelProject(t)
	for _, key := range []string{"a", "b", "c", "d", "e"} {
		p.agree(key, promising(key))
		p.reviewer.waive(p.ci.request(p.passed(p.submit(key), "other"), staging).ok(), reason.EvidenceMissing).admitted()
		p.agent.ask(key, api.NewQuestion{Text: "Is there a deadline?", Consequential: new(false)}).ok()
	}
	p.verifier(access.Deterministic)
	for _, path := range []string{"/grants", "/tokens", "/contracts", "/questions", "/candidates", "/transitions", "/releases", "/residuals", "/ledger"} {
		whole := get[api.List[json.RawMessage]](p.admin, path+"?limit=1000").ok()
		wantTrue(t, path+" has several pages' worth, and no next", len(whole.Items) > 2 && whole.Next == nil)
		var paged []json.RawMessage
		for next := new(""); next != nil && len(paged) <= len(whole.Items); {
			page := get[api.List[json.RawMessage]](p.admin, path+"?limit=2&cursor="+url.QueryEscape(*next)).ok()
			wantTrue(t, path+" keeps to its limit", len(page.Items) == 2 || len(page.Items) < 2 && page.Next == nil)
			paged, next = append(paged, page.Items...), page.Next
		}
		wantEqual(t, path, string(mustJSON(paged)), string(mustJSON(whole.Items)))
	}
}

func TestCursorKeepsItsPlaceWhileTheListGrows(t *testing.T) {
	p := parallelProject(t)
	wantEqual(t, "an empty list", string(get[json.RawMessage](p.agent, "/candidates").ok()), `{"items":[],"next":null}`)
	oldest, _ := p.submit(), p.submit()
	first := get[api.List[api.Candidate]](p.agent, "/candidates?limit=1").ok()
	p.submit()
	wantEqual(t, "the next page", theOnly(t, listOf[api.Candidate](p.agent, "/candidates?cursor="+url.QueryEscape(*first.Next))).ID, oldest.ID)

	get[api.None](p.agent, "/candidates?cursor=nonsense").invalid("cursor")
	for _, limit := range []string{"-1", "1001", "many"} {
		get[api.None](p.agent, "/candidates?limit="+limit).invalid("limit")
	}
}

func TestProjectKeyIsTakenOnce(t *testing.T) {
	p := parallelProject(t)
	operator := p.server.operator(t)
	post[api.Project](operator, "/projects", api.NewProject{Key: p.key + "-b"}).answers(201)
	post[api.Project](operator, "/projects", api.NewProject{Key: p.key, Name: "Another"}).refused(problem.Conflict)
	post[api.Project](operator, "/projects", api.NewProject{Key: "a/b"}).invalid("key")
}

func TestIdempotencyKeyReplaysTheFirstReply(t *testing.T) {
	p := parallelProject(t)
	keyed := p.agent.withKey("first-draft")
	first := keyed.propose(orders, 0, promising("totals")).answers(201)
	p.propose(orders, promising("totals", "sorting"))
	p.storesNothing(func() {
		wantEqual(t, "the replayed version", keyed.propose(orders, 0, promising("totals")).ok().Version, first.Version)
		p.agent.propose(orders, 0, promising("totals")).refused(problem.Stale)
	})
}

func TestIdempotencyKeyIsForOneRequest(t *testing.T) {
	p := parallelProject(t)
	c, keyed := p.built(promising("totals")), p.ci.withKey("job-7")
	keyed.upload(c, passing("totals")).answers(201)
	p.storesNothing(func() {
		for _, status := range []int{
			keyed.upload(c, failing("totals")).status,
			keyed.request(c, staging).status,
		} {
			wantTrue(t, "another request under the key is refused", status == 409 || status == 422)
		}
	})
}

func TestIdempotencyKeyBelongsToItsCaller(t *testing.T) {
	p := parallelProject(t)
	p.propose(orders, promising("totals"))
	question := yesOrNo()
	agents := p.agent.withKey("1").ask(orders, question).answers(201)
	wantTrue(t, "another caller's question is their own", p.ci.withKey("1").ask(orders, question).answers(201).ID != agents.ID)
	p.reviewer.withKey("1").ask(orders, question).refused(problem.Forbidden)

	keyed := p.requester.withKey("1")
	keyed.ask(orders, question).answers(201)
	p.revoke(p.requester)
	keyed.ask(orders, question).refused(problem.NotFound)
}

func TestIdempotencyKeyHoldsUnderConcurrency(t *testing.T) {
	p := parallelProject(t)
	release := p.ship(p.tested(promising("totals"))).Release
	for _, r := range atOnce(4, func(int) reply[api.Release] { return p.ci.withKey("rollout").deploy(release, api.Succeeded) }) {
		if !r.succeeded() {
			r.refused(problem.Conflict) // the first is still under way
		}
	}
	theOnly(t, listOf[api.Deployment](p.ci, "/releases/"+release+"/deployments"))
}

func TestIdempotencyKeyIsNotSpentByARefusalOrOnTokens(t *testing.T) {
	p := parallelProject(t)
	keyed := p.agent.withKey("retry")
	keyed.ask(orders, api.NewQuestion{Text: "Which tax?"}).refused(problem.NotFound)
	p.propose(orders, promising("totals"))
	keyed.ask(orders, api.NewQuestion{Text: "Which tax?"}).answers(201)

	secrets := pluck([]int{1, 2}, func(int) string {
		return post[api.Token](p.admin.withKey("bot"), "/tokens", api.NewToken{Name: "bot", Roles: []access.Role{access.Viewer}}).answers(201).Token
	})
	wantTrue(t, "each token has its own secret", secrets[0] != secrets[1] && !slices.Contains(secrets, ""))
}
