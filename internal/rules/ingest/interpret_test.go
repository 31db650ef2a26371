package ingest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	lt "assent/internal/audit/ledgertest"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

func built(t *testing.T, obligations ...string) (*lt.Ledger, lt.Candidate) {
	t.Helper()
	l := lt.New(t)
	l.Agree("orders", obligations...)
	return l, l.Submit("orders")
}

// A row is a file and what it says: each result as "check verdict +passed -failed ~flaky", or the start of the refusal.
type row struct {
	name, file, want string
	options          []lt.Option
}

func with(options ...lt.Option) []lt.Option { return options }

func wantResults(t *testing.T, obligations []string, rows []row) {
	t.Helper()
	l, c := built(t, obligations...)
	for _, row := range rows {
		read, _, err := l.CI.Read(c, row.file, row.options...)
		if err != nil {
			if cause, refused := strings.CutPrefix(row.want, "refused: "); !refused || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s: got %v, want %s", row.name, err, row.want)
			}
			continue
		}
		var results []string
		for _, result := range read.Results {
			results = append(results, describe(result))
		}
		if got := strings.Join(results, "; "); got != row.want {
			t.Errorf("%s: got %q, want %q", row.name, got, row.want)
		}
	}
}

func describe(r record.Result) string {
	text := r.Check + " " + string(r.Verdict)
	for i, names := range [][]string{r.Passed, r.Failed, r.Flaky} {
		for _, name := range names {
			text += " " + "+-~"[i:i+1] + name
		}
	}
	if r.Figure.Unit != "" {
		text += fmt.Sprintf(" %d/%d", r.Figure.Reached, r.Figure.Of())
	}
	if r.Doubt != nil {
		text += fmt.Sprint(" ", r.Doubt.Kind, r.Doubt.Names)
	}
	if r.Silent {
		text += " silent"
	}
	return text
}

func TestWhichChecksATestReportSpeaksTo(t *testing.T) {
	wantResults(t, []string{
		lt.Checked("by-class", "method: test, match: [shop.Cart.*]"), lt.Checked("by-name", "method: test, match: ['adds*']"),
		lt.Checked("any", "method: test"), lt.Checked("whole-only", "method: test, match: [adds]"),
		lt.Checked("mentioned", "method: test, mentions: [FR-1]"), lt.Checked("lint", "method: analysis"), lt.Checked("tone", "method: review"),
	}, []row{
		{"a class and a name", `<testsuite><testcase classname="shop.Cart" name="adds tax"/></testsuite>`,
			"by-class satisfies +shop.Cart.adds tax; by-name satisfies +shop.Cart.adds tax; any satisfies +shop.Cart.adds tax", nil},
		{"an id as a whole word", lt.JUnit("test_fr_1", "test_fr_12"), "any satisfies +test_fr_1 +test_fr_12; mentioned satisfies +test_fr_1", nil},
	})
}

func TestWhatATestReportSays(t *testing.T) {
	wantResults(t, []string{lt.Tested("a"), lt.Tested("b"), lt.Checked("lint", "method: analysis")}, []row{
		{"passes and failures", lt.JUnit("a1", "b1", "FAIL b2", "other"), "a satisfies +a1; b violates +b1 -b2", nil},
		{"a name that also fails", lt.JUnit("a", "FAIL a", "FLAKY a"), "a violates -a", nil},
		{"a retry", lt.JUnit("FLAKY a"), "a satisfies +a ~a", nil},
		{"only a skip", lt.JUnit("SKIP a"), "a unresolved", nil},
		{"a run that broke off", lt.Crashed, "a unresolved; b unresolved", nil},
		{"one for a named check", lt.Crashed, "b unresolved", with(lt.For("orders/b"))},
		{"an exit code that nothing explains", lt.JUnit("a"), "a unresolved +a", with(func(e *record.Evidence) { e.CutShort = true })},
		{"a shard", lt.JUnit("a"), "a satisfies +a; b unresolved silent", with(lt.Shard(1, 2))},
		{"an unknown check", lt.JUnit("a"), `refused: no check "c" governs`, with(lt.For("c"))},
		{"a check of another method", lt.JUnit("a"), "refused: speaks only to test checks", with(lt.For("lint"))},
	})
}

