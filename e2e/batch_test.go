package e2e

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/reason"
)

func TestUploadsThatShareATransactionActAsTheyWouldAlone(t *testing.T) {
	t.Parallel()
	metricsAt, err := unusedAddress()
	noError(t, err)
	s := startServer(t, "--metrics-listen", metricsAt, "--no-jobs")
	conn := s.sql(t)
	atWork := func(count int) {
		eventually(t, fmt.Sprint(count, " requests are at work"), func() bool {
			_, _, text := fetchWith(t, apiClient, "http://"+metricsAt+"/metrics", nil)
			return strings.Contains(text, fmt.Sprintf("assent_requests_working %d\n", count))
		})
	}
	// inOneBatch has the calls arrive in their order, while an earlier upload waits for the project's lock.
	inOneBatch := func(p *project, meanwhile func(), calls ...func()) {
		first := p.submit(orders)
		lock, ended := holdProject(p, s.databaseURL()), make(chan struct{})
		calls = append([]func(){func() { p.ci.upload(first, passing("totals")) }}, calls...)
		for i, call := range calls {
			go func() {
				defer func() { ended <- struct{}{} }()
				call()
			}()
			atWork(i + 1)
			eventually(t, "the first waits for the lock", func() bool { return len(lock.waiting()) == 1 })
		}
		meanwhile()
		lock.remove()
		for range calls {
			<-ended
		}
		p.wantReplayed()
	}
	prepared := func(t *testing.T) (*project, api.Candidate, api.Candidate) {
		p := s.newProject(t)
		return p, p.built(promising("totals")), p.submit(orders)
	}

	t.Run("each sees those before it", func(t *testing.T) {
		p, c, other := prepared(t)
		var pass, again, failure, apart reply[api.Evidence]
		file := passing("totals")
		inOneBatch(p, func() {},
			func() { pass = p.ci.withKey("pass").upload(c, file) }, func() { again = p.ci.upload(c, file) },
			func() { failure = p.ci.upload(c, failing("totals")) }, func() { apart = p.ci.upload(other, file) })
		wantEqual(t, "the repeat", again.ok().ID, pass.ok().ID)
		wantList(t, "the statuses", []int{pass.status + again.status, failure.status, apart.status}, 201+200, 201, 201)
		wantEqual(t, "a retry", p.ci.withKey("pass").upload(c, file).status, pass.status)
		p.ci.gate(c, staging).held(reason.EvidenceConflict)
		p.ci.gate(other, staging).admitted()
		transactions := columnOf[string](t, conn, "SELECT DISTINCT xmin::text FROM evidence WHERE project = '"+p.key+"'")
		wantTrue(t, "some of the four shared a transaction", len(transactions) < 4)
	})
	t.Run("a refusal undoes no other", func(t *testing.T) {
		p, c, other := prepared(t)
		var before, refused, after reply[api.Evidence]
		inOneBatch(p, func() {},
			func() { before = p.ci.upload(c, passing("totals")) },
			func() { refused = p.ci.upload(c, failing("totals"), "environment=nowhere") },
			func() { after = p.ci.upload(other, failing("totals")) })
		refused.refused(problem.Invalid)
		wantList(t, "the statuses", []int{before.status, after.status}, 201, 201)
		wantEqual(t, "what is stored", theOnly(t, p.evidenceOn(c)).ID, before.ok().ID)
		p.ci.gate(other, staging).rejected(reason.EvidenceViolated)
		wantList(t, "the files of the refusal", columnOf[string](t, conn,
			"SELECT digest FROM evidence_chunks WHERE project = '"+p.key+"' EXCEPT SELECT record ->> 'file' FROM evidence"))
	})
	t.Run("one key is used once", func(t *testing.T) {
		p, c, other := prepared(t)
		replies := make([]reply[api.Evidence], 2)
		inOneBatch(p, func() {},
			func() { replies[0] = p.ci.withKey("k").upload(c, passing("totals")) },
			func() { replies[1] = p.ci.withKey("k").upload(other, passing("totals")) })
		wantTrue(t, "one of the two succeeds", replies[0].succeeded() != replies[1].succeeded())
		wantEqual(t, "what is stored", len(p.evidenceOn(c))+len(p.evidenceOn(other)), 1)
	})
	t.Run("a client that leaves takes no other with it", func(t *testing.T) {
		p, c, other := prepared(t)
		leaving, leave := context.WithCancel(t.Context())
		request, err := http.NewRequestWithContext(leaving, http.MethodPost, s.url+api.Prefix+p.path("candidates", c.ID, "evidence"), bytes.NewReader(passing("totals")))
		noError(t, err)
		request.Header.Set("Authorization", "Bearer "+p.ci.token)
		var stays reply[api.Evidence]
		inOneBatch(p, func() { leave(); atWork(2) },
			func() {
				if response, err := apiClient.Do(request); err == nil {
					t.Errorf("it was answered, %v", response.Body.Close())
				}
			},
			func() { stays = p.ci.upload(other, passing("totals")) })
		stays.require(http.StatusCreated)
		wantEqual(t, "what the one that left has stored", len(p.evidenceOn(c)), 0)
	})
}
