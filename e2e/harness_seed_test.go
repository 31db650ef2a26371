package e2e

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/store/ledger"
)

// seededCases are the checks of the standing contract, so each upload has as many results.
var seededCases = []string{"totals", "dates", "taxes", "refunds", "paging", "sorting", "search", "export", "privacy", "speed"}

// storeSize is a history of so many features, each built in so many candidates, at least ten.
type storeSize struct{ features, candidatesEach int }

// seededProject has a few things open.
type seededProject struct {
	*project
	candidate api.Candidate  // lacks only an approval
	held      api.Transition // its release
}

// seedStore plays one feature's history through the API, and multiplies it. The quiet project's
// records are all older. The server must run no jobs.
func seedStore(t testing.TB, s *server, databaseURL string, size storeSize) (busy, quiet seededProject) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	noError(t, err)
	defer func() { noError(t, conn.Close(context.Background())) }()
	quiet, p := s.establishedProject(t).leaveOpen(), s.establishedProject(t)

	var originals []api.Candidate
	feature := recordStretch(t, conn, func() { originals = p.buildFeature(size.candidatesEach) })
	copies := size.features - 1
	feature.multiply(t, conn, copies)
	execute(t, conn, "ANALYZE")
	for done := false; !done; {
		noError(t, pgx.BeginFunc(t.Context(), conn, func(tx pgx.Tx) (err error) {
			_, done, err = ledger.Sequence(t.Context(), db.New(tx), p.key)
			return err
		}))
	}
	execute(t, conn, "VACUUM")
	execute(t, conn, "ANALYZE pending_entries, leaves; CHECKPOINT")

	for _, original := range originals {
		copied := api.Candidate{ID: feature.nameIn(original.ID, copies/2, copies)}
		wantEqual(t, "the gate on a copy of "+original.Subject, p.gateInBrief(copied), p.gateInBrief(original))
	}
	return p.leaveOpen(), quiet
}

// establishedProject has a standing contract, which is live in both environments.
func (s *server) establishedProject(t testing.TB) *project {
	t.Helper()
	p, standing := s.newProject(t), promising(seededCases...).withEffects(ordinaryEffects())
	standing.Obligations[0] = onItsFolder(seededCases[0], checkDoc{})
	first := p.tested(standing)
	p.ci.request(first, staging).admitted()
	p.ci.deploy(p.ship(first).Release, api.Succeeded).ok()
	return p
}

func (p *project) gateInBrief(c api.Candidate) string {
	p.t.Helper()
	e := p.gate(c, production).ok()
	return fmt.Sprint(e.Outcome, openCodes(e.Reasons), pluck(e.Checks, func(check gate.CheckState) string { return check.Check + " " + string(check.Status) }))
}

// commit submits a revision, and has CI upload a file of its own on which all pass but some failures.
func (p *project) commit(subject, claim string, failures ...string) (api.Candidate, api.Evidence) {
	p.t.Helper()
	c := p.agent.submit(api.NewCandidate{Revision: freshRevision(), Contracts: []string{claim}, Subject: subject, Authors: api.Names{p.email("author")}}).ok()
	cases := pluck(seededCases, func(name string) string {
		if slices.Contains(failures, name) {
			return failedCase(name)
		}
		return passedCase(name)
	})
	return c, p.ci.upload(c, append(junitReport(cases...), "<!-- "+c.Revision+" -->"...)).ok()
}

