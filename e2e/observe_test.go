package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"testing"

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
func (s *server) lineOf(t testing.TB, reply http.Header) (line logLine) {
	t.Helper()
	var found []string
	eventually(t, "the request is logged", func() bool {
		found = slices.DeleteFunc(slices.Collect(strings.Lines(s.log())), func(line string) bool {
			return !strings.Contains(line, `"`+reply.Get("X-Request-Id")+"\"}\n")
		})
		return len(found) > 0
	})
	noError(t, json.Unmarshal([]byte(theOnly(t, found)), &line))
	return line
}

func viaProxy(id string) http.Header {
	return http.Header{"X-Forwarded-For": {"192.0.2.9, 192.0.2.7"}, "X-Request-Id": {id}}
}

func TestWithoutATrustedProxyNoHeaderIsBelieved(t *testing.T) {
	t.Parallel()
	takeControl(t)
	_, reply, _ := fetchWith(t, apiClient, shared.url+api.Prefix+"/me", viaProxy("from-the-client"))
	line := shared.lineOf(t, reply)
	wantTrue(t, "the id is the server's", len(line.ID) == 16)
	wantEqual(t, "the client", line.Client, "127.0.0.1")
	wantEqual(t, "HSTS over plain HTTP", reply.Get("Strict-Transport-Security"), "")
}

func TestAServerIsWatchedAndThenStopped(t *testing.T) {
	t.Parallel()
	const password = "the-database-password"
	metricsAt, err := unusedAddress()
	noError(t, err)
	dir := migratedFolder.copied(t)
	s := startServer(t, "--database-url", startDatabaseIn(t, dir).URL()+"&password="+password, allowLoopback,
		"--metrics-listen", metricsAt, "--log-level", "debug", "--trusted-proxy", "127.0.0.0/8", "--drain-delay", "2s")
	s.dataDir = dir
	p := s.newProject(t)
	c := p.tested(promising("totals"))
	metrics := func() string {
		_, _, text := fetchWith(t, apiClient, "http://"+metricsAt+"/metrics", nil)
		return text
	}

	// A request has one line, which says who asked for what.
	p.ci.request(c, staging).admitted()
	held := p.ci.request(c, production)
	held.held(reason.ApprovalRequired)
	line := s.lineOf(t, held.header)
	wantTrue(t, "it took some time, and has an actor", line.Duration > 0 && strings.Contains(line.Actor, p.ci.id))
	wantEqual(t, "the line", line, logLine{
		Level: "INFO", Msg: "request", Method: "POST", Route: api.Prefix + "/projects/{project}/transitions", Client: "127.0.0.1",
		Project: p.key, Status: 201, Actor: line.Actor, Duration: line.Duration, ID: line.ID,
	})

	// A trusted proxy names the client and, if it is well formed, the id.
	_, reply, _ := fetchWith(t, apiClient, s.url+api.Prefix+"/me", viaProxy("from-the-proxy"))
	line = s.lineOf(t, reply)
	wantList(t, "a proxy's request", []string{line.ID, line.Client, line.Refusal}, "from-the-proxy", "192.0.2.7", "unauthenticated")
	_, reply, _ = fetchWith(t, apiClient, s.url+api.Prefix+"/me", viaProxy(`not "well" formed`))
	wantEqual(t, "the length of the id in its place", len(s.lineOf(t, reply).ID), 16)

	// Secrets pass through it, in requests that succeed and in ones that fail.
	browser, login, receiver := p.reviewer.visit(), beginLogin(t, s), startReceiver(t, http.StatusServiceUnavailable)
	callback, err := url.Parse(browser.open(browser.open("/me").location()).location())
	noError(t, err)
	browser.open(callback.String()).follow().answers(http.StatusOK)
	browser.open(callback.String()).answers(http.StatusUnauthorized)
	browser.open(api.ConfirmPath + "?code=" + login.Code).answers(http.StatusOK)
	browser.open("/typed-by-mistake?also=typed-by-mistake").answers(http.StatusNotFound)
	get[api.Project](p.admin.atRoot(), "/projects/typed-by-mistake").refused(problem.NotFound)
	get[api.Me](&caller{t: t, server: s, token: "assent_typed-by-mistake"}, "/me").refused(problem.Unauthenticated)
	channel := p.addChannel(record.Webhook, receiver)
	questionBy(p, p.agent)
	eventually(t, "a delivery has failed", func() bool { return strings.Contains(metrics(), "assent_job_failures_total{") })
	secrets := []string{
		password, s.provider.ClientSecret, p.ci.token, p.admin.token, login.Token, login.Code, channel.Secret, receiverPath,
		callback.Query().Get("code"), callback.Query().Get("state"), "typed-by-mistake",
	}
	for _, cookie := range browser.client.Jar.Cookies(callback) {
		secrets = append(secrets, cookie.Value)
	}

	// A fault is told to the log, and the caller is told where to look.
	conn := s.sql(t)
	_, err = conn.Exec(t.Context(), "ALTER TABLE replies RENAME TO mislaid")
	noError(t, err)
	failed := p.ci.withKey("once").request(c, staging)
	failed.require(http.StatusInternalServerError)
	line = s.lineOf(t, failed.header)
	wantText(t, "the reply", string(failed.body), line.ID)
	wantText(t, "the fault", line.Level+" "+line.Error, "ERROR", "replies")
	_, err = conn.Exec(t.Context(), "ALTER TABLE mislaid RENAME TO replies")
	noError(t, err)

	wantText(t, "the metrics", metrics(),
		`assent_request_duration_seconds_count{method="POST",route="/api/v1/projects/{project}/transitions",status="500"} 1`,
		`assent_decisions_total{on="transition",outcome="admitted"} 1`, `assent_decisions_total{on="transition",outcome="held"}`,
		`assent_capacity_refusals_total{full="share"} 0`, "assent_pool_connections_max 20", "go_goroutines")
	wantTrue(t, "no label comes from a user", !strings.Contains(metrics(), p.key) && !strings.Contains(metrics(), "typed-by-mistake"))
	browser.open("/metrics").answers(http.StatusNotFound)

	// Told to stop, it says so first, serves on, and finishes what is under way.
	finish := p.ci.startSending("/candidates/"+c.ID+"/evidence", passing("totals", "late"))
	process := s.process
	noError(t, process.Process.Signal(syscall.SIGTERM))
	eventually(t, "it is not ready", func() bool { return !s.ready() })
	status, _, _ := fetchWith(t, apiClient, s.url+"/readyz", nil)
	wantEqual(t, "/readyz while it drains", status, http.StatusServiceUnavailable)
	get[api.Project](p.ci, "").ok()
	eventually(t, "it takes no more requests", func() bool { return get[api.Project](p.ci, "").err != nil })
	wantEqual(t, "the upload that was under way", finish(), http.StatusCreated)
	<-s.exited
	s.process = nil
	wantEqual(t, "the exit code", process.ProcessState.ExitCode(), 0)

	wantText(t, "the log", s.log(), `"msg":"job failed"`, `"msg":"stopping"`)
	for _, secret := range secrets {
		wantTrue(t, "the log does not hold "+secret, !strings.Contains(s.log(), secret))
	}
}
