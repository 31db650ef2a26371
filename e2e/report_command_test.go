package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/scope"
)

const dependentContract = `title: Orders
obligations:
  - {id: totals, statement: Totals add up., checks: [{id: totals, method: test, depends_on: ["src/**"]}]}
`

// reportingCheckout is a checkout whose commands act as CI. Its second commit has an accepted contract.
type reportingCheckout struct {
	*terminal
	p *project
}

func newReportingCheckout(t *testing.T) reportingCheckout {
	t.Helper()
	c := reportingCheckout{newCheckout(t, "shop", "author@example.test"), parallelProject(t)}
	c.p.setProduction("approvals: 0")
	c.run(0, "mkdir -p .assent/contracts src docs && echo junit.xml > .git/info/exclude")
	c.write(".assent/contracts/orders.yaml", dependentContract)
	c.write("junit.xml", string(passing("totals")))
	c.p.requester.accept(c.p.agent.proposeText(orders, 0, dependentContract).ok()).ok()
	c.commit("echo 1 > src/a.go && echo 1 > docs/a.md")
	return c
}

func (c reportingCheckout) commit(work string) string {
	c.t.Helper()
	return strings.TrimSpace(c.run(0, work+" && git add --all && git commit --quiet --message Work && git rev-parse HEAD"))
}

func (c reportingCheckout) as(who *caller, want int, line string) string {
	c.t.Helper()
	return c.run(want, fmt.Sprintf("export ASSENT_URL=%s ASSENT_PROJECT=%s ASSENT_TOKEN=%s; %s", c.p.server.url, c.p.key, who.token, line))
}

func (c reportingCheckout) ci(want int, line string) string {
	c.t.Helper()
	return c.as(c.p.ci, want, line)
}

// report runs a command line that ends in "assent report" and its flags.
func (c reportingCheckout) report(line string) (report api.Report) {
	c.t.Helper()
	noError(c.t, json.Unmarshal([]byte(c.ci(0, line+" --json 2>/dev/null")), &report))
	return report
}

func (c reportingCheckout) release() string {
	c.t.Helper()
	c.ci(0, "assent test -- touch junit.xml && assent gate --environment production")
	return c.p.releases(production)[0].Revision
}

func (c reportingCheckout) reportsOn(revision string) []api.Report {
	c.t.Helper()
	candidate := theOnly(c.t, listOf[api.Candidate](c.p.admin, "/candidates?revision="+revision))
	return listOf[api.Report](c.p.admin, "/candidates/"+candidate.ID+"/reports")
}

func changedIn(report api.Report) []string {
	return pluck(report.Changed, func(change scope.Change) string { return string(change.Kind) + " " + change.Path })
}

func TestAReportIsAgainstTheReleaseTheBaseOrTheParent(t *testing.T) {
	c := newReportingCheckout(t)
	root := c.report("assent report --revision HEAD~")
	wantEqual(t, "a first commit's baseline", root.Baseline, strings.Repeat("0", 40))
	wantEqual(t, "the baseline before any release", c.report("assent report --environment production").Baseline, root.Revision)
	live := c.release()
	wantText(t, "a report on what is live", c.ci(0, "assent report --environment production"), "Nothing to report")
	wantText(t, "the gate, asked again", c.ci(0, "assent gate --environment production"), "warning: No report", "itself the last release")
	first := theOnly(t, c.reportsOn(live))

	parent := c.commit("echo 2 > docs/a.md")
	c.commit("git mv docs/a.md docs/b.md")
	c.p.ci.withdrawRelease(c.p.releases(production)[0].ID).ok()
	against := c.report("echo dirty > src/a.go; cd docs; assent report --environment production --base HEAD~")
	wantEqual(t, "the baseline in production", against.Baseline, live)
	wantList(t, "the paths", changedIn(against), "deleted docs/a.md", "added docs/b.md")
	wantTrue(t, "it counts", against.In(production).Counts)
	wantEqual(t, "the inputs of the untouched check", against.Inputs, first.Inputs)
	wantEqual(t, "the baseline where nothing was released", c.report("assent report --environment staging --base HEAD~3").Baseline, root.Revision)
	wantEqual(t, "the baseline with no flags", c.report("assent report").Baseline, parent)
	wantText(t, "the output", c.ci(0, "assent report"), "the parent commit: 1 added, 0 modified, 1 deleted.", "It counts in staging", "It does not count in production")

	c.commit("echo 2 > src/a.go")
	touched := c.report("assent report").Inputs["orders/totals"]
	wantTrue(t, "a change to the check's files changes its digest", touched != "" && touched != first.Inputs["orders/totals"])
}

