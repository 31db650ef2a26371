package server_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// logLine is a line of a server's log.
type logLine struct {
	Level, Msg, Method, Route, Client, Actor, Project, Refusal, Error string
	Status                                                            int
	Duration                                                          int    `json:"duration_us"`
	ID                                                                string `json:"request_id"`
}

// lineOf returns the one line about the request that a reply's headers name.
func lineOf(s *Server, t testing.TB, reply http.Header) (line logLine) {
	t.Helper()
	var found []string
	Eventually(t, "the request is logged", func() bool {
		found = slices.DeleteFunc(slices.Collect(strings.Lines(s.Log())), func(line string) bool {
			return !strings.Contains(line, `"`+reply.Get("X-Request-Id")+"\"}\n")
		})
		return len(found) > 0
	})
	NoError(t, json.Unmarshal([]byte(TheOnly(t, found)), &line))
	return line
}

func viaProxy(id string) http.Header {
	return http.Header{"X-Forwarded-For": {"192.0.2.9, 192.0.2.7"}, "X-Request-Id": {id}}
}

func TestWithoutATrustedProxyNoHeaderIsBelieved(t *testing.T) {
	t.Parallel()
	RequireControl(t)
	_, reply, _ := FetchWith(t, APIClient, Shared.URL+api.Prefix+"/me", viaProxy("from-the-client"))
	line := lineOf(Shared, t, reply)
	WantTrue(t, "the id is the server's", len(line.ID) == 16)
	WantEqual(t, "the client", line.Client, "127.0.0.1")
	WantEqual(t, "HSTS over plain HTTP", reply.Get("Strict-Transport-Security"), "")
}

func TestAMonitorMayAskWithHead(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/healthz", "/readyz"} {
		reply, err := APIClient.Head(Shared.URL + path)
		NoError(t, err)
		NoError(t, reply.Body.Close())
		WantEqual(t, path, reply.StatusCode, http.StatusOK)
	}
}

func TestAProxyOnLoopbackIsBelievedIfItMustBeThere(t *testing.T) {
	t.Parallel()
	s := StartServer(t, "--base-url", "https://assent.example.test")
	_, reply, _ := FetchWith(t, APIClient, s.URL+api.Prefix+"/me", viaProxy("from-the-proxy"))
	WantEqual(t, "the client", lineOf(s, t, reply).Client, "192.0.2.7")
}

func TestAServerIsWatchedAndThenStopped(t *testing.T) {
	t.Parallel()
	WithDeadline(t, watchAndStop)
}

