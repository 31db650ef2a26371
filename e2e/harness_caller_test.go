package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/auth/authtest"
)

var apiClient = &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// caller is a person or a machine at the JSON API.
type caller struct {
	t      testing.TB
	server *server
	prefix string // of every path: the project's, or none
	token  string
	key    string // sent as Idempotency-Key

	id     string          // of the machine's token, or of the person's latest grant
	claims authtest.Claims // a person's
}

// person returns someone whom the server's provider vouches for. Their paths start at the API's root.
func (s *server) person(t testing.TB, claims authtest.Claims) *caller {
	return &caller{t: t, server: s, token: s.provider.Token(claims), claims: claims}
}

// operator returns the server's --admin.
func (s *server) operator(t testing.TB) *caller {
	return s.person(t, authtest.Claims{Subject: "operator", Name: "Operator", Email: operatorEmail, EmailVerified: true})
}

// atRoot returns the same caller, for paths such as /inbox that lie in no project.
func (c *caller) atRoot() *caller {
	moved := *c
	moved.prefix = ""
	return &moved
}

// in returns the same caller in another project.
func (c *caller) in(p *project) *caller {
	moved := *c
	moved.prefix = p.path()
	return &moved
}

// withKey returns the same caller, sending an Idempotency-Key.
func (c *caller) withKey(key string) *caller {
	keyed := *c
	keyed.key = key
	return &keyed
}

// reply is the answer to one call. Making the call fails no test, so any goroutine may.
type reply[T any] struct {
	t      testing.TB
	call   string
	err    error
	status int
	header http.Header
	body   []byte
}

// send makes a call with a body exactly as given.
func send[T any](c *caller, method, path, contentType string, body []byte) reply[T] {
	r := reply[T]{t: c.t, call: method + " " + c.prefix + path}
	request, err := http.NewRequest(method, c.server.url+api.Prefix+c.prefix+path, bytes.NewReader(body))
	if r.err = err; err != nil {
		return r
	}
	for name, value := range map[string]string{"Content-Type": contentType, "Idempotency-Key": c.key} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := apiClient.Do(request)
	if r.err = err; err != nil {
		return r
	}
	defer func() { _ = response.Body.Close() }()
	r.status, r.header = response.StatusCode, response.Header
	r.body, r.err = io.ReadAll(response.Body)
	return r
}

func get[T any](c *caller, path string) reply[T] { return send[T](c, http.MethodGet, path, "", nil) }

// post sends a request of package api as JSON.
func post[T, In any](c *caller, path string, in In) reply[T] {
	body, err := json.Marshal(in)
	if err != nil {
		return reply[T]{t: c.t, call: "POST " + path, err: err}
	}
	return send[T](c, http.MethodPost, path, "application/json", body)
}

// postRaw sends a body that no request type could hold.
func (c *caller) postRaw(path, body string) reply[json.RawMessage] {
	return send[json.RawMessage](c, http.MethodPost, path, "application/json", []byte(body))
}

func (c *caller) delete(path string) reply[api.None] {
	return send[api.None](c, http.MethodDelete, path, "", nil)
}

// listOf returns the first page of a collection.
func listOf[T any](c *caller, path string) []T {
	c.t.Helper()
	return get[api.List[T]](c, path).ok().Items
}

func (r reply[T]) succeeded() bool { return r.err == nil && r.status/100 == 2 }

// ok requires success, and returns the reply's value.
func (r reply[T]) ok() T {
	r.t.Helper()
	if r.succeeded() {
		return r.answers(r.status)
	}
	return r.answers(http.StatusOK)
}

// answers requires one status, and returns the reply's value.
func (r reply[T]) answers(status int) (value T) {
	r.t.Helper()
	r.require(status)
	if status != http.StatusNoContent {
		if err := json.Unmarshal(r.body, &value); err != nil {
			r.t.Fatalf("%s: %v in %.2000s", r.call, err, r.body)
		}
	}
	return value
}

func (r reply[T]) require(status int) {
	r.t.Helper()
	if r.err != nil {
		r.t.Fatalf("%.200s: %v", r.call, r.err)
	}
	if r.status != status {
		r.t.Fatalf("%.200s: got %d, want %d: %.2000s", r.call, r.status, status, r.body)
	}
}

var statusOfCode = map[problem.Code]int{
	problem.Unauthenticated: 401, problem.Forbidden: 403, problem.NotFound: 404, problem.Gone: 410, problem.Stale: 409, problem.Conflict: 409,
	problem.TooLarge: 413, problem.Invalid: 422, problem.RateLimited: 429, problem.Unavailable: 503,
}

// refused requires an RFC 9457 problem with this code, the status that goes with it, and some words.
func (r reply[T]) refused(code problem.Code) (refusal api.Problem) {
	r.t.Helper()
	r.require(statusOfCode[code])
	mediaType, _, _ := mime.ParseMediaType(r.header.Get("Content-Type")) // an error leaves it empty
	err := json.Unmarshal(r.body, &refusal)
	if err != nil || mediaType != "application/problem+json" || refusal.Code != code || refusal.Status != r.status || refusal.Detail == "" {
		r.t.Fatalf("%.200s: want the problem %s, got %s: %.2000s", r.call, code, mediaType, r.body)
	}
	return refusal
}

// invalid requires a 422 that names the field.
func (r reply[T]) invalid(field string) api.Problem {
	r.t.Helper()
	refusal := r.refused(problem.Invalid)
	wantText(r.t, r.call+": the field of "+string(r.body), refusal.Field, field)
	return refusal
}

func replyOf(t testing.TB, client *http.Client, request *http.Request) reply[json.RawMessage] {
	response, err := client.Do(request)
	if err != nil {
		return reply[json.RawMessage]{t: t, err: err}
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return reply[json.RawMessage]{t: t, call: response.Request.URL.Path, err: err, status: response.StatusCode, header: response.Header, body: body}
}

// fetchWith gets an address with some headers, and no credentials.
func fetchWith(t testing.TB, client *http.Client, address string, header http.Header) (status int, reply http.Header, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	noError(t, err)
	request.Header = header
	response, err := client.Do(request)
	noError(t, err)
	defer func() { noError(t, response.Body.Close()) }()
	text, err := io.ReadAll(response.Body)
	noError(t, err)
	return response.StatusCode, response.Header, string(text)
}