func TestWhatAssentsOwnFormatSays(t *testing.T) {
	passes := func(check string, members ...string) string {
		return lt.Verdict("orders/"+check, evidence.Satisfies, members...)
	}
	cases := func(named ...string) string {
		for i, name := range named {
			name, status, _ := strings.Cut(name, "=")
			named[i] = fmt.Sprintf(`{"name": %q, "status": %q}`, name, status)
		}
		return `"cases": [` + strings.Join(named, ", ") + "]"
	}
	wantResults(t, []string{
		lt.Tested("a"), lt.Checked("tone", "method: review"), lt.Checked("proof", "method: proof, axioms: [choice]"),
		lt.Checked("order", "method: state, path: [pay, ship]"),
		lt.Checked("judge", "method: judgment, fixtures: [{name: rude, expect: violates}]"),
	}, []row{
		{"a pass", passes("a"), "a satisfies +a", nil},
		{"a failure", lt.Verdict("orders/a", evidence.Violates), "a violates -a", nil},
		{"a pass with a failing case", passes("a", cases("x=failed")), "a violates -x", nil},
		{"no verdict", lt.Verdict("orders/a", evidence.Unresolved, cases("x=passed")), "a unresolved +x", nil},
		{"a listed axiom", passes("proof", `"axioms": ["choice"]`), "proof satisfies +proof", nil},
		{"an unlisted axiom", passes("proof", `"axioms": ["sorry"]`), "proof unresolved axiom_unlisted[sorry]", nil},
		{"every step", passes("order", cases("pay=passed", "ship=passed")), "order satisfies +order +pay +ship", nil},
		{"steps out of order", passes("order", cases("ship=passed", "pay=passed")), "order unresolved step_missed[ship]", nil},
		{"a failing step", passes("order", cases("pay=passed", "ship=failed")), "order violates -ship", nil},
		{"a fixture judged rightly", passes("judge", cases("rude=failed", "x=passed")), "judge satisfies +x", nil},
		{"a fixture judged wrongly", passes("judge", cases("rude=passed", "x=passed")), "judge unresolved fixture_wrong[rude]", nil},
		{"a fixture left out", passes("judge", cases("x=passed")), "judge unresolved fixture_absent[rude]", nil},
		{"an unknown check", passes("c"), `refused: no check "orders/c" governs`, nil},
		{"an unknown premise", passes("proof", `"premises": ["c"]`), `refused: has no check "c"`, nil},
		{"another check than is named", passes("a"), "refused: results for other checks", with(lt.For("proof"))},
		{"a control of a review", lt.Verdict("orders/tone", evidence.Violates), "refused: a control is a run of tests", with(lt.AsControl)},
	})
}

func TestWhatAScanSays(t *testing.T) {
	scan := func(tool string, findings ...string) string {
		return fmt.Sprintf(`{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": %q}}, "results": [%s]}]}`, tool, strings.Join(findings, ","))
	}
	at := func(level, uri string) string {
		return fmt.Sprintf(`{"level": %q, "locations": [{"physicalLocation": {"artifactLocation": {"uri": %q}}}]}`, level, uri)
	}
	const passes, fails = "scan satisfies +Semgrep", "scan violates -Semgrep"
	rooted := with(func(e *record.Evidence) { e.Roots = []string{"/src"} })
	wantResults(t, []string{lt.Checked("scan", "method: analysis, tool: 'semgrep*', level: warning, paths: [api/**]")}, []row{
		{"no finding", scan("Semgrep"), passes, nil},
		{"another tool", scan("Trivy", at("error", "api/a.go")), "", nil},
		{"another tool's shard", scan("Trivy"), "", with(lt.Shard(1, 2))},
		{"below the level", scan("Semgrep", at("note", "api/a.go")), passes, nil},
		{"at the level", scan("Semgrep", at("warning", "api/a.go")), fails, nil},
		{"in no file", scan("Semgrep", `{"level": "warning"}`), fails, nil},
		{"outside the paths", scan("Semgrep", at("error", "file:///src/docs/api/a.go")), passes, rooted},
		{"perhaps inside, with no root", scan("Semgrep", at("error", "file:///src/docs/api/a.go")), fails, nil},
		{"no list of results", `{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "Semgrep"}}}]}`, "scan unresolved", nil},
	})
}