func TestAReportHasEveryNameAndSaysWhatIsUnresolved(t *testing.T) {
	c := newReportingCheckout(t)
	c.commit(`git rm -rq src && mkdir c: && touch "$(printf 'docs/caf\351')" "$(printf 'docs/a\n::b')" 'docs/back\slash' c:/x`)
	wantText(t, "the warnings", c.ci(0, "assent report"), "docs/caf%E9", `orders/totals depends on "src/**", which matches no committed file`)
	report := c.report("assent report")
	wantList(t, "the paths", changedIn(report), "added c%3A/x", "added docs/a\n::b", `added docs/back\slash`, "added docs/caf%E9", "deleted src/a.go")
	wantText(t, "what is unresolved", theOnly(t, report.Unresolved), "src/**")
}

func TestAShallowCloneIsToldWhatToFetch(t *testing.T) {
	c := newReportingCheckout(t)
	live := c.release()
	parent := c.commit("echo 2 > docs/a.md")
	head := c.commit("echo 3 > docs/a.md")
	c.run(0, `git clone --quiet --depth=1 "file://$PWD" ../clone`)
	fetch := "git fetch --depth=1 origin " + live
	wantText(t, "for the parent", c.ci(1, "cd ../clone; assent report"), "shallow", "origin "+parent)
	wantText(t, "for the release", c.ci(1, "cd ../clone; assent report --environment production"), "shallow", fetch)
	wantText(t, "the gate", c.ci(1, "cd ../clone; assent gate --environment production"), "shallow", "git fetch --unshallow")
	wantEqual(t, "the reports", len(c.reportsOn(head)), 0)
	wantList(t, "the paths, once fetched", changedIn(c.report("cd ../clone; "+fetch+" 2>/dev/null; assent report --environment production")), "modified docs/a.md")
}

func TestAShallowGateNeedsEvenAWithdrawnReleaseForItsReport(t *testing.T) {
	c := newReportingCheckout(t)
	live := c.release()
	c.p.ci.withdrawRelease(c.p.releases(production)[0].ID).ok()
	c.commit("echo 2 > docs/a.md")
	c.run(0, `git clone --quiet --depth=1 "file://$PWD" ../clone`)
	wantText(t, "the gate", c.ci(1, "cd ../clone; assent gate --environment production"), "git fetch --depth=1 origin "+live)
	c.ci(0, "cd ../clone; git fetch --quiet --deepen=1; assent gate --environment production")
}

func TestTheGateGoesOnWhereItCannotReport(t *testing.T) {
	c := newReportingCheckout(t)
	deployer := c.p.machine(api.NewToken{Name: "deploy", Roles: []access.Role{access.Deployer}})
	c.ci(0, "assent test -- touch junit.xml")
	wantText(t, "a deployer's gate", c.as(deployer, 0, "assent gate --environment production"), "warning: No report", "assent report --revision")
	wantText(t, "a deployer's report", c.as(deployer, 1, "assent report"), "verifier")
	wantText(t, "a misspelt environment", c.ci(1, "assent report --environment prod"), `no environment "prod"`)
	wantText(t, "the revision as its own base", c.ci(1, "assent report --base HEAD"), "the revision itself")
	wantEqual(t, "the reports", len(c.reportsOn(c.p.releases(production)[0].Revision)), 0)

	wantText(t, "an unknown revision's report", c.ci(1, "assent report --revision v7"), `No checkout here has the revision "v7"`)
	wantText(t, "its gate", c.ci(0, "assent evidence add --revision v7 junit.xml; assent gate --revision v7 --environment production"), "warning: No report")
	c.commit("echo 2 > src/a.go")
	wantText(t, "a release that a branch is named after", c.ci(1, "git branch v7; assent report --environment production"), "no commit's hash")
}

func TestAChangeOfTooManyPathsIsRefusedBeforeItIsSent(t *testing.T) {
	c := newReportingCheckout(t)
	var history importedHistory
	history.commit("huge")
	for n := range api.MaxReportPaths + 1 {
		history.file(fmt.Sprintf("%d/%d", n/300, n%300), "")
	}
	history.into(t, c.dir)
	wantText(t, "the refusal", c.ci(1, "assent report --revision huge"), "at most 100,000 paths", "changes 100001")
}
