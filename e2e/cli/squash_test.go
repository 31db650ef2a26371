package cli_test

import (
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/evidence"
)

const gateProduction = "assent gate --environment production"

// newMainBranch returns a checkout on main whose commit is released, with a contract on totals.
func newMainBranch(t *testing.T) reportingCheckout {
	t.Helper()
	c := newReportingCheckout(t)
	c.p.SetProduction("approvals: 0", "watch_cases: false")
	c.Run(0, "git branch -M main")
	c.promise(Orders, Promising("totals"))
	c.accept(Orders)
	c.pipeline(0, "totals")
	return c
}

// promise commits a contract's file, and has the agent submit it. It returns the contract's latest version.
func (c reportingCheckout) promise(key string, d ContractDoc) api.Contract {
	c.T.Helper()
	c.Write(".assent/contracts/"+key+".yaml", string(d.JSON()))
	c.commit("true")
	c.as(c.p.Agent, 0, "assent submit")
	return c.p.Agent.Contract(key).OK()
}

func (c reportingCheckout) accept(key string) {
	c.T.Helper()
	c.p.Requester.Accept(c.p.Agent.Contract(key).OK()).OK()
}

// pipeline posts a run in which some cases pass, and asks for production.
func (c reportingCheckout) pipeline(want int, cases ...string) string {
	c.T.Helper()
	c.Write("junit.xml", string(Passing(cases...)))
	return c.ci(want, "assent evidence add junit.xml; "+gateProduction)
}

func TestTwoBranchesAddToOneContract(t *testing.T) {
	t.Parallel()
	for _, order := range [][]string{{"tax", "fees"}, {"fees", "tax"}} {
		t.Run(order[0]+" first", func(t *testing.T) {
			c := newMainBranch(t)
			var versions []api.Contract
			for _, id := range []string{"tax", "fees"} {
				c.Run(0, "git checkout -qb "+id+" main")
				versions = append(versions, c.promise(Orders, Promising("totals", id)))
				WantList(t, "what the branch asks for", Unaccepted(versions[len(versions)-1]), id)
			}
			WantEqual(t, "the acceptances that wait", len(c.p.Requester.InboxOf(api.ToAccept)), 2)
			WantText(t, "pushing the same again", c.as(c.p.Agent, 0, "git checkout -q tax; assent contract push .assent/contracts/orders.yaml"), "Nothing changed")
			c.p.Requester.Accept(versions[1]).OK()
			c.p.Requester.Accept(versions[0]).OK()
			c.commit("git checkout -q main && git merge -q --squash " + order[0])
			c.pipeline(0, "totals", order[0])

			c.commit("git checkout -qb careless && git merge -q --squash -X theirs " + order[1])
			WantText(t, "a merge that drops the first", c.pipeline(3, "totals", "tax", "fees"), "would be dropped")

			c.Run(1, "git checkout -q main; git merge -q --squash "+order[1])
			WantList(t, "what the merged file asks for", Unaccepted(c.promise(Orders, Promising("totals", "tax", "fees"))))
			c.pipeline(0, "totals", "tax", "fees")
		})
	}
}

func TestReleasingABranchOverItsSiblingAsksForTheRemoval(t *testing.T) {
	c := newMainBranch(t)
	for _, id := range []string{"tax", "fees"} {
		c.Run(0, "git checkout -qb "+id+" main")
		c.promise(Orders, Promising("totals", id))
		c.accept(Orders)
	}
	c.pipeline(0, "totals", "fees")
	WantText(t, "a dry run", c.ci(3, "git checkout -q tax; "+gateProduction+" --dry-run"), "Merge the two branches")
	c.pipeline(3, "totals", "tax")
	WantList(t, "what the release asks for", Unaccepted(c.p.Agent.Contract(Orders).OK()), "removed:fees")
}

func TestAQuestionHoldsABranchThatIsNotTheLatest(t *testing.T) {
	c := newMainBranch(t)
	for _, id := range []string{"tax", "fees"} {
		c.Run(0, "git checkout -qb "+id+" main")
		c.promise(Orders, Promising("totals", id))
		c.accept(Orders)
	}
	c.p.Agent.Ask(Orders, api.NewQuestion{Text: "Is tax rounded up?"}).OK()
	c.Run(0, "git checkout -q tax")
	WantText(t, "the older branch", c.pipeline(3, "totals", "tax"), "Is tax rounded up?")
}

func TestATrailerWithNoNameIsNoPass(t *testing.T) {
	c := newMainBranch(t)
	c.Run(0, "git commit -q --allow-empty -m Send -m 'Assent-Contract:'")
	WantText(t, "a line left blank", c.pipeline(1, "totals"), "names no contract", `"Assent-Ignore-Contract:"`)
	c.Run(0, "git commit -q --allow-empty -m Mend -m 'Assent-Ignore-Contract:'")
	c.pipeline(0, "totals")
}