func TestWhatCoverageAndMutationReportsSay(t *testing.T) {
	lcov := func(name, marks string) string {
		text := "SF:" + name + "\n"
		for i, mark := range marks {
			text += fmt.Sprintf("DA:%d,%d\n", i+1, strings.Count(string(mark), "+"))
		}
		return text + "end_of_record\n"
	}
	mutants := func(statuses ...string) string {
		return `{"files": {"src/a.js": {"mutants": [{"status": "` + strings.Join(statuses, `"}, {"status": "`) + `"}]}}}`
	}
	wantResults(t, []string{
		lt.Checked("reach", "method: coverage, minimum: 75, paths: [src/**]"), lt.Checked("bite", "method: mutation, minimum: 75, paths: [src/**]"),
	}, []row{
		{"at the minimum", lcov("src/a.js", "+++-"), "reach satisfies 3/4", nil},
		{"below it, which another report may make up", lcov("src/a.js", "++--"), "reach unresolved 2/4", nil},
		{"one file twice", lcov("src/a.js", "++--") + lcov("src/a.js", "--+-"), "reach satisfies 3/4", nil},
		{"outside the paths", lcov("vendor/a.js", "++++"), "reach unresolved 0/0", nil},
		{"enough caught", mutants("Killed", "Killed", "Timeout", "Survived"), "bite satisfies +bite 3/4", nil},
		{"too few caught", mutants("Killed", "Survived", "NoCoverage", "Ignored"), "bite violates -bite 1/3", nil},
		{"pending, and could be enough", mutants("Killed", "Pending"), "bite unresolved 1/1", nil},
		{"pending, and could not", mutants("Survived", "Pending"), "bite violates -bite 0/1", nil},
		{"none that counts", mutants("CompileError"), "bite unresolved 0/0", nil},
	})
}

func TestWhatAnAttestationSays(t *testing.T) {
	statement := func(revision, predicateType, predicate string) string {
		return fmt.Sprintf(`{"_type": "https://in-toto.io/Statement/v1", "subject": [{"digest": {"gitCommit": %q}}], "predicateType": %q, "predicate": %s}`,
			revision, predicateType, predicate)
	}
	builtBy := func(revision, builder string) string {
		return statement(revision, "https://slsa.dev/provenance/v1", `{"runDetails": {"builder": {"id": "`+builder+`"}}}`)
	}
	wantResults(t, []string{lt.Checked("built", "method: provenance"), lt.Checked("listed", "method: provenance, predicate_type: '*spdx*'")}, []row{
		{"provenance", builtBy("rev1", "ci@2"), "built satisfies +built", nil},
		{"an SBOM", statement("rev1", "https://spdx.dev/Document", `{}`), "listed satisfies +listed", nil},
	})
	wantResults(t, []string{
		lt.Checked("ours", "method: provenance, builder: 'ci@*'"), lt.Checked("all", "method: test"),
		lt.Checked("verified", "method: provenance, predicate_type: 'https://slsa.dev/verification_summary/v1'"),
	}, []row{
		{"our builder", builtBy("rev1", "ci@2"), "ours satisfies +ours", nil},
		{"another builder", builtBy("rev1", "laptop"), "", nil},
		{"another revision", builtBy("rev2", "ci@2"), "refused: does not name the revision rev1", nil},
		{"a failed verification", statement("rev1", "https://slsa.dev/verification_summary/v1", `{"verificationResult": "FAILED"}`), "verified violates -verified", nil},
		{"tests without names", statement("rev1", "https://in-toto.io/attestation/test-result/v0.1", `{"result": "FAILED"}`), "all violates -all", nil},
	})
}

