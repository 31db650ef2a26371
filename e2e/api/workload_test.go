package api_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/auth/authtest"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func TestAJobIsAMachineThatOnlyItsOwnGrantsMatch(t *testing.T) {
	p := ParallelProject(t)
	p.Admin.Grant(api.NewGrant{Role: access.Reviewer, Issuer: Forge.Issuer, Claims: p.OnMain()}).Invalid("role")
	p.Admin.Grant(api.NewGrant{Role: access.Verifier, Issuer: Forge.Issuer, Claims: map[string]string{"ref": "refs/heads/main", "job_workflow_ref": "a/b/c.yml@v1"}}).Invalid("claims")
	p.Admin.Grant(api.NewGrant{Role: access.Verifier, Issuer: "https://other.example", Claims: p.OnMain()}).Invalid("issuer")
	p.Admin.Grant(api.NewGrant{Role: access.Reviewer, Claims: p.OnMain()}).OK()
	c, job := p.Built(Promising("totals")), p.Job(Forge, nil)
	WantText(t, "the refusal", job.Upload(c, Passing("totals")).Refused(problem.NotFound).Detail, "repository_id="+p.Key)

	admin := p.Admin.SignIn()
	admin.Post(p.Path("grants"), url.Values{
		"issuer": {Forge.Issuer}, "role": {"verifier"}, "grade": {"deterministic"}, "claims[repository_id]": {p.Key}, "claims[ref]": {"refs/heads/main"}, "_for": {"jobs"},
	}).Answers(http.StatusSeeOther)
	deploying := p.GrantJobs(Forge, access.Deployer)
	for _, page := range []string{"grants", "access"} {
		WantText(t, page, admin.Open(p.Path(page)).Text(), "with ref refs/heads/main, repository id "+p.Key, "Where the jobs run")
	}
	p.Job(Forge, map[string]any{"ref": "refs/heads/topic"}).Upload(c, Passing("totals")).Refused(problem.NotFound)
	WantText(t, "the refusal", p.Job(Forge, map[string]any{"aud": "another"}).Upload(c, Passing("totals")).Refused(problem.Unauthenticated).Detail, Shared.URL)
	p.Job(Forge, map[string]any{"exp": 1}).Upload(c, Passing("totals")).Refused(problem.Unauthenticated)
	p.Job(Shared.Provider, map[string]any{"iss": Forge.Issuer}).Upload(c, Passing("totals")).Refused(problem.Unauthenticated)
	Post[api.Project](p.Job(Forge, map[string]any{"email": OperatorEmail, "email_verified": true}).AtRoot(), "/projects", api.NewProject{Key: p.Key + "-more"}).Refused(problem.Forbidden)
	WantEqual(t, "the job's project", TheOnly(t, ListOf[api.Project](job.AtRoot(), "/projects")).Key, p.Key)

	// A workflow that writes the change is another machine than the one that tests it.
	writing := p.OnMain()
	writing["job_workflow_ref"] = "agent.yml"
	p.Admin.Grant(api.NewGrant{Role: access.Implementer, Issuer: Forge.Issuer, Claims: writing}).OK()
	writer := p.Job(Forge, map[string]any{"job_workflow_ref": "agent.yml"})
	writer.Submit(api.NewCandidate{Revision: c.Revision}).OK()
	WantEqual(t, "the writer's grade", writer.Upload(c, Passing("totals")).OK().Grade, access.SelfReported)
	posted := job.Upload(c, Passing("totals")).OK()
	WantEqual(t, "the job's grade", posted.Grade, access.Deterministic)
	WantEqual(t, "the job", []any{posted.By.Kind, posted.By.Name}, []any{access.Machine, "CI of acme/shop on main"})

	held := job.Request(c, Production).Held(reason.ApprovalRequired)
	job.Approve(held).Refused(problem.Forbidden)
	job.Override(held).Refused(problem.Forbidden)
	p.Admin.Delete("/grants/" + deploying.ID).OK()
	p.Reload(held).Held(reason.ApprovalRequired, reason.AuthorityLapsed)
}

