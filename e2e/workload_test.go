package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/auth/authtest"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// onMain is what the forge says of a job on the main branch of the project's repository.
func (p *project) onMain() map[string]string {
	return map[string]string{"repository_id": p.key, "ref": "refs/heads/main"}
}

func (p *project) jobClaims(changes map[string]any) authtest.Claims {
	extra := map[string]any{"repository_id": p.key, "repository": "acme/shop", "ref": "refs/heads/main"}
	maps.Copy(extra, changes)
	return authtest.Claims{Subject: "repo:acme/shop:ref:refs/heads/main", Audience: p.server.url, Extra: extra}
}

func (p *project) job(issuer *authtest.Provider, changes map[string]any) *caller {
	return &caller{t: p.t, server: p.server, prefix: p.path(), token: issuer.Token(p.jobClaims(changes))}
}

func (p *project) grantJobs(issuer *authtest.Provider, roles ...access.Role) (last api.Grant) {
	p.t.Helper()
	for _, role := range roles {
		last = p.admin.grant(api.NewGrant{Role: role, Grade: access.Deterministic, Issuer: issuer.Issuer, Claims: p.onMain()}).ok()
	}
	return last
}

func TestAJobIsAMachineThatOnlyItsOwnGrantsMatch(t *testing.T) {
	p := parallelProject(t)
	p.admin.grant(api.NewGrant{Role: access.Reviewer, Issuer: forge.Issuer, Claims: p.onMain()}).invalid("role")
	p.admin.grant(api.NewGrant{Role: access.Verifier, Issuer: forge.Issuer, Claims: map[string]string{"ref": "refs/heads/main", "job_workflow_ref": "a/b/c.yml@v1"}}).invalid("claims")
	p.admin.grant(api.NewGrant{Role: access.Verifier, Issuer: "https://other.example", Claims: p.onMain()}).invalid("issuer")
	p.admin.grant(api.NewGrant{Role: access.Reviewer, Claims: p.onMain()}).ok()
	c, job := p.built(promising("totals")), p.job(forge, nil)
	wantText(t, "the refusal", job.upload(c, passing("totals")).refused(problem.NotFound).Detail, "repository_id="+p.key)

	admin := p.admin.signIn()
	admin.post(p.path("grants"), url.Values{
		"issuer": {forge.Issuer}, "role": {"verifier"}, "grade": {"deterministic"}, "claims[repository_id]": {p.key}, "claims[ref]": {"refs/heads/main"}, "_for": {"jobs"},
	}).answers(http.StatusSeeOther)
	deploying := p.grantJobs(forge, access.Deployer)
	for _, page := range []string{"grants", "access"} {
		wantText(t, page, admin.open(p.path(page)).text(), "with ref refs/heads/main, repository id "+p.key, "Where the jobs run")
	}
	p.job(forge, map[string]any{"ref": "refs/heads/topic"}).upload(c, passing("totals")).refused(problem.NotFound)
	wantText(t, "the refusal", p.job(forge, map[string]any{"aud": "another"}).upload(c, passing("totals")).refused(problem.Unauthenticated).Detail, shared.url)
	p.job(forge, map[string]any{"exp": 1}).upload(c, passing("totals")).refused(problem.Unauthenticated)
	p.job(shared.provider, map[string]any{"iss": forge.Issuer}).upload(c, passing("totals")).refused(problem.Unauthenticated)
	post[api.Project](p.job(forge, map[string]any{"email": operatorEmail, "email_verified": true}).atRoot(), "/projects", api.NewProject{Key: p.key + "-more"}).refused(problem.Forbidden)
	wantEqual(t, "the job's project", theOnly(t, listOf[api.Project](job.atRoot(), "/projects")).Key, p.key)

	// A workflow that writes the change is another machine than the one that tests it.
	writing := p.onMain()
	writing["job_workflow_ref"] = "agent.yml"
	p.admin.grant(api.NewGrant{Role: access.Implementer, Issuer: forge.Issuer, Claims: writing}).ok()
	writer := p.job(forge, map[string]any{"job_workflow_ref": "agent.yml"})
	writer.submit(api.NewCandidate{Revision: c.Revision}).ok()
	wantEqual(t, "the writer's grade", writer.upload(c, passing("totals")).ok().Grade, access.SelfReported)
	posted := job.upload(c, passing("totals")).ok()
	wantEqual(t, "the job's grade", posted.Grade, access.Deterministic)
	wantEqual(t, "the job", []any{posted.By.Kind, posted.By.Name}, []any{access.Machine, "CI of acme/shop on main"})

	held := job.request(c, production).held(reason.ApprovalRequired)
	job.approve(held).refused(problem.Forbidden)
	job.override(held).refused(problem.Forbidden)
	p.admin.delete("/grants/" + deploying.ID).ok()
	p.reload(held).held(reason.ApprovalRequired, reason.AuthorityLapsed)
}

