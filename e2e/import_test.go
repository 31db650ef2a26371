package e2e

import (
	"bytes"
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

func twoProjects(t *testing.T) (ours, theirs *project) { return parallelProject(t), newProject(t) }

// verifiesOffline runs assent verify on the project's own exports.
func verifiesOffline(t *testing.T, p *project) {
	t.Helper()
	term := newTerminal(t, "audit")
	for _, own := range []parcel{p.parcel(), p.parcel("files=true")} {
		term.write("own.jsonl", string(own.bytes))
		term.run(0, "assent verify own.jsonl --key "+quoted(own.key))
	}
}

func TestImportedEvidenceHasTheLowerGrade(t *testing.T) {
	t.Parallel()
	for _, there := range access.Grades() {
		for _, here := range access.Grades() {
			t.Run(string(there+" by "+here), func(t *testing.T) {
				p, theirs := twoProjects(t)
				c := theirs.built(promising("totals"))
				posted := theirs.verifier(there).upload(c, passing("totals")).ok()
				p.verifier(here).imports(theirs.parcel()).answers(http.StatusCreated)
				c = p.adopt(c)
				got, want := theOnly(t, p.evidenceOn(c)), there.Lower(here)
				wantEqual(t, "the grade", got.Grade, want)
				wantList(t, "the origin", []string{got.Imported.Project, got.Imported.Record}, theirs.key, posted.ID)
				if want == access.Deterministic {
					p.gate(c, production).held(reason.ApprovalRequired)
				} else {
					p.gate(c, production).held(reason.EvidenceGradeLow, reason.ApprovalRequired)
				}
			})
		}
	}
}

func TestImportKeepsAGradeToItsEnvironments(t *testing.T) {
	p, theirs := twoProjects(t)
	c := theirs.built(promising("totals"))
	theirs.verifier(access.Deterministic, staging).upload(c, passing("totals")).ok()
	p.ci.imports(theirs.parcel()).ok()
	p.gate(p.adopt(c), production).held(reason.EvidenceGradeLow, reason.ApprovalRequired)
}

func TestImportingAgainAddsOnlyWhatIsNew(t *testing.T) {
	p, theirs := twoProjects(t)
	c := theirs.tested(promising("totals"))
	theirs.agent.ask(orders, api.NewQuestion{Text: "Which colour?", Consequential: new(false)}).ok()
	first, weak := theirs.parcel(), p.verifier(access.SeparateContext)
	done := weak.imports(first).answers(http.StatusCreated)
	wantList(t, "what came", []int{done.Versions, done.Questions, done.Candidates, done.Evidence}, 1, 1, 1, 1)
	wantEqual(t, "evidence from a more trusted importer", p.ci.imports(first).ok().Evidence, 1)
	p.ship(p.adopt(c))

	before := len(p.ledger())
	p.ci.imports(first).answers(http.StatusOK)
	weak.imports(theirs.parcel()).answers(http.StatusOK)
	wantEqual(t, "the ledger's length", len(p.ledger()), before)

	theirs.agree(orders, promising("totals", "dates"))
	theirs.passed(theirs.submit(orders), "totals", "dates")
	done = p.ci.imports(theirs.parcel()).ok()
	wantList(t, "what a later bundle adds", []int{done.Versions, done.Questions, done.Candidates, done.Evidence}, 1, 0, 1, 1)
	wantItems(t, "what is not accepted", unaccepted(p.agent.contract(orders).ok()), "dates")
	verifiesOffline(t, p)

	p.ci.imports(p.parcel()).refused(problem.Conflict)
	before = len(theirs.ledger())
	theirs.ci.imports(p.parcel()).ok()
	wantEqual(t, "the ledger's length after its records came home", len(theirs.ledger()), before)
}

func TestImportOverwritesNoContract(t *testing.T) {
	p, theirs := twoProjects(t)
	theirs.propose("a-first-one", promising("dates"))
	c := theirs.tested(promising("totals", "isolation"))
	p.agree(orders, promising("totals"))
	before := len(p.ledger())
	wantText(t, "the refusal", p.ci.imports(theirs.parcel()).refused(problem.Conflict).Detail, "already has a contract orders", "orders/isolation")
	wantEqual(t, "the ledger's length", len(p.ledger()), before)

	p.agree(orders, promising("totals", "isolation"))
	wantEqual(t, "the versions that came", p.ci.imports(theirs.parcel()).ok().Versions, 1)
	p.ship(p.arrived(c))
}

func TestImportKeepsFailuresAuthorsAndStandingPromises(t *testing.T) {
	p, theirs := twoProjects(t)
	theirs.ship(theirs.tested(promising("totals")))
	c := theirs.agent.submit(api.NewCandidate{Revision: freshRevision(), Authors: api.Names{p.email("reviewer")}}).ok()
	theirs.reviewer.classify(theirs.ci.upload(c, failing("totals")).ok(), record.TestDefect).ok()
	theirs.passed(c, "totals")
	theirs.gate(c, production).held(reason.ApprovalRequired)

	p.ci.imports(theirs.parcel()).ok()
	c = p.adopt(c)
	p.gate(c, production).held(reason.EvidenceConflict, reason.ApprovalRequired)
	failure := p.evidenceOn(c)[1]
	wantEqual(t, "the failing case", theOnly(t, failure.Failures).Unmatched, false)
	p.reviewer.classify(failure, record.TestDefect).refused(problem.Forbidden) // an author
	p.member("second", access.Reviewer).classify(failure, record.TestDefect).ok()
	p.gate(c, production).held(reason.ApprovalRequired)
	wantText(t, "the evidence's page", p.reviewer.signIn().open(p.path("evidence", failure.ID)).html, "Imported from the project "+theirs.key)
}

func TestImportKeepsTheAgeOfEvidence(t *testing.T) {
	p, theirs := twoProjects(t)
	c := theirs.tested(contractOf(inWords("totals").checked(checkDoc{MaxAge: "1h"})))
	p.ci.imports(p.retold(theirs.parcel(), func(rec record.Record) { rec.Head().At = rec.Head().At.Add(-2 * time.Hour) })).ok()
	p.gate(p.adopt(c), production).held(reason.EvidenceStale, reason.ApprovalRequired)

	third := newProject(t)
	third.ci.imports(p.parcel()).ok()
	third.gate(third.adopt(c), production).held(reason.EvidenceStale, reason.ApprovalRequired)

	p.ci.imports(theirs.parcel()).ok()
	p.gate(p.arrived(c), production).held(reason.ApprovalRequired)
}

func TestALaterImportVoidsACompromisedProducer(t *testing.T) {
	p, theirs := twoProjects(t)
	c := theirs.tested(promising("totals"))
	p.ci.imports(theirs.parcel()).ok()
	p.gate(p.adopt(c), production).held(reason.ApprovalRequired)
	theirs.admin.delete("/tokens/" + theirs.ci.id + "?compromised=true").answers(http.StatusNoContent)
	p.ci.imports(theirs.parcel()).ok()
	p.gate(p.arrived(c), production).held(reason.EvidenceMissing, reason.ApprovalRequired)
}

func TestOnlyWhoMayAttestImportsAnAttestation(t *testing.T) {
	p, theirs := twoProjects(t)
	c := theirs.built(contractOf(inWords("tone")))
	theirs.requester.upload(c, verdictOn("tone", evidence.Satisfies)).ok()
	p.ci.imports(theirs.parcel()).ok()
	p.gate(p.adopt(c), staging).held(reason.EvidenceUnresolved)
	p.member("requester", access.Verifier).imports(theirs.parcel()).ok()
	p.gate(p.arrived(c), production).held(reason.ApprovalRequired)
}

func TestImportLeavesOutTheRetiredAndRefusesWhatWouldHoldNowhere(t *testing.T) {
	p, theirs := twoProjects(t)
	theirs.setPolicy(policyWith() + "  kiosk: {approvals: 0}\n")
	theirs.tested(promising("totals").onlyIn("kiosk"))
	wantText(t, "the refusal", p.ci.imports(theirs.parcel()).refused(problem.Invalid).Detail, "orders/totals", "kiosk")
	theirs.requester.retire(theirs.agent.contract(orders).ok()).ok()
	wantText(t, "the warning", theOnly(t, p.ci.imports(theirs.parcel()).ok().Warnings), "orders is retired")
	p.agent.contract(orders).refused(problem.NotFound)
}

func TestImportBringsFilesIfTheBundleHasThem(t *testing.T) {
	p, theirs := twoProjects(t)
	c, report := theirs.built(promising("totals")), passing("totals")
	theirs.ci.upload(c, report).ok()
	p.ci.imports(theirs.parcel()).ok()
	wantEqual(t, "the file's address", theOnly(t, p.evidenceOn(p.arrived(c))).FileURL, "")
	file := "/evidence/" + theOnly(t, p.evidenceOn(p.arrived(c))).ID + "/file"
	wantText(t, "the refusal", get[json.RawMessage](p.admin, file).refused(problem.NotFound).Detail, "without its file")
	verifiesOffline(t, p)
	p.ci.imports(theirs.parcel("files=true")).ok()
	wantEqual(t, "the file", string(get[json.RawMessage](p.admin, file).body), string(report))
	verifiesOffline(t, p)
}

func TestImportRefusesMalformedRecords(t *testing.T) {
	p, theirs := twoProjects(t)
	theirs.tested(promising("totals"))
	whole, before := theirs.parcel(), len(p.ledger())
	for cause, edit := range map[string]func(record.Record){
		"orders@1 is missing": only(func(v *record.Version) { v.Number = 2 }),
		"orders@7 is missing": only(func(s *record.Submission) { s.Claims[0].Version = 7 }),
		"orders/other":        only(func(r *record.Reading) { r.Results[0].Check = "other" }),
		"orders/gone":         only(func(c *record.Commitment) { c.Clauses[0].ID = "gone" }),
		"evidence none":       only(func(r *record.Reading) { r.Evidence = "none" }),
		"NUL":                 only(func(e *record.Evidence) { e.Name = "a\x00b" }),
		"shard 3 of 2":        only(func(e *record.Evidence) { e.Shard = record.Shard{Index: 3, Of: 2} }),
		"url":                 only(func(s *record.Submission) { s.URL = "not an address" }),
		"have its digest":     editing(func(d *contract.Document) { d.Obligations[0].Statement = "Less." }),
	} {
		wantText(t, "the refusal", p.ci.imports(p.retold(whole, edit)).refused(problem.Invalid).Detail, cause)
	}
	wantEqual(t, "the ledger's length", len(p.ledger()), before)
}

func only[R record.Record](edit func(R)) func(record.Record) {
	return func(rec record.Record) {
		if r, ok := rec.(R); ok {
			edit(r)
		}
	}
}

func TestImportOfABusyProject(t *testing.T) {
	p, theirs := parallelProject(t), newBusyProject(t, shared, 1, 3)
	sent := theirs.parcel("files=true")
	wantText(t, "the refusal", p.ci.imports(sent).refused(problem.Invalid).Detail, "open-0/third")
	theirs.requester.accept(theirs.agent.contract("open-0").ok()).ok()
	sent = theirs.parcel("files=true")
	p.ci.imports(sent).answers(http.StatusCreated)
	p.ci.imports(sent).answers(http.StatusOK)
	reader := p.reviewer.signIn()
	for _, c := range listOf[api.Candidate](p.admin, "/candidates") {
		reader.open(p.path("candidates", c.ID)).answers(http.StatusOK)
		for _, e := range p.evidenceOn(c) {
			reader.open(p.path("evidence", e.ID)).answers(http.StatusOK)
		}
	}
	verifiesOffline(t, p)
}

func TestImportCommand(t *testing.T) {
	p, theirs := twoProjects(t)
	theirs.tested(promising("totals"))
	sent, term := theirs.parcel(), newTerminal(t, "shop")
	term.write("whole.jsonl", "\uFEFF"+string(bytes.ReplaceAll(sent.bytes, []byte("\n"), []byte("\r\n"))))
	term.write("cut.jsonl", string(sent.bytes[:len(sent.bytes)/2]))
	term.write("key.txt", sent.key+"\r\n")
	command := "ASSENT_URL=" + p.server.url + " ASSENT_PROJECT=" + p.key + " ASSENT_TOKEN=" + p.ci.token + " assent import --key "
	otherKey := p.retold(sent, func(record.Record) {}).key

	wantText(t, "a cut bundle", term.run(2, command+quoted(sent.key)+" cut.jsonl"), "cut.jsonl", "cut short")
	wantText(t, "another key", term.run(2, command+quoted(otherKey)+" whole.jsonl"), "does not verify")
	term.run(1, command+quoted(sent.key)+" none.jsonl")
	wantText(t, "the import", term.run(0, command+quoted(sent.key)+" whole.jsonl"), "Imported from "+theirs.key, "Evidence: 1")
	wantText(t, "the repeat", term.run(0, command+"key.txt - <whole.jsonl"), "already has")
}
