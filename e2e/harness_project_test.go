package e2e

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assent/internal/api"
	"assent/internal/infra/auth/authtest"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// The environments of a new project.
const (
	staging    = "staging"
	production = "production"
)

// project is one test's own project. Its people belong to no other, so their inboxes are its own too.
type project struct {
	t      testing.TB
	server *server
	key    string

	admin, requester, reviewer *caller
	agent                      *caller // an implementer's token, owned by p.email("owner")
	ci                         *caller // a deterministic verifier's and deployer's token
}

var serials atomic.Int64

// newProject makes a project on the shared server.
func newProject(t testing.TB) *project {
	t.Helper()
	return shared.newProject(t)
}

// parallelProject marks the test as parallel, and gives it a project on the shared server.
func parallelProject(t *testing.T) *project {
	t.Helper()
	t.Parallel()
	return newProject(t)
}

func (s *server) newProject(t testing.TB) *project {
	t.Helper()
	p := &project{t: t, server: s, key: fmt.Sprintf("%s%05d", keyPrefix, serials.Add(1))}
	if s == shared {
		t.Cleanup(p.showLogIfFailed)
	}
	operator := s.operator(t)
	post[api.Project](operator, "/projects", api.NewProject{Key: p.key, Name: "Project " + p.key}).ok()
	p.admin = p.person("admin")
	p.admin.id = operator.in(p).grant(api.NewGrant{Role: access.Admin, Claims: p.emailClaim("admin")}).ok().ID
	p.requester = p.member("requester", access.Requester)
	p.reviewer = p.member("reviewer", access.Reviewer)
	p.agent = p.machine(api.NewToken{Name: "agent", Roles: []access.Role{access.Implementer}, Owner: p.email("owner")})
	p.ci = p.machine(api.NewToken{Name: "ci", Roles: []access.Role{access.Verifier, access.Deployer}, Grade: access.Deterministic})
	return p
}

// showLogIfFailed prints the shared server's last errors, which are all that a reply does not tell.
func (p *project) showLogIfFailed() {
	if !p.t.Failed() {
		return
	}
	lines := slices.DeleteFunc(strings.Split(p.server.log(), "\n"), func(line string) bool { return !strings.Contains(line, "ERROR") })
	if len(lines) > 0 {
		p.t.Logf("project %s; the shared server's last errors:\n%s", p.key, strings.Join(lines[max(len(lines)-5, 0):], "\n"))
	}
}

// path returns the path of the project's page, or of one under it.
func (p *project) path(parts ...string) string { return api.ProjectPath(p.key, parts...) }

func (p *project) email(name string) string { return name + "@" + p.key + ".example.test" }

func (p *project) emailClaim(name string) map[string]string {
	return map[string]string{"email": p.email(name)}
}

// claims returns what the provider says of the person with this name.
func (p *project) claims(name string) authtest.Claims {
	return authtest.Claims{Subject: p.key + "-" + name, Name: strings.ToUpper(name[:1]) + name[1:], Email: p.email(name), EmailVerified: true}
}

// person returns someone who can sign in, and gives them no grant.
func (p *project) person(name string) *caller { return p.personWith(p.claims(name)) }

func (p *project) personWith(claims authtest.Claims) *caller {
	return p.server.person(p.t, claims).in(p)
}

// anonymous returns a caller with no credential.
func (p *project) anonymous() *caller { return &caller{t: p.t, server: p.server, prefix: p.path()} }

// member gives the person with this name one more role, without limits.
func (p *project) member(name string, role access.Role) *caller {
	p.t.Helper()
	return p.memberWith(name, api.NewGrant{Role: role})
}

// memberWith gives the person with this name a grant, to their email.
func (p *project) memberWith(name string, grant api.NewGrant) *caller {
	p.t.Helper()
	grant.Claims = p.emailClaim(name)
	member := p.person(name)
	member.id = p.admin.grant(grant).ok().ID
	return member
}

func (p *project) machine(token api.NewToken) *caller {
	p.t.Helper()
	made := post[api.Token](p.admin, "/tokens", token).ok()
	return &caller{t: p.t, server: p.server, prefix: p.path(), token: made.Token, id: made.ID}
}

// verifier returns a further machine that only verifies: in these environments, or in all.
func (p *project) verifier(grade access.Grade, environments ...string) *caller {
	p.t.Helper()
	name := fmt.Sprintf("verifier-%d", serials.Add(1))
	return p.machine(api.NewToken{Name: name, Roles: []access.Role{access.Verifier}, Grade: grade, Environments: environments})
}

