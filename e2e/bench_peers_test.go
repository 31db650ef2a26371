package e2e

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
)

// loadCall is a request that is made often, with the reply that it must get. The same client calls
// Assent and OPA: Go's own, which asks for gzip.
type loadCall struct {
	method, url, token string
	body               []byte
	status             int
	sum                *uint32 // of the reply's body, if that is known
}

func (c *caller) loadCall(method, path string, body []byte) loadCall {
	return loadCall{method: method, url: c.server.url + api.Prefix + c.prefix + path, token: c.token, body: body, status: http.StatusOK}
}

func (c loadCall) copyTo(reply io.Writer) error {
	request, err := http.NewRequest(c.method, c.url, bytes.NewReader(c.body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := apiClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != c.status {
		said, _ := io.ReadAll(response.Body) // it only adds to the error
		return fmt.Errorf("%s answers %d: %.300s", c.url, response.StatusCode, said)
	}
	_, err = io.CopyBuffer(reply, response.Body, make([]byte, 8<<10))
	return err
}

func (c loadCall) send() error {
	sum := crc32.NewIEEE()
	err := c.copyTo(sum)
	if err == nil && c.sum != nil && sum.Sum32() != *c.sum {
		return fmt.Errorf("%s answers otherwise under load than alone", c.url)
	}
	return err
}

// sameEachTime requires every later reply to be the one that the call gets now.
func (c loadCall) sameEachTime(b *testing.B) loadCall {
	b.Helper()
	sum := crc32.NewIEEE()
	noError(b, c.copyTo(sum))
	c.sum = new(sum.Sum32())
	return c
}

// startOPA runs OPA's server with the gate's peer, and returns a call for each candidate that gives it the facts.
func startOPA(b *testing.B, agreed api.Contract, cases []string, candidates []api.Candidate) []loadCall {
	b.Helper()
	address, err := unusedAddress()
	noError(b, err)
	opa := exec.CommandContext(b.Context(), "opa", "run", "--server", "--addr", address, "--log-level", "error", "--skip-version-check", "../internal/rules/gate/testdata/peer.rego")
	opa.SysProcAttr = tiedToTests()
	if err := opa.Start(); err != nil {
		b.Fatalf("running opa, which `make bench` installs: %v", err)
	}
	b.Cleanup(func() { _ = opa.Wait() }) // the context has killed it
	return pluck(candidates, func(c api.Candidate) loadCall {
		call := loadCall{method: http.MethodPost, url: "http://" + address + "/v1/data/gate/decision", body: opaInput(agreed, cases, c), status: http.StatusOK}
		var said strings.Builder
		eventually(b, "OPA answers", func() bool { return call.copyTo(&said) == nil })
		wantText(b, "OPA's decision", said.String(), `{"admitted":false,"reasons":[{"code":"approval_required"}]}`)
		return call.sameEachTime(b)
	})
}

func opaInput(agreed api.Contract, cases []string, c api.Candidate) []byte {
	type item struct {
		ID       string `json:"id,omitempty"`
		Digest   string `json:"digest"`
		MinCases int    `json:"min_cases,omitempty"`
	}
	type result struct {
		Check    string       `json:"check_digest"`
		Revision string       `json:"revision"`
		Grade    access.Grade `json:"grade"`
		Passed   []string     `json:"passed"`
		Failed   []string     `json:"failed"`
	}
	var facts struct {
		Input struct {
			Revision    string       `json:"revision"`
			Authors     []string     `json:"authors"`
			Approvals   []item       `json:"approvals"`
			Policy      api.Document `json:"policy"`
			Clauses     []item       `json:"clauses"`
			Commitments []item       `json:"commitments"`
			Checks      []item       `json:"checks"`
			Results     []result     `json:"results"`
		} `json:"input"`
	}
	in := &facts.Input
	in.Revision, in.Authors, in.Approvals = c.Revision, c.Authors, []item{}
	in.Policy = api.Document(`{"min_grade": "deterministic", "approvals": 1}`)
	for _, clause := range agreed.Clauses {
		in.Clauses, in.Commitments = append(in.Clauses, item{ID: clause.ID, Digest: clause.Digest}), append(in.Commitments, item{Digest: clause.Digest})
		found := result{clause.Digest, c.Revision, access.Deterministic, nil, []string{}}
		for _, name := range cases {
			if strings.HasPrefix(name, clause.ID) {
				found.Passed = append(found.Passed, name)
			}
		}
		if found.Passed != nil {
			in.Checks, in.Results = append(in.Checks, item{clause.ID, clause.Digest, 1}), append(in.Results, found)
		}
	}
	return mustJSON(facts)
}

// preparePgbench returns a round of durable single inserts, into the server's own database.
func preparePgbench(b *testing.B, s *server) func() float64 {
	b.Helper()
	conn := s.sql(b)
	_, err := conn.Exec(b.Context(), "CREATE TABLE baseline (id bigserial PRIMARY KEY, topic int NOT NULL, words text NOT NULL); CREATE INDEX ON baseline (topic, id)")
	noError(b, err)
	for _, setting := range []string{"fsync", "synchronous_commit"} {
		wantEqual(b, setting, theOnly(b, columnOf[string](b, conn, "SHOW "+setting)), "on")
	}
	script := filepath.Join(b.TempDir(), "baseline.sql")
	noError(b, os.WriteFile(script, []byte("\\set topic random(1, 1000)\nINSERT INTO baseline (topic, words) VALUES (:topic, repeat('w', 1000));\n"), 0o600))
	pgbench := filepath.Join(theOnly(b, columnOf[string](b, conn, "SELECT setting FROM pg_config WHERE name = 'BINDIR'")), "pgbench")
	return func() float64 {
		said, err := exec.CommandContext(b.Context(), pgbench, "--no-vacuum", "--protocol", "prepared", "--client", strconv.Itoa(loadClients), "--jobs", "2",
			"--time", strconv.Itoa(int(loadRoundTime.Seconds())), "--file", script, s.databaseURL()).CombinedOutput()
		found := regexp.MustCompile(`tps = ([0-9.]+)`).FindSubmatch(said)
		if err != nil || found == nil {
			b.Fatalf("running pgbench: %v\n%s", err, said)
		}
		perSecond, err := strconv.ParseFloat(string(found[1]), 64)
		noError(b, err)
		return perSecond
	}
}
