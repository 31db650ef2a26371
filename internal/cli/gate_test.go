package cli_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"strings"
	"sync/atomic"
	"testing"

	"assent/internal/cli"
)

// These tests give the gate replies that no sound server would. Those of a real one are in e2e.

// inCheckout enters a checkout with one contract, and returns its revision.
func inCheckout(t *testing.T) string {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("ASSENT_TOKEN", "secret")
	t.Setenv("ASSENT_TOKEN_FILE", "")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	const script = `git init -q && mkdir -p .assent/contracts && echo 'title: Orders' > .assent/contracts/orders.yaml &&
		git add . && git -c user.name=A -c user.email=a@example.test commit -qm First && git rev-parse HEAD`
	out, err := exec.Command("sh", "-c", script).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(out))
}

// steps holds a handler for each of the gate's requests, by the last part of its path.
type steps map[string]http.HandlerFunc

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func verdict(status string, reasons ...string) http.HandlerFunc {
	return answer(200, fmt.Sprintf(`{"id":"poll","status":%q,"outcome":%[1]q,"candidate":"c","environment":"production","reasons":[%s]}`,
		status, strings.Join(reasons, ",")))
}

// inTurn answers with each handler once, and then always with the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var calls atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) { handlers[min(int(calls.Add(1)), len(handlers))-1](w, r) }
}

// runGate runs the gate against a server that admits the revision, but for the steps that are changed.
func runGate(ctx context.Context, revision string, changed steps, flags ...string) (code int, stdout, stderr string) {
	sound := steps{
		"shop":        answer(200, `{"key":"shop","environments":["production"]}`),
		"releases":    answer(200, `{"items":[],"next":null}`),
		"matches":     answer(200, `{"items":[],"next":null}`),
		"match":       answer(200, `{"key":"orders","version":1,"claim":true}`),
		"candidates":  answer(201, `{"id":"c","revision":"`+revision+`"}`),
		"baseline":    answer(200, `{"candidate":"c","environment":"production","depends_on":{},"can_report":{"allowed":true}}`),
		"reports":     answer(201, `{"id":"r","grade":"deterministic"}`),
		"transitions": verdict("admitted"),
		"gate":        verdict("admitted"),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if handler, ok := changed[path.Base(r.URL.Path)]; ok {
			handler(w, r)
		} else {
			sound[path.Base(r.URL.Path)](w, r)
		}
	}))
	defer server.Close()
	var out, log bytes.Buffer
	args := append([]string{"gate", "--url", server.URL, "--project", "shop", "--environment", "production"}, flags...)
	code = cli.Run(ctx, args, &cli.Console{Out: &out, Err: &log})
	return code, out.String(), log.String()
}

func TestTheExitCodeFollowsTheStatus(t *testing.T) {
	revision := inCheckout(t)
	for status, want := range map[string]int{"admitted": 0, "rejected": 2, "cancelled": 2, "superseded": 2, "expired": 2, "held": 3, "": 4, "ok": 4} {
		for _, flag := range []string{"--json", "--dry-run"} {
			code, stdout, stderr := runGate(t.Context(), revision, steps{"transitions": verdict(status), "gate": verdict(status)}, flag)
			if code != want || (want == 4) != (stdout == "") || strings.Contains(stdout, "%!") {
				t.Errorf("%q with %s: got %d, want %d\n%s%s", status, flag, code, want, stdout, stderr)
			}
		}
	}
}

func TestAFaultAtAnyStepIsNoAdmission(t *testing.T) {
	revision := inCheckout(t)
	silent := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // the server notices the client leave only once this is read
		<-r.Context().Done()
	}
	for _, fault := range []struct {
		name    string
		handler http.HandlerFunc
		want    int
	}{
		{"a page", answer(200, "<html>Sign in</html>"), 4},
		{"an empty object", answer(200, "{}"), 4},
		{"a redirect", http.RedirectHandler("/gate", http.StatusFound).ServeHTTP, 4},
		{"an internal error", answer(500, `{"code":"internal"}`), 4},
		{"silence", silent, 4},
		{"a bad token", answer(401, `{"code":"unauthenticated"}`), 1},
		{"no right", answer(403, `{"code":"forbidden"}`), 1},
		{"no project", answer(404, `{"code":"not_found"}`), 1},
	} {
		for _, step := range []string{"releases", "matches", "match", "candidates", "transitions"} {
			t.Run(fault.name+" at "+step, func(t *testing.T) {
				t.Parallel()
				flags := []string{"--json"}
				if fault.name == "silence" {
					flags = append(flags, "--timeout=1s")
				}
				code, stdout, stderr := runGate(t.Context(), revision, steps{step: fault.handler}, flags...)
				if code != fault.want || stdout != "" || stderr == "" {
					t.Errorf("got %d, want %d\n%s%s", code, fault.want, stdout, stderr)
				}
			})
		}
	}
}

func TestARefusedReportWarnsButAnUnansweredOneGivesNoVerdict(t *testing.T) {
	revision := inCheckout(t)
	for status, want := range map[int]int{403: 0, 404: 0, 413: 0, 422: 0, 200: 4, 500: 4} {
		code, stdout, stderr := runGate(t.Context(), revision, steps{"reports": answer(status, `{"code":"invalid"}`)})
		if code != want || (want == 0) != strings.Contains(stderr, "warning: No report") {
			t.Errorf("%d: got %d, want %d\n%s%s", status, code, want, stdout, stderr)
		}
	}
}

func TestWaiting(t *testing.T) {
	revision := inCheckout(t)
	const untested, unapproved = `{"message":"Untested."}`, `{"message":"Unapproved."}`
	held, down := verdict("held", untested, unapproved), answer(502, "Bad Gateway")
	for _, row := range []struct {
		name, wait string
		polls      http.HandlerFunc
		want       int
		once       string
	}{
		{"prints only changes", "1m", inTurn(held, verdict("held", unapproved), verdict("admitted")), 0, "No longer: Untested."},
		{"ends on a rejection", "1m", verdict("rejected"), 2, "Rejected"},
		{"runs out", "1s", held, 3, "Still held"},
		{"rides out an outage", "1m", inTurn(down, down, verdict("admitted")), 0, "answered 502"},
		{"ends in an outage", "1s", down, 4, "Still waiting"},
		{"meets an unknown status", "1s", verdict("done"), 4, "Still waiting"},
		{"loses its token", "1m", answer(401, `{"code":"unauthenticated"}`), 1, "Check that ASSENT_TOKEN"},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			code, stdout, stderr := runGate(t.Context(), revision, steps{"transitions": held, "poll": row.polls}, "--wait", row.wait)
			if said := stdout + stderr; code != row.want || strings.Count(said, row.once) != 1 || strings.Count(said, "Unapproved.") != 1 {
				t.Errorf("got %d, want %d and %q once\n%s", code, row.want, row.once, said)
			}
		})
	}
}
