package e2e

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/base/problem"
)

// projectShare is the default of --project-share.
const projectShare = 8

// submitting starts some submissions at once, and returns where their replies arrive.
func submitting(c *caller, count int) <-chan reply[api.Candidate] {
	replies := make(chan reply[api.Candidate], count)
	for range count {
		go func() { replies <- c.submit(api.NewCandidate{Revision: freshRevision()}) }()
	}
	return replies
}

// startSending sends all of a request but its last byte, once the server has asked for the body. It
// returns how to send that, and learn the status.
func (c *caller) startSending(path string, body []byte) (finish func() int) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.server.url, "http://"))
	noError(c.t, err)
	c.t.Cleanup(func() { noError(c.t, conn.Close()) })
	replies := bufio.NewReader(conn)
	status := func() int {
		response, err := http.ReadResponse(replies, nil)
		noError(c.t, err)
		noError(c.t, response.Body.Close())
		return response.StatusCode
	}
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n",
		api.Prefix+c.prefix+path, conn.RemoteAddr(), c.token, len(body))
	noError(c.t, err)
	wantEqual(c.t, "the first reply to "+path, status(), http.StatusContinue)
	_, err = conn.Write(body[:len(body)-1])
	noError(c.t, err)
	return func() int {
		_, err := conn.Write(body[len(body)-1:])
		noError(c.t, err)
		return status()
	}
}

func TestPastItsCapacityAServerRefusesAndStaysFair(t *testing.T) {
	t.Parallel()
	s := startServer(t, "--queue-time", "1s", "--no-jobs")

	t.Run("a stuck project is refused, and another answers", func(t *testing.T) {
		const flood = 60
		stuck, other := s.newProject(t), s.newProject(t)
		c, browser := other.tested(promising("totals")), stuck.reviewer.signIn()
		lock := holdProject(stuck, s.databaseURL())
		replies := submitting(stuck.agent, flood)
		eventually(t, "its share waits for the lock", func() bool { return len(lock.waiting()) == projectShare })

		other.ci.request(c, staging).admitted()
		wantTrue(t, "the server is ready", s.ready())
		page := browser.open(stuck.path()).answers(http.StatusTooManyRequests)
		wantText(t, "the page", page.text(), "full share")
		for range flood - projectShare {
			refused := <-replies
			refused.refused(problem.RateLimited)
			wantEqual(t, "Retry-After", refused.header.Get("Retry-After"), "1")
		}
		wantEqual(t, "the connections that it holds", len(lock.waiting()), projectShare)
		lock.remove()
		for range projectShare {
			(<-replies).ok()
		}
		wantEqual(t, "the candidates that were stored", len(listOf[api.Candidate](stuck.agent, "/candidates")), projectShare)
	})

	t.Run("outsiders take none of a project's share", func(t *testing.T) {
		p, other := s.newProject(t), s.newProject(t)
		defer holdProject(p, s.databaseURL()).remove() // an outsider who got in would stay
		for outsider, code := range map[*caller]problem.Code{
			p.anonymous(): problem.Unauthenticated, p.person("stranger"): problem.NotFound, other.agent.in(p): problem.NotFound,
		} {
			replies := submitting(outsider, projectShare)
			for range projectShare {
				(<-replies).refused(code)
			}
		}
		listOf[api.Candidate](p.agent, "/candidates")
	})

	t.Run("downloads keep to their project's share", func(t *testing.T) {
		p, other := s.newProject(t), s.newProject(t)
		c := other.tested(promising("totals"))
		upload := p.ci.upload(p.built(promising("totals")), inChunks(passing("totals"))).ok()
		lock := newObstacle(t, s.databaseURL())
		_, err := lock.Exec(t.Context(), "LOCK TABLE evidence_chunks")
		noError(t, err)
		ends := make(chan error, 3*projectShare)
		for range cap(ends) {
			go func() { ends <- p.ci.loadCall(http.MethodGet, "/export?files=true", nil).send() }()
		}
		for range cap(ends) - projectShare {
			wantText(t, "an export past the share", fmt.Sprint(<-ends), "answers 429")
		}
		wantEqual(t, "the connections that wait for the file of "+upload.ID, len(lock.waiting()), projectShare)
		other.ci.gate(c, staging).admitted()
		lock.remove()
		for range projectShare {
			noError(t, <-ends)
		}
	})

	t.Run("slow clients hold no place", func(t *testing.T) {
		p := s.newProject(t)
		c := p.tested(promising("totals"))
		var finishes []func() int
		for i := range projectShare {
			finishes = append(finishes,
				p.ci.startSending("/candidates/"+c.ID+"/evidence", passing("totals", fmt.Sprint("small", i))),
				p.ci.startSending("/candidates/"+c.ID+"/evidence", append(passing("totals", fmt.Sprint("large", i)), strings.Repeat("\n", 300<<10)...)),
				p.ci.startSending("/candidates/"+c.ID+"/reports", mustJSON(changesSince(anyBaseline, fmt.Sprint("file", i)))))
		}
		p.ci.gate(c, staging).admitted()
		for _, finish := range finishes {
			wantEqual(t, "the status of a slow request", finish(), http.StatusCreated)
		}
	})
}

func TestAServerWithNoPlaceLeftAnswers503(t *testing.T) {
	t.Parallel()
	url := startDatabase(t).URL()
	s := startServer(t, "--database-url", url+"&pool_max_conns=3", "--queue-time", "1s", "--no-jobs")
	stuck, other := s.newProject(t), s.newProject(t)
	lock := holdProject(stuck, url)
	replies := submitting(stuck.agent, 1)
	eventually(t, "the one place is taken", func() bool { return len(lock.waiting()) == 1 })

	refused := other.agent.readProject()
	refused.refused(problem.Unavailable)
	wantEqual(t, "Retry-After", refused.header.Get("Retry-After") != "", true)
	wantTrue(t, "the server is ready", s.ready())
	lock.remove()
	(<-replies).ok()
	other.agent.readProject().ok()
}