// revoke ends a person's latest grant, or a machine's token.
func (p *project) revoke(c *caller) {
	p.t.Helper()
	collection := "/grants/"
	if c.claims.Subject == "" {
		collection = "/tokens/"
	}
	p.admin.delete(collection + c.id).answers(204)
}

// setPolicy replaces the policy with a text of YAML.
func (p *project) setPolicy(text string) {
	p.t.Helper()
	p.admin.postPolicy(get[api.Policy](p.admin, "/policy").ok().Version, text).ok()
}

// setProduction sets a new project's policy, but for some keys of production, each as "key: value".
func (p *project) setProduction(settings ...string) {
	p.t.Helper()
	p.setPolicy(policyWith(settings...))
}

func policyWith(settings ...string) string {
	const waivable = "[evidence_*, contract_superseded]"
	values := map[string]string{
		"min_grade": "deterministic", "approvals": "1", "by_risk": "{low: {approvals: 0}, high: {approvals: 2}}",
		"waivable": waivable, "break_glass": "true",
	}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, ": ")
		values[key] = value
	}
	text := "environments:\n  staging: {min_grade: self_reported, approvals: 0, waivable: " + waivable + "}\n  production:\n"
	for _, key := range slices.Sorted(maps.Keys(values)) {
		text += "    " + key + ": " + values[key] + "\n"
	}
	return text
}

// freshRevision returns a commit's hash that nothing has used.
func freshRevision() string {
	sum := sha256.Sum256(fmt.Append(nil, serials.Add(1)))
	return fmt.Sprintf("%x", sum[:20])
}

// propose has the agent propose the next version of a contract.
func (p *project) propose(key string, d contractDoc) api.Contract {
	p.t.Helper()
	base := 0
	if latest := p.agent.contract(key); latest.status != 404 {
		base = latest.ok().Version
	}
	return p.agent.propose(key, base, d).ok()
}

// agree proposes the next version, and has the requester accept what is new in it.
func (p *project) agree(key string, d contractDoc) api.Contract {
	p.t.Helper()
	return p.requester.accept(p.propose(key, d)).ok()
}

// submit has the agent submit a fresh revision with these claims.
func (p *project) submit(claims ...string) api.Candidate {
	p.t.Helper()
	return p.agent.submit(api.NewCandidate{Revision: freshRevision(), Contracts: claims}).ok()
}

// resubmit has the agent submit a candidate's revision again, with these claims.
func (p *project) resubmit(c api.Candidate, claims ...string) api.Candidate {
	p.t.Helper()
	return p.agent.submit(api.NewCandidate{Revision: c.Revision, Contracts: claims}).ok()
}

// built agrees on a document as the contract "orders", and submits a revision that claims it.
func (p *project) built(d contractDoc) api.Candidate {
	p.t.Helper()
	p.agree(orders, d)
	return p.submit(orders)
}

// tested is built, with a passing report from CI on every obligation.
func (p *project) tested(d contractDoc) api.Candidate {
	p.t.Helper()
	return p.passed(p.built(d), pluck(d.Obligations, func(o obligationDoc) string { return o.ID })...)
}

// passed has CI report that these cases pass on a candidate.
func (p *project) passed(c api.Candidate, cases ...string) api.Candidate {
	p.t.Helper()
	p.ci.upload(c, passing(cases...)).ok()
	return c
}

// ship releases a candidate to production, where it must lack nothing but one approval.
func (p *project) ship(c api.Candidate) api.Transition {
	p.t.Helper()
	return p.reviewer.approve(p.ci.request(c, production).held(reason.ApprovalRequired)).admitted()
}

// gate is a dry run.
func (p *project) gate(c api.Candidate, environment string) gateReply {
	return p.admin.gate(c, environment)
}

// reload reads a transition again.
func (p *project) reload(t api.Transition) transitionReply {
	return transitionReply{get[api.Transition](p.admin, "/transitions/"+t.ID)}
}

// releases lists an environment's releases, newest first.
func (p *project) releases(environment string) []api.Release {
	p.t.Helper()
	return listOf[api.Release](p.admin, "/releases?environment="+environment)
}

// ledger returns all the project's entries, in the order in which the API lists them.
func (p *project) ledger() []api.Entry {
	p.t.Helper()
	whole := get[api.List[api.Entry]](p.admin, "/ledger?limit=1000").ok()
	wantTrue(p.t, "the ledger fits in one page", whole.Next == nil)
	return whole.Items
}
