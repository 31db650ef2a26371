package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// storeOwnerlessToken stores an implementer's token as release 1.0.0 did.
func (p *project) storeOwnerlessToken(maker access.Actor) *caller {
	p.t.Helper()
	pool, err := pgxpool.New(p.t.Context(), p.server.databaseURL())
	noError(p.t, err)
	defer pool.Close()
	s, err := service.New(pool, service.Config{})
	noError(p.t, err)
	token := &record.Token{Name: "old", Roles: []access.Role{access.Implementer}}
	secret, err := service.Write(p.t.Context(), s, service.System(), p.key, func(tx *service.Tx) (string, error) {
		if err := tx.AppendAs(p.t.Context(), maker, token); err != nil {
			return "", err
		}
		return tx.NewTokenSecret(p.t.Context(), token)
	})
	noError(p.t, err)
	return &caller{t: p.t, server: p.server, prefix: p.path(), token: secret, id: token.ID}
}

func TestAnImplementersTokenBelongsToItsMaker(t *testing.T) {
	p := parallelProject(t)
	p.running(ordinaryEffects())
	maker := p.member("admin", access.Reviewer)
	made := p.machine(api.NewToken{Name: "new", Roles: []access.Role{access.Implementer}})
	old := p.storeOwnerlessToken(firstIn(&forgery{t: t, records: p.records()}, func(r *record.Token) bool { return r.ID == made.id }).By)
	for _, agent := range []*caller{made, old} {
		wantEqual(t, "the owner", get[api.Token](p.admin, "/tokens/"+agent.id).ok().Owner, p.email("admin"))
		agent.askEffect(agent.startRun(onOrders).ok(), readList).is(record.EffectAllowed)
	}
	wantText(t, "the list", p.admin.signIn().open(p.path("tokens")).text(), "Belongs to "+p.email("admin"))
	wantEqual(t, "the owner of CI's token", get[api.Token](p.admin, "/tokens/"+p.ci.id).ok().Owner, "")

	// An old token's records may name no owner only until the first one does.
	replayWithOwner := func(agent *caller, owner string, from int) error {
		records := p.records()
		its := slices.DeleteFunc(slices.Clone(records), func(r record.Record) bool { return r.Head().By.ID != agent.id })
		for _, r := range its[from:] {
			r.Head().By.Owner = owner
		}
		return replayed(records, false)
	}
	noError(t, replayWithOwner(old, "", 0))
	for what, err := range map[string]error{
		"no owner, later on":        replayWithOwner(old, "", 1),
		"another owner":             replayWithOwner(old, p.email("owner"), 0),
		"no owner, for a new token": replayWithOwner(made, "", 0),
	} {
		wantTrue(t, what+" does not verify", err != nil)
		wantText(t, what, err.Error(), "which is not for")
	}

	for _, agent := range []*caller{made, old} {
		held := agent.askEffect(agent.startRun(onOrders).ok(), migrateDB).is(record.EffectHeld)
		maker.approve(p.reviewOf(held).ok()).refused(problem.Forbidden)
	}
	p.wantReplayed()
}

func TestARetriedRequestLeavesOneLiveSecret(t *testing.T) {
	p := parallelProject(t)
	in, retrying := api.NewToken{Name: "nightly", Roles: []access.Role{access.Viewer}}, p.admin.withKey("token")
	var tokens []api.Token
	for range 3 {
		tokens = append(tokens, post[api.Token](retrying, "/tokens", in).answers(201))
	}
	post[api.Token](retrying, "/tokens", api.NewToken{Name: "other", Roles: in.Roles}).invalid("Idempotency-Key")
	as := func(token api.Token) *caller {
		return &caller{t: t, server: p.server, prefix: p.path(), token: token.Token}
	}
	get[api.Project](as(tokens[2]), "").ok()
	for i, earlier := range tokens[:2] {
		get[api.Project](as(earlier), "").refused(problem.Unauthenticated)
		wantEqual(t, "what the next try replaces", tokens[i+1].Replaces, earlier.ID)
	}

	hook := api.NewChannel{Medium: record.Webhook, Name: "Board", URL: startReceiver(t, 200).url}
	first := post[api.Channel](p.admin.withKey("hook"), "/notifications/channels", hook).ok()
	second := post[api.Channel](p.admin.withKey("hook"), "/notifications/channels", hook).ok()
	wantTrue(t, "the retry has a key of its own", second.Secret != "" && second.Secret != first.Secret)
	wantEqual(t, "the channel that is left", theOnly(t, get[api.Notifications](p.admin, "/notifications").ok().Channels).ID, second.ID)

	const holding = "SELECT key FROM replies WHERE position('%s'::bytea IN reply) > 0"
	for _, secret := range []string{tokens[2].Token, second.Secret} {
		wantList(t, "the stored replies with the secret", columnOf[string](t, p.server.sql(t), fmt.Sprintf(holding, secret)))
	}
	p.wantVerified()
}
