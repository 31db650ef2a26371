package standin

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"time"

	"assent/internal/base/lists"
	"assent/internal/model/record"
)

// pageSize is small, so that every list of any length has several pages.
const pageSize = 2

type object = map[string]any

type request struct {
	*http.Request
	body object
	// access is empty if the token is unknown.
	access Access
}

func (r request) text(field string) string {
	text, _ := r.body[field].(string)
	return text
}

func (r request) number(parameter string) int {
	number, _ := strconv.Atoi(r.PathValue(parameter))
	return number
}

type reply struct {
	status int
	body   any
	header http.Header
}

type handler func(request) reply

func ok(body any) reply      { return reply{http.StatusOK, body, http.Header{}} }
func created(body any) reply { return reply{http.StatusCreated, body, http.Header{}} }

func refused(status int, message string) reply {
	return reply{status, object{"message": message}, http.Header{}}
}

func notFound() reply { return refused(http.StatusNotFound, "Not Found") }

func (m *Model) deleteComment(id int) reply {
	for _, p := range m.pulls {
		for i, c := range p.comments {
			if c.ID == int64(id) {
				p.comments = append(p.comments[:i], p.comments[i+1:]...)
				return reply{http.StatusNoContent, nil, http.Header{}}
			}
		}
	}
	return notFound()
}

// traffic is how the forge treats calls.
type traffic struct {
	calls []Call
	down  bool
	// pageSize overrides the constant.
	pageSize int
	// limit is how long the next call finds the rate limit used up for, and resetAt is set once it has.
	limit   time.Duration
	resetAt time.Time
	// delayed takes the next write of a status, which then gets no answer.
	delayed chan func()
}

// Call is one request by Assent.
type Call struct {
	Method, Path string
	Status       int
}

// Calls lists the requests so far.
func (m *Model) Calls() []Call {
	defer m.lock()()
	return slices.Clone(m.calls)
}

// SetDown has each call fail with a 503, or work again.
func (m *Model) SetDown(down bool) {
	defer m.lock()()
	m.down = down
}

// SetPageSize is for lists too long for the usual pages.
func (m *Model) SetPageSize(size int) {
	defer m.lock()()
	m.pageSize = size
}

// UseUpRateLimit has the next call refused, with a reset some time after it. Any call in between fails the test.
func (m *Model) UseUpRateLimit(reset time.Duration) {
	defer m.lock()()
	m.limit = reset
}

// DelayNextStatus has the next write of a status time out at a gateway. The channel then gives a function that lands it.
func (m *Model) DelayNextStatus() <-chan func() {
	defer m.lock()()
	m.delayed = make(chan func(), 1)
	return m.delayed
}

// delay reports whether it has taken a write, to be made later.
func (m *Model) delay(write func()) bool {
	if m.delayed == nil {
		return false
	}
	m.delayed <- func() {
		defer m.lock()()
		write()
	}
	m.delayed = nil
	return true
}

// listen serves routes until the test ends. A call to any other route fails the test.
func (m *Model) listen(routes map[string]handler, pages *http.ServeMux) {
	for pattern, handle := range routes {
		pages.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { m.serve(w, r, handle) })
	}
	pages.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		m.t.Errorf("the stand-in has no route for %s %s", r.Method, r.URL)
		w.WriteHeader(http.StatusNotImplemented)
	})
	m.server = httptest.NewServer(pages)
	m.t.Cleanup(func() {
		m.server.Close()
		if calls := m.Calls(); m.t.Failed() {
			m.t.Logf("the forge's last calls: %v", calls[max(len(calls)-30, 0):])
		}
	})
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request, handle handler) {
	in := request{Request: r}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the caller has gone
	}
	if len(body) > 0 && json.Unmarshal(body, &in.body) != nil {
		m.t.Errorf("%s %s sent no JSON object: %s", r.Method, r.URL, body)
	}
	defer m.lock()()
	in.access = m.tokens[cmp.Or(r.Header.Get("Private-Token"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))]
	out := m.admit(in, handle)
	body, err = json.Marshal(out.body)
	if err != nil {
		m.t.Error(err)
	}
	maps.Copy(w.Header(), out.header)
	w.Header().Set("Content-Type", "application/json")
	if r.Method == http.MethodGet && out.status == http.StatusOK {
		// The tag covers the link, since a client cannot know that a page shorter than it asked for is full.
		w.Header().Set("ETag", fmt.Sprintf(`W/"%x"`, sha256.Sum256(append([]byte(out.header.Get("Link")), body...))))
		if r.Header.Get("If-None-Match") == w.Header().Get("ETag") {
			out.status = http.StatusNotModified
		}
	}
	m.calls = append(m.calls, Call{r.Method, r.URL.Path, out.status})
	w.WriteHeader(out.status)
	_, _ = w.Write(body) // which a 304 refuses
}

func (m *Model) admit(r request, handle handler) reply {
	switch {
	case m.down:
		return refused(http.StatusServiceUnavailable, "Service Unavailable")
	case time.Now().Before(m.resetAt):
		m.t.Errorf("%s %s came before the rate limit's reset", r.Method, r.URL)
		return m.rateLimited()
	case m.limit > 0:
		m.resetAt, m.limit = time.Now().Add(m.limit).Truncate(time.Second).Add(time.Second), 0
		return m.rateLimited()
	default:
		return handle(r)
	}
}

func (m *Model) rateLimited() reply {
	out, prefix := refused(http.StatusForbidden, "API rate limit exceeded"), "X-RateLimit-"
	if m.kind == record.GitLab {
		out, prefix = refused(http.StatusTooManyRequests, "Retry later"), "RateLimit-"
	}
	out.header.Set(prefix+"Remaining", "0")
	out.header.Set(prefix+"Reset", strconv.FormatInt(m.resetAt.Unix(), 10))
	return out
}

// page answers with the page of a list that a query's parameter asks for, and links to the next.
func page[T any](m *Model, r request, parameter string, all []T, view func(T) object) reply {
	query := r.URL.Query()
	number, _ := strconv.Atoi(query.Get(parameter))
	number = max(number, 1)
	size := cmp.Or(m.pageSize, pageSize)
	out := ok(append([]object{}, lists.Map(all[min((number-1)*size, len(all)):min(number*size, len(all))], view)...))
	if number*size < len(all) {
		query.Set(parameter, strconv.Itoa(number+1))
		out.header.Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, m.URL(), r.URL.EscapedPath(), query.Encode()))
		if m.kind == record.GitLab {
			out.header.Set("X-Next-Page", query.Get(parameter))
		}
	}
	return out
}

func newestFirst[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}
