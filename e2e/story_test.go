package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// story is a checkout of testdata/story/portal.txtar, worked on step by step.
type story struct {
	pipeline
	files *txtar.Archive
}

// write puts one step's files in the checkout.
func (s story) write(step string) {
	for _, file := range s.files.Files {
		if name, ok := strings.CutPrefix(file.Name, step+"/"); ok {
			noError(s.t, os.MkdirAll(filepath.Join(s.term.dir, filepath.Dir(name)), 0o750))
			s.term.write(name, string(file.Data))
		}
	}
}

func (s story) run(exitCode int, line string) string {
	s.t.Helper()
	return s.term.run(exitCode, s.env+line)
}

func (s story) commit(subject string) api.Candidate {
	s.t.Helper()
	s.run(0, "git add --all && git commit --quiet --message "+quoted(subject))
	return printed[api.Candidate](s, "assent submit")
}

// test runs the checkout's tests, and posts what they found.
func (s story) test(exitCode int, flags string) {
	s.t.Helper()
	s.run(exitCode, "go test -json -vet=off -count=1 ./... > report.json")
	s.run(0, "assent evidence add report.json "+flags)
}

// ask runs the gate for production, and returns the transition that it asked for.
func (s story) ask(exitCode int) transitionReply {
	s.t.Helper()
	s.run(exitCode, "assent gate --environment production")
	return s.reload(api.Transition{TransitionSummary: listOf[api.TransitionSummary](s.admin, "/transitions")[0]})
}

func printed[T any](s story, command string) (reply T) {
	s.t.Helper()
	noError(s.t, json.Unmarshal([]byte(s.run(0, command+" --json 2>/dev/null")), &reply))
	return reply
}

func TestOneChangeFromDiscoveryToAdmission(t *testing.T) {
	files, err := txtar.ParseFile("testdata/story/portal.txtar")
	noError(t, err)
	s := story{newGoCheckout(t), files}
	s.setProduction("negative_controls: true", "require_report: true")
	s.run(0, "git add --all && git commit --quiet --message Begin")

	t.Log("The first revision reads one page, and is released.")
	s.write("first")
	s.commit("Fetch the first page")
	s.requester.accept(s.admin.contract("reports").ok()).ok()
	s.requester.accept(s.admin.contract("manual").ok()).ok()
	s.test(0, "")
	s.write("broken")
	s.test(1, "--control")
	s.run(0, "git checkout --quiet -- portal")
	s.reviewer.approve(s.ask(3).held(reason.ApprovalRequired)).admitted()

	t.Log("Pagination passes the tests that there are, but an impact is raised on its report.")
	s.write("paged")
	second := s.commit("Read further pages")
	report := printed[api.Report](s, "assent report --environment production")
	s.gate(second, production).held(reason.EvidenceMissing, reason.ApprovalRequired)
	s.test(0, "")
	raise := "assent impact reports/own-account --report " + report.ID + " --basis dependency --reason 'Fetch now reads later pages.'"
	impact := printed[api.Impact](s, raise)
	wantText(t, "a repeat", s.run(0, raise), "Already had this impact")
	held := s.ask(3).held(reason.ImpactUnresolved, reason.ApprovalRequired)

	t.Log("Its assessment asks for more, and a test of the second page finds another account's record.")
	s.reviewer.assess(impact, record.Retest).ok()
	s.reload(held).held(reason.EvidenceStale, reason.ApprovalRequired)
	s.write("probe")
	s.run(0, "echo pages_test.go >> .git/info/exclude") // a test from outside the commit, and no uncommitted work
	s.test(1, "")
	rejected := s.ask(2).hasStatus(record.Rejected)
	wantText(t, "the failure", reasonWith(t, rejected.Reasons, reason.EvidenceViolated).Message, "TestAccountOnALaterPage")

	t.Log("A late pass of the second revision approves neither it nor its repair.")
	s.write("mended")
	s.run(0, "git add --force portal/pages_test.go")
	third := s.commit("Check the account on every page")
	s.run(0, "git checkout --quiet "+second.Revision)
	s.test(0, "")
	s.ask(2).hasStatus(record.Rejected)
	s.run(0, "git checkout --quiet "+third.Revision)
	held = s.ask(3).held(reason.EvidenceMissing, reason.ApprovalRequired)

	t.Log("The repair passes, and the faulty revision's code is the control of its new test.")
	s.test(0, "")
	s.run(0, "git checkout --quiet "+second.Revision+" -- portal/fetch.go")
	s.test(1, "--control --check reports/account")
	s.run(0, "git checkout --quiet HEAD -- portal")
	control := s.admin.checkState(third, production, "account").Control
	wantTrue(t, "its own control caught the fault", control.Caught && control.Revision == "")
	wantEqual(t, "what failed in it", theOnly(t, get[api.Evidence](s.admin, "/evidence/"+control.Evidence).ok().Failures).Name, "example.test/cart/portal.TestAccountOnALaterPage")
	s.reviewer.approve(s.reload(held).held(reason.ApprovalRequired)).admitted()

	t.Log("A wording fix ships on the repair's evidence, with no test and no click.")
	s.write("reworded")
	fourth := s.commit("Mend a typo")
	s.run(0, "assent submit --contract manual")
	wantText(t, "the plan", s.run(0, "assent plan --environment production"), "Nothing needs running")
	shipped := s.ask(0).admitted()
	wantTrue(t, "it is live, with no evidence or review of its own", s.isLive(fourth) && len(shipped.Evidence)+len(shipped.Reviews) == 0)
	for _, check := range []string{"account", "newest"} {
		reused := s.admin.checkState(fourth, production, check).Reused
		wantTrue(t, check+" is reused from the repair", reused != nil && reused.Revision == third.Revision)
	}
	wantTrue(t, "the second revision was never released", !slices.ContainsFunc(s.releases(production), func(r api.Release) bool { return r.Candidate == second.ID }))
}
