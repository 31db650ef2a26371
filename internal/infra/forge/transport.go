package forge

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"assent/internal/infra/notify"
)

const (
	callTime  = 20 * time.Second
	mostBytes = 32 << 20
	// The last replies are kept for conditional requests, if they are small enough.
	keptReplies = 512
	keptBytes   = 4 << 20
	allKept     = 16 << 20
)

// NewHTTPClient returns the client for one connection. It dials through the guard against private addresses, makes
// each GET conditional on its last reply, makes no call while the rate limit is used up, and turns every failure into
// an *Error, so that no library sees one.
func NewHTTPClient(dialer *net.Dialer) *http.Client {
	next := &http.Transport{DialContext: dialer.DialContext, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 4, IdleConnTimeout: time.Minute}
	replies, _ := lru.New[string, reply](keptReplies) // it refuses only a size below 1
	return &http.Client{Timeout: callTime, Transport: &transport{next: next, replies: replies}, CheckRedirect: sameOrigin}
}

// sameOrigin follows a renamed repository, and takes the credential nowhere else.
func sameOrigin(next *http.Request, via []*http.Request) error {
	first := via[0]
	if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(via) > 3 {
		return &Error{Fault: Rejected, Message: "The forge redirects elsewhere. Connect the address and the repository that it now has."}
	}
	return nil
}

type transport struct {
	next    http.RoundTripper
	replies *lru.Cache[string, reply]
	// retryAt is when the rate limit ends, if it was ever used up. GitHub may ban those who call before.
	retryAt atomic.Pointer[time.Time]
}

type reply struct {
	header http.Header
	body   []byte
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if retryAt := t.retryAt.Load(); retryAt != nil && time.Now().Before(*retryAt) {
		return nil, rateLimited(0, *retryAt)
	}
	key := request.Method + " " + request.URL.String()
	kept, known := t.replies.Get(key)
	if known {
		request = request.Clone(request.Context())
		request.Header.Set("If-None-Match", kept.header.Get("ETag"))
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, unreached(err)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, mostBytes+1))
	_ = response.Body.Close() // it has been read
	switch {
	case err != nil:
		return nil, unreached(err)
	case len(body) > mostBytes:
		return nil, &Error{Fault: Rejected, Message: "The forge's reply is larger than 32 MiB."}
	case response.StatusCode >= http.StatusBadRequest:
		failure := refusal(response, body, time.Now())
		if failure.Fault == RateLimited {
			t.retryAt.Store(&failure.RetryAt)
		}
		return nil, failure
	case response.StatusCode == http.StatusNotModified && known:
		header := kept.header.Clone()
		maps.Copy(header, response.Header) // such as a token's scopes, which the tag does not cover
		response.StatusCode, response.Header, body = http.StatusOK, header, kept.body
	case response.StatusCode == http.StatusOK && request.Method == http.MethodGet:
		t.keep(key, request, reply{response.Header.Clone(), body})
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func (t *transport) keep(key string, request *http.Request, r reply) {
	if r.header.Get("ETag") == "" || len(r.body) > keptBytes || isFullLastPage(request, r) {
		t.replies.Remove(key)
		return
	}
	t.replies.Add(key, r)
	size := 0
	for _, other := range t.replies.Values() {
		size += len(other.body)
	}
	for size > allKept {
		_, oldest, found := t.replies.RemoveOldest()
		if !found {
			return
		}
		size -= len(oldest.body)
	}
}

// isFullLastPage reports whether a list could gain a page while this one, and so its tag, stays the same.
func isFullLastPage(request *http.Request, r reply) bool {
	size, err := strconv.Atoi(request.URL.Query().Get("per_page"))
	if err != nil || strings.Contains(r.header.Get("Link"), `rel="next"`) {
		return false
	}
	var items []json.RawMessage
	return json.Unmarshal(r.body, &items) != nil || len(items) >= size
}

// unreached describes a network error in fixed words, since the error itself holds the address.
func unreached(err error) *Error {
	if errors.Is(err, notify.ErrPrivate) {
		return &Error{Fault: Rejected, Message: "The forge was not asked: " + notify.ErrPrivate.Error() + "."}
	}
	return &Error{Fault: Unreachable, Message: notify.WhyUnreached("forge", err)}
}