// buildFeature takes a contract from its proposal to its retirement, with all that happens meanwhile.
// It returns some of its candidates, on which the gate differs.
func (p *project) buildFeature(candidates int) []api.Candidate {
	key := "feature-" + freshRevision()[:12]
	p.propose(key, promising("totals"))
	question := p.agent.ask(key, yesOrNo("totals")).ok()
	p.requester.unsure(question, "Which totals?").ok()
	p.requester.answer(question, "yes").ok()
	p.requester.accept(p.agent.contract(key).ok()).ok()

	for i := range candidates - 6 {
		c, _ := p.commit("Work on the list", []string{orders, key}[i%2])
		switch i % 10 {
		case 0:
			p.ci.deploy(p.ci.request(c, staging).admitted().Release, api.Succeeded).ok()
		case 1, 6:
			p.having(c, "totals="+c.Revision)
		}
	}
	broken, _ := p.commit("Round the totals", orders, "dates")
	p.ci.request(broken, production).hasStatus(record.Rejected)
	flaky, failure := p.commit("Speed up the search", orders, "speed")
	p.reviewer.classify(failure, record.TestDefect).ok()
	traced, _ := p.commit("Read a second page", orders)
	p.reviewer.assess(p.ci.raise(traced, traceOn("paging")).ok(), record.Retain).ok()

	hurried := p.ci.request(p.passed(p.submit(orders), seededCases[:9]...), production).hasStatus(record.Held)
	p.ci.withdrawRelease(p.reviewer.waive(hurried, reason.EvidenceMissing).admitted().Release).ok()
	for _, residual := range listOf[api.Residual](p.admin, "/residuals?status=open") {
		p.reviewer.closeResidual(residual).ok()
	}
	finished, _ := p.commit("Finish the feature", key)
	p.ci.deploy(p.ship(finished).Release, api.Succeeded).ok()
	p.requester.retire(p.agent.contract(key).ok()).ok()
	last, _ := p.commit("Remove the feature", orders)
	release := p.ship(last).Release
	p.ci.deploy(release, api.Succeeded).ok()

	run := p.agent.startRun(api.NewRun{Release: release, Purpose: "Tidy the list"}).ok()
	p.agent.askEffect(run, readList).is(record.EffectAllowed)
	p.agent.observeEffect(p.agent.sendEffect(run, api.NewEffect{EffectSpec: writeList}), record.SeenConfirmed, "rows-2").ok()
	migration := p.agent.askEffect(run, migrateDB).is(record.EffectHeld)
	p.reviewer.reject(get[api.Transition](p.reviewer, "/transitions/"+migration.Transition).ok()).ok()
	p.await(run)
	p.requester.moveRun(run, "respond").ok()
	p.agent.moveRun(run, "cancel").ok()
	return []api.Candidate{broken, flaky, traced, finished}
}

func (p *project) await(run api.Run) {
	post[api.Run](p.agent, "/runs/"+run.ID+"/await", api.AwaitPerson{Person: p.email("requester"), Comment: "Sign in again."}).ok()
}

// leaveOpen leaves one of each thing that can wait for someone, and three held releases.
func (p *project) leaveOpen() seededProject {
	waived := p.reviewer.waive(p.ci.request(p.passed(p.submit(orders), seededCases[:9]...), production).ok(), reason.EvidenceMissing).admitted()
	p.propose("wishes", promising("totals"))
	p.requester.unsure(p.agent.ask("wishes", yesOrNo("totals")).ok(), "Which totals?").ok()
	p.agree("reminders", promising("dates"))

	run := p.agent.startRun(api.NewRun{Release: waived.Release}).ok()
	p.agent.askEffect(run, migrateDB).is(record.EffectHeld)
	p.agent.observeEffect(p.agent.sendEffect(run, api.NewEffect{EffectSpec: writeList}), record.SeenUncertain, "").is(record.EffectInDoubt)
	p.await(p.agent.startRun(api.NewRun{Release: waived.Release}).ok())

	p.ci.request(p.having(p.passed(p.submit(orders), seededCases[2:]...), "totals=new"), production).hasStatus(record.Held)
	traced, _ := p.commit("Read a third page", orders)
	p.ci.raise(traced, traceOn("paging")).ok()
	p.ci.request(traced, production).hasStatus(record.Held)
	ready, _ := p.commit("Show the refunds", orders)
	return seededProject{project: p, candidate: ready, held: p.ci.request(ready, production).held(reason.ApprovalRequired)}
}

// hotRequest is something that people or pipelines ask all day.
type hotRequest struct {
	name string
	make func()
}

// hotRequests returns those that must not slow down as the store grows.
func (p seededProject) hotRequests() []hotRequest {
	reviewer := p.reviewer.signIn()
	page := func(path string) func() { return func() { reviewer.open(path).answers(200) } }
	return []hotRequest{
		{"dry-run", func() { p.ci.gate(p.candidate, production).held(reason.ApprovalRequired) }},
		{"ask", func() { p.ci.request(p.candidate, production).held(reason.ApprovalRequired) }},
		{"inbox", page("/inbox")},
		{"held-page", page(p.path("transitions", p.held.ID))},
		{"overview", page(p.path())},
	}
}
