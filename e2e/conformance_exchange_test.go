package e2e

import (
	"bytes"
	"slices"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// crossToolExport sends a contract through another tool, and something mandatory does not arrive.
func crossToolExport(s scene) api.Candidate {
	theirs, document := s.server.newProject(s.t), promising("totals", "isolation")
	document.Capabilities = []string{"scoped_session"}
	c := theirs.tested(document)
	if s.fault != "capability" {
		s.setProduction("capabilities: [scoped_session]")
	}
	edit, named := func(record.Record) {}, "the obligation orders/isolation"
	switch s.fault {
	case "dropped-by-a-tool":
		edit = editing(func(d *contract.Document) { d.Obligations = d.Obligations[:1] })
	case "unknown-method":
		edit, named = editing(func(d *contract.Document) { d.Obligations[1].Checks[0].Method = "fuzzing" }), `"fuzzing" of `+named
	case "unknown-field":
		edit = func(rec record.Record) {
			if v, ok := rec.(*record.Version); ok {
				v.Document = bytes.Replace(v.Document, []byte(`"id":"isolation"`), []byte(`"id":"isolation","within":"eu"`), 1)
			}
		}
	case "capability":
		named = `the capability "scoped_session"`
	case "dropped-without-consent":
		document.Obligations = document.Obligations[:1]
		theirs.propose(orders, document)
	}
	sent := s.retold(theirs.parcel(), edit)
	if s.fault == "cut-from-the-file" {
		lines := slices.DeleteFunc(bytes.SplitAfter(sent.bytes, []byte("\n")), func(line []byte) bool { return bytes.Contains(line, []byte(`"kind":"version"`)) })
		sent.bytes, named = bytes.Join(lines, nil), "dropped"
	}
	if s.faulty() {
		before := len(s.ledger())
		wantText(s.t, "the refusal", s.ci.imports(sent).refused(problem.Invalid).Detail, "Nothing was imported", named)
		wantEqual(s.t, "the ledger's length", len(s.ledger()), before)
		return api.Candidate{}
	}
	s.ci.imports(sent).ok()
	c = s.adopt(c)
	s.ship(c)
	return c
}

// foreignAuthority imports a revision that was released elsewhere, on an answer and an acceptance given there.
func foreignAuthority(s scene) api.Candidate {
	theirs := s.server.newProject(s.t)
	theirs.requester.answer(questionBy(theirs, theirs.agent), "yes").ok()
	theirs.requester.accept(theirs.agent.contract(orders).ok()).ok()
	c := theirs.passed(theirs.submit(orders), "totals")
	theirs.ship(c)

	importer := s.ci
	if s.fault == "grade" {
		importer = s.verifier(access.SeparateContext)
	}
	importer.imports(theirs.parcel()).ok()
	c = s.arrived(c)
	wantEqual(s.t, "the releases that came along", len(s.releases(production)), 0)
	wantItems(s.t, "what is not accepted", unaccepted(s.agent.contract(orders).ok()), "totals", contract.TermsID)
	question := theOnly(s.t, listOf[api.Question](s.admin, "/questions"))
	wantEqual(s.t, "the question", question.Status, contract.Open)
	if s.fault == "answer" {
		s.attempt(c, reason.QuestionOpen, reason.ClauseUnaccepted, reason.EvidenceStale)
		return c
	}
	s.requester.answer(question, "yes").ok()
	if s.fault == "acceptance" {
		s.attempt(c, reason.ClauseUnaccepted)
		return c
	}
	s.attempt(s.adopt(c), reason.EvidenceGradeLow)
	return c
}
