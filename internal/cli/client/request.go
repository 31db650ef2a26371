package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	random "math/rand/v2"
	"net/http"
	"net/url"
	"time"

	jsonv1 "github.com/go-json-experiment/json/v1" // reads as encoding/json does, in a fraction of the time

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/retryafter"
)

const (
	maxReply      = 128 << 20
	slowestUpload = 100 << 10 // bytes a second
	// largeBodyWait is how long a server lets a large body wait for memory.
	largeBodyWait = 2 * time.Minute

	maxAttempts = 4
	// A server that sends Retry-After gets more attempts.
	maxAttemptsWhenBusy = 8
	firstPause          = 200 * time.Millisecond
	// No retry starts later than this after the first attempt did or, if the server is busy, after it first said so.
	retryWindowWhenDown = 2500 * time.Millisecond
	retryWindowWhenBusy = 15 * time.Second
)

type request struct {
	method      string
	path        []string // under the project
	elsewhere   string   // the whole path, for a call outside the project
	query       url.Values
	body        *io.SectionReader
	contentType string
	key         string // the same for every attempt
	// once forbids retries: the server stores no reply under the idempotency key, so a retry cannot learn how the
	// first attempt went.
	once bool
	// receive takes the body of a 200 as it arrives, and then there is no other attempt.
	receive func(io.Reader)
}

type response struct {
	status int
	header http.Header
	body   []byte
}

// underWay reports whether an earlier attempt with the same idempotency key is still running.
func (r *response) underWay() bool {
	return r.status == http.StatusConflict && r.header.Get("Retry-After") != ""
}

func get(query url.Values, path ...string) request {
	return request{method: http.MethodGet, path: path, query: query}
}

func (r request) at(path string) request {
	r.elsewhere = path
	return r
}

func post[T any](value T, path ...string) request {
	body, _ := json.Marshal(value) // the API's requests always encode
	return request{method: http.MethodPost, path: path, contentType: "application/json", key: rand.Text(),
		body: io.NewSectionReader(bytes.NewReader(body), 0, int64(len(body)))}
}

// call makes a request, and returns its reply only if answers finds it to be what was asked for.
func call[T any](ctx context.Context, c *Client, req request, answers func(T) bool) (*Reply[T], error) {
	res, err := c.send(ctx, req)
	if err != nil {
		return nil, err
	}
	if res.status != http.StatusOK && res.status != http.StatusCreated {
		return nil, c.refusal(res)
	}
	reply := &Reply[T]{Raw: res.body, Created: res.status == http.StatusCreated}
	if jsonv1.Unmarshal(res.body, &reply.Value) != nil || !answers(reply.Value) {
		return nil, problem.New(problem.Unavailable, "The reply from %s is not the answer that Assent gives. "+
			"Check the address, that no sign-in page stands before it, and that this program is as new as the server.", c.config.URL)
	}
	return reply, nil
}

// send tries a few times while the server cannot be reached, is unavailable or is busy.
func (c *Client) send(ctx context.Context, req request) (*response, error) {
	start, unanswered := time.Now(), false
	var busySince time.Time
	for attempt, pause := 1, firstPause; ; attempt, pause = attempt+1, 2*pause {
		token, err := c.config.Token()
		if err != nil {
			return nil, err
		}
		res, err := c.attempt(ctx, req, token)
		if req.once && unanswered && err == nil && res.status == http.StatusConflict {
			return nil, problem.New(problem.Unavailable, "A first try got no answer from %s, and the next was refused: %v", c.config.URL, c.refusal(res))
		}
		unanswered = unanswered || err != nil || res.status >= http.StatusInternalServerError
		wait, patience, most := pause, retryWindowWhenDown, maxAttempts
		switch {
		case err != nil:
			err = c.unreachable(err)
		case res.status != http.StatusTooManyRequests && res.status != http.StatusServiceUnavailable && !res.underWay():
			return res, nil
		case retryAfter(res.header) > 0:
			wait, patience = max(pause, retryAfter(res.header)), retryWindowWhenBusy
			if res.status == http.StatusTooManyRequests {
				most = maxAttemptsWhenBusy
			}
		case res.status == http.StatusTooManyRequests:
			patience = retryWindowWhenBusy
		}
		left := patience - time.Since(start)
		if patience == retryWindowWhenBusy {
			busySince = cmp.Or(busySince, time.Now())
			left = patience - time.Since(busySince)
		}
		if deadline, ok := ctx.Deadline(); ok {
			left = min(left, time.Until(deadline))
		}
		if attempt >= most || wait >= left {
			return res, err
		}
		wait += random.N(min(wait/2, left-wait)) // jitter, so that clients refused together do not retry together
		select {
		case <-ctx.Done():
			return nil, c.unreachable(ctx.Err())
		case <-time.After(wait):
		}
	}
}

func (c *Client) attempt(ctx context.Context, req request, token string) (*response, error) {
	path, timeout := cmp.Or(req.elsewhere, api.Prefix+api.ProjectPath(c.config.Project, req.path...)), c.config.Timeout
	var body io.Reader
	if req.body != nil {
		body = io.NewSectionReader(req.body, 0, req.body.Size())
		if size := req.body.Size(); size > slowestUpload {
			timeout += largeBodyWait + time.Duration(size/slowestUpload)*time.Second
		}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(timeout, func() { cancel(context.DeadlineExceeded) })
	defer timer.Stop()
	out, err := http.NewRequestWithContext(ctx, req.method, c.config.URL+path, body)
	if err != nil {
		return nil, err
	}
	out.URL.RawQuery = req.query.Encode()
	if token != "" {
		out.Header.Set("Authorization", "Bearer "+token)
	}
	out.Header.Set("Accept", "application/json")
	out.Header.Set("User-Agent", "assent")
	if req.body != nil {
		out.ContentLength = req.body.Size()
		out.Header.Set("Content-Type", req.contentType)
		out.Header.Set("Idempotency-Key", req.key)
	}
	if out.ContentLength > slowestUpload {
		// A refusal of a large body would otherwise arrive as a broken connection.
		out.Header.Set("Expect", "100-continue")
	}
	in, err := c.http.Do(out)
	if err != nil {
		return nil, err
	}
	if req.receive != nil && in.StatusCode == http.StatusOK {
		req.receive(idleTimeoutReader{body: in.Body, timer: timer, timeout: timeout})
		_ = in.Body.Close() // all that matters was read
		return &response{status: in.StatusCode}, nil
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, in.Body, maxReply))
	if err := errors.Join(err, in.Body.Close()); err != nil {
		return nil, err
	}
	return &response{status: in.StatusCode, header: in.Header, body: data}, nil
}

// retryAfter returns how long the server asks to be left alone, or nothing.
func retryAfter(header http.Header) time.Duration {
	return retryafter.Parse(header.Get("Retry-After"), time.Now())
}