func TestIssuersThatAreDownPrivateOrAlsoTheSignInProvider(t *testing.T) {
	t.Parallel()
	down, private, keys := authtest.Start(t), authtest.Start(t), filepath.Join(t.TempDir(), "keys.json")
	saveKeys := func(of *authtest.Provider) {
		response, err := http.Get(of.Issuer + "/keys")
		noError(t, err)
		text, err := io.ReadAll(response.Body)
		noError(t, errors.Join(err, response.Body.Close()))
		noError(t, os.WriteFile(keys, append([]byte("\ufeff"), text...), 0o600))
	}
	saveKeys(private)
	down.SetDown(true)
	private.SetDown(true)
	p := startServer(t, "--workload-issuer", down.Issuer, "--workload-issuer", shared.provider.Issuer,
		"--workload-issuer", private.Issuer, "--workload-keys", private.Issuer+"="+keys).newProject(t)
	reads := func(issuer *authtest.Provider) reply[api.Project] { return get[api.Project](p.job(issuer, nil), "") }

	p.grantJobs(down, access.Viewer)
	reads(down).refused(problem.Unavailable)
	down.SetDown(false)
	reads(down).ok()

	reads(private).refused(problem.NotFound)
	p.grantJobs(private, access.Viewer)
	reads(private).ok()
	saveKeys(down)
	reads(private).refused(problem.Unauthenticated)

	p.admin.grant(api.NewGrant{Role: access.Reviewer, Claims: p.onMain()}).ok()
	reads(shared.provider).refused(problem.NotFound)
	p.grantJobs(shared.provider, access.Deployer)
	wantList(t, "the job's roles", reads(shared.provider).ok().Roles, access.Deployer)
	person := p.job(shared.provider, map[string]any{"aud": shared.provider.ClientID})
	wantList(t, "the roles of a person with the same claims", get[api.Project](person, "").ok().Roles, access.Reviewer)

	out, err := assentCommand("serve", "--listen", "127.0.0.1:0", "--workload-issuer", down.Issuer, "--workload-keys", down.Issuer+"="+os.DevNull).CombinedOutput()
	wantEqual(t, "the exit code", exitCodeOf(err), 1)
	wantText(t, "the refusal", string(out), "--workload-keys", "JWKS")
}

func TestTheCommandLineGetsAJobsTokenByItself(t *testing.T) {
	p := parallelProject(t)
	p.grantJobs(forge, access.Verifier, access.Deployer)
	p.agree(orders, promising("totals"))
	var revoked atomic.Bool
	var given atomic.Int64
	github := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer runner" || r.FormValue("api-version") != "2" || revoked.Load() {
			http.Error(w, "no", http.StatusForbidden)
			return
		}
		claims := p.jobClaims(nil)
		claims.Audience, claims.Expiry = r.FormValue("audience"), time.Now().Add(patience-time.Second) // always due for renewal
		given.Add(1)
		_ = json.NewEncoder(w).Encode(map[string]string{"value": forge.Token(claims)})
	}))
	t.Cleanup(github.Close)
	term := newCheckout(t, "shop", "author@example.test")
	term.write("junit.xml", string(passing("totals")))
	server := fmt.Sprintf("export ASSENT_URL=%s/ ASSENT_PROJECT=%s; ", shared.url, p.key)
	actions := "export ACTIONS_ID_TOKEN_REQUEST_TOKEN=runner ACTIONS_ID_TOKEN_REQUEST_URL=" + quoted(github.URL+"?api-version=2") + "; "

	wantText(t, "GitHub's advice", term.run(1, server+"GITHUB_ACTIONS=true assent submit"), "id-token: write")
	wantText(t, "GitLab's advice", term.run(1, server+"GITLAB_CI=true assent submit"), "id_tokens")
	term.run(0, server+"export ASSENT_ID_TOKEN="+p.job(forge, nil).token+"; assent submit --contract orders; assent evidence add junit.xml")

	waiting := term.start(server + actions + "assent gate --environment production --wait 1m")
	waiting.await("Waiting up to")
	before := given.Load()
	p.reviewer.approve(p.reload(theOnly(t, listOf[api.Transition](p.admin, "/transitions"))).ok()).admitted()
	waiting.exits(0)
	wantTrue(t, "the token was renewed during the wait", given.Load() > before)

	revoked.Store(true)
	wantText(t, "without a token", term.run(4, server+actions+"assent gate --environment production"), "GitHub gave the job no token", "403")
	term.run(0, "mkdir .assent")
	term.write(".assent/config.yaml", fmt.Sprintf("url: %s\nproject: %s\n", shared.url, p.key))
	wantText(t, "a server that only a commit names", term.run(1, actions+"assent gate --environment production"), "Set ASSENT_URL")
}
