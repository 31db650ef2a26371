// Package limiter bounds what one server takes on at once: the requests at work, each project's share
// of them, and the memory for large files. What does not fit waits briefly, and is then refused.
package limiter

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"assent/internal/base/problem"
)

// How many requests may wait, in one share and in all. A share's first may wait among twice as many.
const (
	shareQueue  = 128
	serverQueue = 512
)

// Limits is a server's capacity.
type Limits struct {
	// Places is how many requests may be at work, and Share how many of them for one project.
	Places, Share int
	// Wait is how long a request may wait for its place.
	Wait time.Duration
	// Memory is the bytes that large files may take while they are read and stored.
	Memory int64
}

// Server hands out one server's capacity.
type Server struct {
	limits        Limits
	modest, large *semaphore.Weighted // bytes
	unknown       atomic.Int64        // callers who are being looked up
	refused       [causes]atomic.Int64

	mu                      sync.Mutex
	shares                  map[string]*share // those in use
	working, waiting, files int
	arrivals                uint64
}

// share is what one project, or one caller outside any, has of the server.
type share struct {
	name                  string
	users, working, files int
	queue                 []*waiter
}

type waiter struct {
	arrival uint64
	turn    chan struct{}
}

// New returns a server with nothing at work.
func New(limits Limits) *Server {
	return &Server{
		limits: limits, shares: map[string]*share{},
		modest: semaphore.NewWeighted(limits.modestMemory()), large: semaphore.NewWeighted(limits.largeMemory()),
	}
}

// place is one request's turn to work.
type place struct {
	server *Server
	share  *share
	held   bool
	// patient is set once a reply has begun, and it is too late to refuse.
	patient bool
}

type placeKey struct{}

// Work runs a request's work once it has a place in the named share, or refuses it.
func (s *Server) Work(ctx context.Context, name string, work func(context.Context) error) error {
	s.mu.Lock()
	in := s.shares[name]
	if in == nil {
		in = &share{name: name}
		s.shares[name] = in
	}
	in.users++
	s.mu.Unlock()
	p := &place{server: s, share: in}
	defer p.end()
	if err := p.take(ctx); err != nil {
		return err
	}
	return work(context.WithValue(ctx, placeKey{}, p))
}

// placeOf returns nil outside a request's work, where nothing is bounded.
func placeOf(ctx context.Context) *place {
	p, _ := ctx.Value(placeKey{}).(*place)
	return p
}

// Aside gives up the request's place while it waits for something else, such as its client.
func Aside(ctx context.Context, wait func() error) error {
	p := placeOf(ctx)
	if p == nil {
		return wait()
	}
	p.server.mu.Lock()
	p.leave()
	p.server.mu.Unlock()
	if err := wait(); err != nil {
		return err
	}
	return p.take(ctx)
}

// fits keeps the last quarter of the places for shares that have none, so that even a few projects
// that are stuck leave room for the rest.
func (s *Server) fits(in *share) bool {
	places := s.limits.Places
	if in.working > 0 {
		places -= places / 4
	}
	return in.working < s.limits.Share && s.working < places
}

func (p *place) take(ctx context.Context) error {
	s, in := p.server, p.share
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.fits(in):
		s.working, in.working, p.held = s.working+1, in.working+1, true
		return nil
	case p.patient: // there are no more of them than of files
	case len(in.queue) >= shareQueue:
		return s.refuse(ShareFull)
	case s.waiting >= serverQueue && len(in.queue) > 0, s.waiting >= 2*serverQueue:
		return s.refuse(ServerFull)
	}
	s.arrivals++
	me := &waiter{arrival: s.arrivals, turn: make(chan struct{})}
	s.waiting, in.queue = s.waiting+1, append(in.queue, me)

	s.mu.Unlock()
	timer := time.NewTimer(s.limits.Wait)
	defer timer.Stop()
	if p.patient {
		timer.Stop()
	}
	select {
	case <-me.turn:
	case <-timer.C:
	case <-ctx.Done():
	}
	s.mu.Lock()

	at := slices.Index(in.queue, me)
	if p.held = at < 0; p.held {
		return nil
	}
	s.waiting, in.queue = s.waiting-1, slices.Delete(in.queue, at, at+1)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case in.working >= s.limits.Share:
		return s.refuse(ShareFull)
	default:
		return s.refuse(ServerFull)
	}
}

// leave needs the lock. It hands the place on.
func (p *place) leave() {
	if !p.held {
		return
	}
	s := p.server
	s.working, p.share.working, p.held = s.working-1, p.share.working-1, false
	for next := s.next(); next != nil; next = s.next() {
		close(next.queue[0].turn)
		s.waiting, next.queue = s.waiting-1, next.queue[1:]
		s.working, next.working = s.working+1, next.working+1
	}
}

// next returns the share whose turn it is: the one with the least at work, and then the longest wait.
func (s *Server) next() (best *share) {
	if s.waiting == 0 {
		return nil
	}
	for _, in := range s.shares {
		if len(in.queue) > 0 && s.fits(in) &&
			(best == nil || in.working < best.working || in.working == best.working && in.queue[0].arrival < best.queue[0].arrival) {
			best = in
		}
	}
	return best
}

func (p *place) end() {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	p.leave()
	if p.share.users--; p.share.users == 0 {
		delete(p.server.shares, p.share.name)
	}
}

// Identify bounds the look-ups of callers who are not yet known. They belong to no share, so that
// nobody can use up a project's without a role in it.
func Identify[T any](s *Server, find func() (T, error)) (none T, err error) {
	defer s.unknown.Add(-1)
	if s.unknown.Add(1) > 2*serverQueue {
		return none, s.refuse(ServerFull)
	}
	return find()
}

// Cause is why a request was refused.
type Cause int

// The request's share was full, or the server, or there was no room for its file.
const (
	ShareFull Cause = iota
	ServerFull
	FilesFull
	causes
)

func (s *Server) refuse(cause Cause) error {
	s.refused[cause].Add(1)
	switch cause {
	case ShareFull:
		return problem.New(problem.RateLimited, "This project or caller has its full share of the server's work under way. Wait a moment, and try again.")
	case FilesFull:
		return problem.New(problem.Unavailable, "The server is busy with other large files. Wait a moment, and send this one again.")
	default:
		return problem.New(problem.Unavailable, "The server has all the work that it can take. Wait a moment, and try again.")
	}
}

// Refused counts the requests that were refused for a cause.
func (s *Server) Refused(cause Cause) int64 { return s.refused[cause].Load() }

// Load counts the requests that are at work, and those that wait for a place.
func (s *Server) Load() (working, waiting int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.working, s.waiting
}
