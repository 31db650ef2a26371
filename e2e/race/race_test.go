// Package race_test runs the service and the store from many goroutines on a real PostgreSQL. It calls operations
// directly, so that the race detector's build leaves out the pages, the forges' clients and the command line.
package race_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"assent/db"
	"assent/db/private"
	"assent/e2e/testenv"
	"assent/internal/api"
	"assent/internal/audit/bundle"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/model/scope"
	"assent/internal/service"
	"assent/internal/service/admin"
	"assent/internal/service/candidates"
	"assent/internal/service/contracts"
	"assent/internal/service/transitions"
	"assent/internal/service/views"
)

// Each lane releases to an environment of its own, so all share the project's records and supersede nothing of each other's.
const lanes, rounds = 3, 3

const orders = `title: Orders
intent: Customers see their orders.
obligations:
  - id: totals
    statement: Each order shows its total.
    checks: [{id: totals, method: test, match: ["totals*"], depends_on: ["orders/**"]}]
`

var shop = api.InProject{Project: "shop"}

func TestReleasesReadsAndJobsAtOnce(t *testing.T) {
	p := newProject(t)
	group, ctx := errgroup.WithContext(t.Context())
	for lane := range lanes {
		group.Go(func() error {
			for round := range rounds {
				if err := p.release(ctx, lane, round); err != nil {
					return fmt.Errorf("lane %d, round %d: %w", lane, round, err)
				}
			}
			return nil
		})
	}
	must(t, group.Wait())

	releases, err := p.transitions.Releases(t.Context(), person("reviewer"), api.ListReleases{SearchIn: api.SearchIn{ListIn: api.ListIn{InProject: shop}}})
	must(t, err)
	if len(releases.Items) != lanes*rounds {
		t.Errorf("got %d releases, want %d", len(releases.Items), lanes*rounds)
	}
	export, err := p.views.Export(t.Context(), person("admin"), api.Export{InProject: shop, Files: true})
	must(t, err)
	var exported bytes.Buffer
	must(t, export.Send(&exported))
	key, _, err := p.service.PublicKey(t.Context())
	must(t, err)
	_, err = bundle.Verify(&exported, bundle.Trust{Key: key})
	must(t, err)
}

// release takes a new revision to a release, with readers, jobs and changes of the project's terms beside each step.
func (p project) release(ctx context.Context, lane, round int) error {
	environment, revision := fmt.Sprint("lane-", lane), revisionOf(lane, round+1)
	candidate, err := p.candidates.Submit(ctx, p.agent, api.NewCandidate{InProject: shop, Revision: revision, Contracts: api.Names{"orders"}})
	if err != nil {
		return err
	}
	id := api.ByID{InProject: shop, ID: candidate.ID}
	upload := func(name string) func() error {
		report := strings.NewReader(`<testsuite><testcase name="` + name + `"/></testsuite>`)
		return step(ctx, p.candidates.Upload, p.ci, api.Upload{ByID: id, Name: name + ".xml", File: report})
	}
	report := api.NewReport{ByID: id, Baseline: revisionOf(lane, round), Changed: []scope.Change{{Path: "orders/total.go", Kind: scope.Modified}}}
	err = together(p.bystanders(ctx, id, environment),
		upload("totals_net"), upload("totals_gross"),
		step(ctx, p.candidates.PostReport, p.ci, report),
		step(ctx, p.admin.Grant, person("admin"), grant("viewer-"+revision, access.Viewer)),
		step(ctx, p.contracts.Propose, p.agent, proposal("later-"+revision)))
	if err != nil {
		return err
	}
	return together(p.bystanders(ctx, id, environment), func() error {
		held, err := p.transitions.Request(ctx, p.ci, api.NewTransition{InProject: shop, Candidate: candidate.ID, Environment: environment})
		if err != nil {
			return err
		}
		review := api.NewReview{ByID: api.ByID{InProject: shop, ID: held.ID}, Basis: held.Basis, Decision: record.Approve}
		approved, err := p.transitions.Review(ctx, person("reviewer"), review)
		if err == nil && approved.Status != record.Admitted {
			return fmt.Errorf("the approved release is %s: %+v", approved.Status, approved.Reasons)
		}
		return err
	})
}

