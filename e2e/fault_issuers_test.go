package e2e

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/infra/auth/authtest"
	"assent/internal/model/access"
)

// mortalIssuer is a provider that goes away, and comes back at its address with a new key and without the old.
type mortalIssuer struct {
	t       *testing.T
	address string
	atomic.Pointer[authtest.Provider]
}

func startMortalIssuer(t *testing.T) *mortalIssuer {
	address, err := unusedAddress()
	noError(t, err)
	i := &mortalIssuer{t: t, address: address}
	i.start()
	t.Cleanup(func() { i.Load().Close() })
	return i
}

func (i *mortalIssuer) start() {
	provider, err := authtest.NewAt(i.address, "assent-faults", "http://127.0.0.1")
	noError(i.t, err)
	i.Store(provider)
}

func TestFaultIssuersGoDownAndChangeTheirKeys(t *testing.T) {
	t.Parallel()
	people, jobs, name := startMortalIssuer(t), startMortalIssuer(t), fmt.Sprintf("issuers%d", serials.Add(1))
	_, err := shared.sql(t).Exec(t.Context(), "CREATE DATABASE "+name)
	noError(t, err)
	s := startServerWith(t, people.Load(), "--workload-issuer", jobs.Load().Issuer, "--database-url", shared.databaseURL()+"&pool_max_conns=6&dbname="+name, "--no-jobs")
	w := newWorkload(t, s)
	w.grantJobs(jobs.Load(), access.Verifier, access.Deployer)
	c := w.submit(orders)
	w.setUp, w.ci = len(w.records()), w.job(jobs.Load(), nil)
	w.renew = func(c *caller) *caller {
		renewed := *c
		if c.claims.Subject != "" {
			renewed.token = people.Load().Token(c.claims)
		} else if strings.Count(c.token, ".") == 2 {
			renewed.token = jobs.Load().Token(w.jobClaims(nil))
		}
		return &renewed
	}
	stranger := authtest.Start(t)

	w.endure(func(round int) {
		issuer, who, claims := people, w.admin, w.admin.claims
		if round%2 == 1 {
			issuer, who, claims = jobs, w.ci, w.jobClaims(nil)
		}
		old, forged := w.renew(who), *who
		old.gate(c, tasks).ok()
		claims.Extra = map[string]any{"iss": issuer.Load().Issuer}
		forged.token = stranger.Token(claims)

		issuer.Load().Close()
		w.proceed()
		old.gate(c, tasks).ok()
		wantTrue(t, "a key that cannot be looked up is not taken", !forged.gate(c, tasks).succeeded())

		issuer.start()
		eventually(t, "the new key is taken", func() bool { return w.renew(who).gate(c, tasks).succeeded() })
		old.gate(c, tasks).refused(problem.Unauthenticated)
		forged.gate(c, tasks).refused(problem.Unauthenticated)
		w.admin.token = w.renew(w.admin).token
	})
}