func TestIssuersThatAreDownPrivateOrAlsoTheSignInProvider(t *testing.T) {
	t.Parallel()
	down, private, keys := authtest.Start(t), authtest.Start(t), filepath.Join(t.TempDir(), "keys.json")
	saveKeys := func(of *authtest.Provider) {
		response, err := http.Get(of.Issuer + "/keys")
		NoError(t, err)
		text, err := io.ReadAll(response.Body)
		NoError(t, errors.Join(err, response.Body.Close()))
		NoError(t, os.WriteFile(keys, append([]byte("\ufeff"), text...), 0o600))
	}
	saveKeys(private)
	down.SetDown(true)
	private.SetDown(true)
	p := StartServer(t, "--workload-issuer", down.Issuer, "--workload-issuer", Shared.Provider.Issuer,
		"--workload-issuer", private.Issuer, "--workload-keys", private.Issuer+"="+keys).NewProject(t)
	reads := func(issuer *authtest.Provider) Reply[api.Project] { return Get[api.Project](p.Job(issuer, nil), "") }

	p.GrantJobs(down, access.Viewer)
	reads(down).Refused(problem.Unavailable)
	down.SetDown(false)
	reads(down).OK()

	reads(private).Refused(problem.NotFound)
	p.GrantJobs(private, access.Viewer)
	reads(private).OK()
	saveKeys(down)
	reads(private).Refused(problem.Unauthenticated)

	p.Admin.Grant(api.NewGrant{Role: access.Reviewer, Claims: p.OnMain()}).OK()
	reads(Shared.Provider).Refused(problem.NotFound)
	p.GrantJobs(Shared.Provider, access.Deployer)
	WantList(t, "the job's roles", reads(Shared.Provider).OK().Roles, access.Deployer)
	person := p.Job(Shared.Provider, map[string]any{"aud": Shared.Provider.ClientID})
	WantList(t, "the roles of a person with the same claims", Get[api.Project](person, "").OK().Roles, access.Reviewer)

	out, err := AssentCommand("serve", "--listen", "127.0.0.1:0", "--workload-issuer", down.Issuer, "--workload-keys", down.Issuer+"="+os.DevNull).CombinedOutput()
	WantEqual(t, "the exit code", ExitCodeOf(err), 1)
	WantText(t, "the refusal", string(out), "--workload-keys", "JWKS")
}

func TestTheCommandLineGetsAJobsTokenByItself(t *testing.T) {
	p := ParallelProject(t)
	p.GrantJobs(Forge, access.Verifier, access.Deployer)
	p.Agree(Orders, Promising("totals"))
	var revoked atomic.Bool
	var asked, given atomic.Int64
	github := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer runner" || r.FormValue("api-version") != "2" || revoked.Load() {
			http.Error(w, "no", http.StatusForbidden)
			return
		}
		switch asked.Add(1) {
		case 1:
			panic(http.ErrAbortHandler)
		case 2:
			http.Error(w, "later", http.StatusServiceUnavailable)
			return
		}
		claims := p.JobClaims(nil)
		claims.Audience, claims.Expiry = r.FormValue("audience"), time.Now().Add(WaitLimit-time.Second) // always due for renewal
		given.Add(1)
		_ = json.NewEncoder(w).Encode(map[string]string{"value": Forge.Token(claims)})
	}))
	t.Cleanup(github.Close)
	term := NewCheckout(t, "shop", "author@example.test")
	term.Write("junit.xml", string(Passing("totals")))
	server := fmt.Sprintf("export ASSENT_URL=%s/ ASSENT_PROJECT=%s; ", Shared.URL, p.Key)
	actions := "export ACTIONS_ID_TOKEN_REQUEST_TOKEN=runner ACTIONS_ID_TOKEN_REQUEST_URL=" + Quoted(github.URL+"?api-version=2") + "; "

	WantText(t, "GitHub's advice", term.Run(1, server+"GITHUB_ACTIONS=true assent submit"), "id-token: write")
	WantText(t, "GitLab's advice", term.Run(1, server+"GITLAB_CI=true assent submit"), "id_tokens")
	term.Run(0, server+"export ASSENT_ID_TOKEN="+p.Job(Forge, nil).Token+"; assent submit --contract orders; assent evidence add junit.xml")

	waiting := term.Start(server + actions + "assent gate --environment production --wait 1m")
	waiting.Await("Waiting up to")
	before := given.Load()
	p.Reviewer.Approve(p.Reload(TheOnly(t, ListOf[api.Transition](p.Admin, "/transitions"))).OK()).Admitted()
	waiting.Exits(0)
	WantTrue(t, "the token was renewed during the wait", given.Load() > before)

	revoked.Store(true)
	WantText(t, "without a token", term.Run(4, server+actions+"assent gate --environment production"), "GitHub gave the job no token", "403")
	term.Run(0, "mkdir .assent")
	term.Write(".assent/config.yaml", fmt.Sprintf("url: %s\nproject: %s\n", Shared.URL, p.Key))
	WantText(t, "a server that only a commit names", term.Run(1, actions+"assent gate --environment production"), "Set ASSENT_URL")
}