func watchAndStop(t testing.TB, d *Deadline) {
	const password = "the-database-password"
	metricsAt, err := UnusedAddress()
	NoError(t, err)
	s := StartServer(t, "--database-url", NewDatabase(t)+"&password="+password, AllowLoopback,
		"--metrics-listen", metricsAt, "--log-level", "debug", "--trusted-proxy", "127.0.0.0/8", "--drain-delay", d.Life().String())
	p := s.NewProject(t)
	c := p.Tested(Promising("totals"))
	metrics := func() string {
		_, _, text := FetchWith(t, APIClient, "http://"+metricsAt+"/metrics", nil)
		return text
	}

	// A request has one line, which says who asked for what.
	p.CI.Request(c, Staging).Admitted()
	held := p.CI.Request(c, Production)
	held.Held(reason.ApprovalRequired)
	line := lineOf(s, t, held.Header)
	WantTrue(t, "it took some time, and has an actor", line.Duration > 0 && strings.Contains(line.Actor, p.CI.ID))
	WantEqual(t, "the line", line, logLine{
		Level: "INFO", Msg: "request", Method: "POST", Route: api.Prefix + "/projects/{project}/transitions", Client: "127.0.0.1",
		Project: p.Key, Status: 201, Actor: line.Actor, Duration: line.Duration, ID: line.ID,
	})

	// A trusted proxy names the client and, if it is well formed, the id.
	_, reply, _ := FetchWith(t, APIClient, s.URL+api.Prefix+"/me", viaProxy("from-the-proxy"))
	line = lineOf(s, t, reply)
	WantList(t, "a proxy's request", []string{line.ID, line.Client, line.Refusal}, "from-the-proxy", "192.0.2.7", "unauthenticated")
	_, reply, _ = FetchWith(t, APIClient, s.URL+api.Prefix+"/me", viaProxy(`not "well" formed`))
	WantEqual(t, "the length of the id in its place", len(lineOf(s, t, reply).ID), 16)

	// Secrets pass through it, in requests that succeed and in ones that fail.
	browser, login, receiver := p.Reviewer.Visit(), BeginLogin(t, s), StartReceiver(t, http.StatusServiceUnavailable)
	callback, err := url.Parse(browser.Open(browser.Open("/me").Location()).Location())
	NoError(t, err)
	browser.Open(callback.String()).Follow().Answers(http.StatusOK)
	browser.Open(callback.String()).Answers(http.StatusUnauthorized)
	browser.Open(api.ConfirmPath + "?code=" + login.Code).Answers(http.StatusOK)
	browser.Open("/typed-by-mistake?also=typed-by-mistake").Answers(http.StatusNotFound)
	Get[api.Project](p.Admin.AtRoot(), "/projects/typed-by-mistake").Refused(problem.NotFound)
	Get[api.Me](&Caller{T: t, Server: s, Token: "assent_typed-by-mistake"}, "/me").Refused(problem.Unauthenticated)
	channel := p.AddChannel(record.Webhook, receiver)
	QuestionBy(p, p.Agent)
	Eventually(t, "a delivery has failed", func() bool { return strings.Contains(metrics(), "assent_job_failures_total{") })
	secrets := []string{
		password, s.Provider.ClientSecret, p.CI.Token, p.Admin.Token, login.Token, login.Code, channel.Secret, ReceiverPath,
		callback.Query().Get("code"), callback.Query().Get("state"), "typed-by-mistake",
	}
	for _, cookie := range browser.Client.Jar.Cookies(callback) {
		secrets = append(secrets, cookie.Value)
	}

	// A fault is told to the log, and the caller is told where to look.
	conn := s.SQL(t)
	_, err = conn.Exec(t.Context(), "ALTER TABLE replies RENAME TO mislaid")
	NoError(t, err)
	failed := p.CI.WithKey("once").Request(c, Staging)
	failed.Require(http.StatusInternalServerError)
	line = lineOf(s, t, failed.Header)
	WantText(t, "the reply", string(failed.Body), line.ID)
	WantText(t, "the fault", line.Level+" "+line.Error, "ERROR", "replies")
	_, err = conn.Exec(t.Context(), "ALTER TABLE mislaid RENAME TO replies")
	NoError(t, err)

	WantText(t, "the metrics", metrics(),
		`assent_request_duration_seconds_count{method="POST",route="/api/v1/projects/{project}/transitions",status="500"} 1`,
		`assent_decisions_total{on="transition",outcome="admitted"} 1`, `assent_decisions_total{on="transition",outcome="held"}`,
		`assent_capacity_refusals_total{full="share"} 0`, "assent_pool_connections_max 20", "go_goroutines")
	WantTrue(t, "no label comes from a user", !strings.Contains(metrics(), p.Key) && !strings.Contains(metrics(), "typed-by-mistake"))
	browser.Open("/metrics").Answers(http.StatusNotFound)

	// Told to stop, it says so first, serves on, and finishes what is under way.
	finish := startSending(p.CI, "/candidates/"+c.ID+"/evidence", Passing("totals", "late"))
	process := s.Process
	d.Start()
	NoError(t, process.Process.Signal(syscall.SIGTERM))
	s.Process = nil
	Eventually(t, "it is not ready", func() bool { return !s.Ready() })
	status, _, _ := FetchWith(t, APIClient, s.URL+"/readyz", nil)
	WantEqual(t, "/readyz while it drains", status, http.StatusServiceUnavailable)
	Get[api.Project](p.CI, "").OK()
	d.Met()
	Eventually(t, "it takes no more requests", func() bool { return Get[api.Project](p.CI, "").Err != nil })
	WantEqual(t, "the upload that was under way", finish(), http.StatusCreated)
	<-s.Exited
	WantEqual(t, "the exit code", process.ProcessState.ExitCode(), 0)

	WantText(t, "the log", s.Log(), `"msg":"job failed"`, `"msg":"stopping"`)
	for _, secret := range secrets {
		WantTrue(t, "the log does not hold "+secret, !strings.Contains(s.Log(), secret))
	}
}