func TestATrailerAndAnAttestationSurviveASquash(t *testing.T) {
	c := newMainBranch(t)
	c.p.Agree("mails", ContractOf(InWords("tone"), TestedBy("sending")))
	c.Run(0, "git checkout -qb topic; echo Please >mail; git add -A; git commit -qm Reword -m 'Assent-Contract: mails'")
	c.commit("echo Thanks >>mail")
	WantText(t, "the branch", c.as(c.p.Agent, 0, "assent submit"), "mails@1")
	branch := ListOf[api.Candidate](c.p.Admin, "/candidates")[0]
	c.p.Requester.Upload(branch, []byte(`{"results": [{"contract": "mails", "check": "tone", "verdict": "`+evidence.Satisfies+`"}]}`)).OK()
	c.p.Passed(branch, "totals", "sending")

	c.Run(0, "git checkout -q main; git merge -q --squash topic; git commit -q --no-edit")
	WantText(t, "the squash, without its own tests", c.ci(3, gateProduction), "sending")
	squash := ListOf[api.Candidate](c.p.Admin, "/candidates")[0]
	state := c.p.Admin.CheckState(squash, Production, "tone")
	WantTrue(t, "the branch's attestation stands", state.SameTree && state.AttestedOn == branch.Revision)
	c.pipeline(0, "totals", "sending")
	c.commit("echo 2 >src/a.go")
	c.pipeline(0, "totals", "sending")
}

func TestTheMainBranchClaimsEveryUnreleasedTrailer(t *testing.T) {
	c := newMainBranch(t)
	c.p.Agree("mails", Promising("sending"))
	c.Run(0, "git commit -q --allow-empty -m Send -m 'Assent-Contract: mails'; git commit -q --allow-empty -m Typo -m 'Assent-Contract: mials'")
	c.commit("git checkout -qb topic && echo 2 >src/a.go")
	c.as(c.p.Agent, 0, "assent submit")
	claims := ListOf[api.Candidate](c.p.Admin, "/candidates")[0].Contracts
	WantTrue(t, "a branch claims only its own", !strings.Contains(strings.Join(claims, " "), "mails"))

	WantText(t, "a name that is no contract's", c.ci(1, "git checkout -q main; "+gateProduction), "Assent-Ignore-Contract: mials")
	c.Run(0, "git commit -q --allow-empty -m Mend -m 'Assent-Ignore-Contract: mials, mails'")
	WantText(t, "a contract cannot be ignored", c.pipeline(3, "totals"), "sending")
	c.commit("echo 3 >src/a.go")
	c.pipeline(0, "totals", "sending")
	WantList(t, "where it stands", c.p.Agent.Contract("mails").OK().StandingIn, Production)
}

func TestARevertAsksItsRequesters(t *testing.T) {
	c := newMainBranch(t)
	c.promise(Orders, Promising("totals", "tax"))
	c.accept(Orders)
	c.pipeline(0, "totals", "tax")
	c.Run(0, "git revert --no-edit HEAD")
	WantText(t, "a revert of a commitment", c.pipeline(3, "totals"), "would be dropped")
	c.accept(Orders)
	c.ci(0, gateProduction)

	c.promise("mails", Promising("sending"))
	c.accept("mails")
	c.pipeline(0, "totals", "sending")
	c.Run(0, "git revert --no-edit HEAD")
	c.commit("echo 2 >src/a.go")
	WantText(t, "a revert of a contract", c.pipeline(3, "totals"), "was deleted", "retire it")
	WantEqual(t, "the retirements that wait", len(c.p.Requester.InboxOf(api.ToRetire)), 1)
	c.p.Requester.Retire(c.p.Agent.Contract("mails").OK()).OK()
	c.ci(0, gateProduction)
	WantEqual(t, "those that still wait", len(c.p.Requester.InboxOf(api.ToRetire)), 0)
}

func TestAHotfixIsHeldToWhatStands(t *testing.T) {
	c := newMainBranch(t)
	c.Run(0, "git branch release")
	c.promise(Orders, Promising("totals", "tax"))
	c.accept(Orders)
	c.pipeline(0, "totals", "tax")
	fix := c.commit("echo fixed >src/a.go")
	c.Run(0, "git checkout -q release; git cherry-pick "+fix)
	said := c.pipeline(3, "totals")
	WantText(t, "the hotfix", said, "is not claimed", "tax")
	WantTrue(t, "it is not superseded", !strings.Contains(said, "made for version"))
	WantText(t, "a claim by name", c.ci(3, "assent submit --contract orders@2; "+gateProduction), "made for version 2")
}

func TestADependencyBotClaimsItsContractByATrailer(t *testing.T) {
	c := newReportingCheckout(t)
	c.Write(".assent/contracts/dependencies.yaml", `{title: Updates, risk: low, scope: {write: [go.mod]},
  obligations: [{id: works, statement: It still works., checks: [{id: suite, method: test}]}]}`)
	c.commit("git branch -M main")
	c.as(c.p.Agent, 0, "assent submit")
	c.accept("dependencies")
	c.pipeline(0, "totals")
	c.ci(0, "assent gate --environment staging")
	c.p.SetProduction("approvals: 1", "by_risk: {low: {approvals: 0}}")
	const update = "; git add -A; git commit -qm Update -m 'Assent-Contract: dependencies'"
	c.Run(0, "echo 1 >go.mod"+update)
	c.pipeline(0, "totals")

	// Production has the update and staging lacks it, which must not put a colleague's change under its scope.
	c.commit("echo 2 >src/a.go")
	WantTrue(t, "a colleague's change is in scope", !strings.Contains(c.pipeline(3, "totals"), "src/a.go"))
	c.Run(0, "echo 2 >go.mod; echo 2 >docs/a.md"+update)
	WantText(t, "an update that touches more", c.pipeline(3, "totals"), "docs/a.md")
}