// bystanders read the cached records that the writers use, and do what the background jobs do.
func (p project) bystanders(ctx context.Context, candidate api.ByID, environment string) func() error {
	return func() error {
		return together(
			step(ctx, p.transitions.Gate, p.ci, api.DryRun{InEnvironment: api.InEnvironment{ByID: candidate, Environment: environment}}),
			step(ctx, p.views.Candidate, person("requester"), candidate),
			step(ctx, p.views.InboxOf, person("reviewer"), shop.Project),
			func() error { return transitions.Settle(ctx, p.service, shop.Project) },
			func() error { return p.service.SequenceAll(ctx) })
	}
}

func step[In, Out any](ctx context.Context, operation func(context.Context, service.Caller, In) (Out, error), caller service.Caller, in In) func() error {
	return func() error {
		_, err := operation(ctx, caller, in)
		return err
	}
}

func together(steps ...func() error) error {
	var group errgroup.Group
	for _, run := range steps {
		group.Go(run)
	}
	return group.Wait()
}

// project has an accepted contract, an agent, a pipeline, and a person for each role.
type project struct {
	service     *service.Service
	admin       admin.Ops
	contracts   contracts.Ops
	candidates  candidates.Ops
	transitions transitions.Ops
	views       views.Ops
	agent, ci   service.Caller
}

func newProject(t *testing.T) project {
	ctx, s, owner := t.Context(), newService(t), person("admin")
	p := project{
		service: s, admin: admin.Ops{Service: s}, contracts: contracts.Ops{Service: s}, candidates: candidates.Ops{Service: s},
		transitions: transitions.Ops{Service: s}, views: views.Ops{Service: s},
	}
	must(t, step(ctx, p.admin.CreateProject, owner, api.NewProject{Key: shop.Project})())
	policy := "environments:\n"
	for lane := range lanes {
		policy += fmt.Sprintf("  lane-%d: {approvals: 1}\n", lane)
	}
	must(t, step(ctx, p.admin.SetPolicy, owner, api.NewPolicy{InProject: shop, Base: 1, Document: api.TextDocument(policy)})())
	must(t, step(ctx, p.admin.Grant, owner, grant("requester", access.Requester))())
	must(t, step(ctx, p.admin.Grant, owner, grant("reviewer", access.Reviewer))())
	machine := func(name string, grade access.Grade, roles ...access.Role) service.Caller {
		token, err := p.admin.CreateToken(ctx, owner, api.NewToken{InProject: shop, Name: name, Roles: roles, Grade: grade})
		must(t, err)
		caller, err := s.TokenCaller(ctx, token.Token)
		must(t, err)
		return caller
	}
	p.agent, p.ci = machine("agent", "", access.Implementer), machine("ci", access.Deterministic, access.Verifier, access.Deployer)

	proposed, err := p.contracts.Propose(ctx, p.agent, proposal("orders"))
	must(t, err)
	accept := api.Accept{InContract: api.InContract{InProject: shop, Key: "orders"}, Version: proposed.Version}
	for _, clause := range proposed.Clauses {
		accept.Clauses = append(accept.Clauses, clause.Digest)
	}
	must(t, step(ctx, p.contracts.Accept, person("requester"), accept)())
	return p
}

func newService(t *testing.T) *service.Service {
	dir, err := testenv.TempDir()
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	cluster, err := private.Start(context.Background(), private.Options{Dir: dir + "/data", Settings: []string{"fsync=off"}})
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Stop()) })
	pool, err := db.Address{URL: cluster.URL()}.Open(t.Context(), slog.New(slog.DiscardHandler))
	must(t, err)
	t.Cleanup(pool.Close)
	s, err := service.New(pool, service.Config{BaseURL: "https://assent.example.test", Issuer: access.BuiltinIssuer, Admins: []string{email("admin")}})
	must(t, err)
	must(t, s.InstallKey(t.Context()))
	return s
}

func revisionOf(lane, number int) string { return fmt.Sprintf("%020x%020x", lane+1, number) }

func email(name string) string { return name + "@example.test" }

func person(name string) service.Caller {
	return service.Caller{Person: &access.Identity{Issuer: access.BuiltinIssuer, Subject: name, Name: name, Email: email(name), EmailVerified: true}}
}

func grant(name string, role access.Role) api.NewGrant {
	return api.NewGrant{InProject: shop, Role: role, Claims: map[string]string{"email": email(name)}}
}

func proposal(key string) api.NewVersion {
	return api.NewVersion{InContract: api.InContract{InProject: shop, Key: key}, Document: api.TextDocument(orders)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