func TestWhichStateChecksACertificateIsAbout(t *testing.T) {
	certificate := func(workflow, relation, step string) string {
		return fmt.Sprintf(`{"workflowId": %q, "stateRelation": %q, "steps": [{"seq": 1, "toolId": %q}]}`, workflow, relation, step)
	}
	const good, bad = "matches_expectations", "does_not_match"
	wantResults(t, []string{lt.Checked("order", "method: state")}, []row{{"the only one", certificate("w", good, "x"), "order satisfies +w", nil}})
	wantResults(t, []string{lt.Checked("order", "method: state"), lt.Checked("refund", "method: state"), lt.Checked("ship", "method: state, path: [pack]")}, []row{
		{"named after its workflow", certificate("order", good, "x"), "order satisfies +order", nil},
		{"named by the upload", certificate("w", good, "x"), "refund satisfies +w", with(lt.For("refund"))},
		{"known by its steps", certificate("w", good, "pack"), "ship satisfies +w", nil},
		{"a pass that could be any's", certificate("w", good, "x"), "", nil},
		{"a failure that could be any's", certificate("w", bad, "x"), "order violates -w; refund violates -w; ship violates -w", nil},
	})
}

func TestWhenARepeatIsNewEvidence(t *testing.T) {
	failing := lt.JUnit("FAIL totals")
	for name, row := range map[string]struct {
		then  func(*lt.Ledger, *lt.Actor, *record.Evidence)
		isNew bool
	}{
		"while it applies": {func(l *lt.Ledger, _ *lt.Actor, _ *record.Evidence) { l.Wait(59 * time.Minute) }, false},
		"once expired":     {func(l *lt.Ledger, _ *lt.Actor, _ *record.Evidence) { l.Wait(time.Hour) }, true},
		"once set aside":   {func(l *lt.Ledger, _ *lt.Actor, e *record.Evidence) { l.Reviewer.Classify(e, record.EnvironmentDrift) }, true},
		"at a higher grade": {func(l *lt.Ledger, _ *lt.Actor, _ *record.Evidence) {
			l.Person("tester", record.Grant{Role: access.Verifier, Grade: access.Deterministic})
		}, true},
		"under a new grant, once the old is compromised": {func(l *lt.Ledger, by *lt.Actor, _ *record.Evidence) {
			by.Compromise()
			l.Person("tester", record.Grant{Role: access.Verifier, Grade: access.SeparateContext})
		}, true},
	} {
		l, c := built(t, lt.Tested("totals", "max_age: 1h"))
		by := l.Person("tester", record.Grant{Role: access.Verifier, Grade: access.SeparateContext})
		first := by.Upload(c, failing)
		row.then(l, by, first)
		if isNew := by.Upload(c, failing, lt.Repeating(first)) != first; isNew != row.isNew {
			t.Errorf("%s: new evidence is %t", name, isNew)
		}
	}
}

func TestARepeatAddsResultsOnlyForNewChecks(t *testing.T) {
	l, c := built(t, lt.Tested("totals"))
	report := lt.JUnit("totals", "FAIL sorting")
	first := l.CI.Upload(c, report)
	l.Agree("orders", lt.Tested("totals"), lt.Tested("sorting"))
	c.Claim("orders").Want("staging", "held evidence_missing failures_unmatched")
	l.CI.Upload(c, report, lt.Repeating(first))
	c.Want("staging", "rejected evidence_violated")
	if results := c.Records().ResultsOf(first); len(results) != 2 {
		t.Errorf("its results are %+v", results)
	}
}

func TestAChangeInAMaterialFieldRaisesAnImpact(t *testing.T) {
	observing := func(verdict evidence.Verdict, fields string) string {
		return lt.Verdict("orders/stock", verdict, `"observed": {`+fields+`}`)
	}
	for name, row := range map[string]struct{ file, impact string }{
		"another field":   {observing(evidence.Satisfies, `"region": "eu", "seen": 2`), ""},
		"another value":   {observing(evidence.Satisfies, `"region": "us"`), `region was "eu", and is now "us"`},
		"no value":        {observing(evidence.Satisfies, `"seen": 2`), `region was "eu", and is now not given`},
		"a failing check": {observing(evidence.Violates, `"region": "us"`), ""},
	} {
		l, c := built(t, lt.Checked("stock", "method: state, material: [region]"))
		l.CI.Upload(c, observing(evidence.Satisfies, `"region": "eu", "seen": 1`))
		l.CI.Upload(c, row.file)
		got := ""
		for _, impact := range c.Records().Impacts {
			got += strings.TrimSuffix(strings.TrimPrefix(impact.Reason, "What the check stock observes has changed: "), ".")
		}
		if got != row.impact {
			t.Errorf("%s: got %q, want %q", name, got, row.impact)
		}
	}
}
