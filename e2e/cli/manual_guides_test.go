package cli_test

import (
	"regexp"

	. "assent/e2e/harness"
)

var yamlBlock = regexp.MustCompile("(?s)```yaml\n(.*?)```")

// saveContracts writes a guide's YAML blocks into the checkout, in order, under these keys.
func (r *reader) saveContracts(guide string, keys ...string) {
	t := r.Terminal.T
	blocks := yamlBlock.FindAllSubmatch(ContentOf(t, "../../docs/guides", guide), -1)
	WantEqual(t, "the number of contracts in "+guide, len(blocks), len(keys))
	r.shell("mkdir -p .assent/contracts")
	for i, key := range keys {
		r.Write(".assent/contracts/"+key+".yaml", string(blocks[i][1]))
	}
}

// anAgentsCheckout makes the reader the coding agent of a new project.
func anAgentsCheckout(r *reader) {
	r.joinProject()
	r.export("ASSENT_TOKEN", r.Agent.Token)
}

func theGuidesContract(r *reader) {
	anAgentsCheckout(r)
	r.saveContracts("write-a-contract.md", "export")
}

func aTestedExport(r *reader) {
	r.Requester.Accept(r.Requester.Contract("export").OK()).OK()
	r.shell("git add .assent && git commit --quiet --message Export")
	r.Write("junit.xml", string(Passing("TestExportHasEveryInvoice")))
	r.Write("Makefile", "test:\n\ttouch junit.xml\n")
}

func theStarterContract(r *reader) {
	anAgentsCheckout(r)
	r.Write("coding.yaml", string(ContentOf(r.Terminal.T, "../../docs/examples/coding.yaml")))
}

// aTypoAfterARelease releases the guide's two contracts, and then commits a typo fix under the default approvals.
func aTypoAfterARelease(r *reader) {
	r.joinProject()
	r.SetProduction("approvals: 0")
	r.saveContracts("run-fewer-checks.md", "tests", "docs")
	r.shell("mkdir orders docs && touch orders/list docs/manual.md go.mod && git add .assent orders docs go.mod && git commit --quiet --message Shop && assent submit")
	for _, key := range []string{"tests", "docs"} {
		r.Requester.Accept(r.Requester.Contract(key).OK()).OK()
	}
	r.Write("junit.xml", string(Passing("TestTotals", "TestLinks")))
	r.shell("assent evidence add junit.xml && assent gate --environment production")

	r.SetProduction()
	r.shell("echo fixed > docs/manual.md && git commit --quiet --all --message 'Fix a typo' --message 'Assent-Contract: docs'")
	r.program("check-links", "echo "+Quoted(string(Passing("TestLinks")))+" > junit.xml")
}

func aLaterRelease(r *reader) {
	r.shell("assent evidence add junit.xml && assent gate --environment production")
}
