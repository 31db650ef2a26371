package cli_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/audit/checkpoint"
	"assent/internal/audit/receipt"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

var imageHash = strings.Repeat("ab", 32)

func receiptOf(c *Caller, release string) Reply[dsse.Envelope] {
	return Get[dsse.Envelope](c, "/releases/"+release+"/receipt")
}

// deployScript is a shell that knows the server's key, and has no token and no address.
type deployScript struct {
	*Terminal
	p   *Project
	key string
}

func newDeployScript(t *testing.T, p *Project) deployScript {
	return deployScript{NewTerminal(t, "deploy"), p, Get[api.LedgerKey](p.Admin.AtRoot(), "/ledger/key").OK().Key}
}

func (d deployScript) fetch(want int, which string) string {
	d.T.Helper()
	return d.Run(want, "ASSENT_URL="+d.p.Server.URL+" ASSENT_TOKEN="+d.p.CI.Token+" assent receipt get --project "+d.p.Key+" "+which+" > receipt.json")
}

func (d deployScript) verifying(revision string) string {
	return "assent receipt verify receipt.json --key " + Quoted(d.key) + " --project " + d.p.Key + " --environment production --revision " + revision
}

func (d deployScript) release(t api.Transition) receipt.Release {
	d.T.Helper()
	d.fetch(0, "--release "+t.Release)
	var s receipt.Statement
	NoError(d.T, json.Unmarshal([]byte(d.Run(0, d.verifying(t.Revision)+" --json 2>/dev/null")), &s))
	return s.Predicate.Release
}

func tampered(t *testing.T, envelope dsse.Envelope) string {
	payload, err := envelope.DecodeB64Payload()
	NoError(t, err)
	envelope.Payload = base64.StdEncoding.EncodeToString(bytes.ReplaceAll(payload, []byte(`"policyVersion":1`), []byte(`"policyVersion":2`)))
	return string(MustJSON(envelope))
}

func TestADeployScriptChecksAReceiptOffline(t *testing.T) {
	p := ParallelProject(t)
	d, c, image := newDeployScript(t, p), p.Tested(Promising("totals")), "image=sha256:"+imageHash
	WantText(t, "a receipt before any release", d.fetch(1, "--environment production"), "no active release")
	shipped := p.Reviewer.Approve(p.CI.Request(c, Production, image, "docs=v7").Held(reason.ApprovalRequired)).Admitted()
	d.fetch(0, "--environment production")
	right := d.verifying(c.Revision) + " --artifact " + image
	WantText(t, "the verdict", d.Run(0, right+" --strict --max-age 1h"), "Verified", c.Revision)
	d.Run(0, right+" --artifact docs=v7")

	secret, err := checkpoint.NewSecret(bytes.NewReader(make([]byte, 32)))
	NoError(t, err)
	other, err := checkpoint.ParseKey(secret)
	NoError(t, err)
	for line, why := range map[string]string{
		strings.Replace(right, d.key, other.Public(), 1):            "did not sign",
		strings.Replace(right, "project "+p.Key, "project mine", 1): "for the project",
		strings.Replace(right, "t production", "t staging", 1):      "for the environment",
		strings.Replace(right, c.Revision, c.Revision[:8], 1):       "for the revision",
		right + "00":                          `its artifact "image"`,
		right + " --artifact worker=1":        `no artifact "worker"`,
		d.verifying(c.Revision):               "none was given",
		"sleep 1; " + right + " --max-age 1s": "was issued",
	} {
		WantText(t, line, d.Run(2, line), why)
	}
	d.Run(1, d.verifying("''"))
	d.Run(1, strings.Replace(right, "receipt.json", "absent.json", 1))

	signed := receiptOf(p.CI, shipped.Release)
	retyped := signed.OK()
	retyped.PayloadType = "text/plain"
	for _, file := range []string{"", "{}", "null", string(signed.Body[:200]), string(signed.Body) + "{}", tampered(t, signed.OK()), string(MustJSON(retyped))} {
		d.Write("receipt.json", file)
		WantText(t, "a damaged receipt", d.Run(2, right), "does not verify")
	}
	d.Write("receipt.json", "\ufeff"+strings.ReplaceAll(string(signed.Body), "\n", "\r\n"))
	d.Run(0, right)
}

func TestAnotherImplementationOpensAReceipt(t *testing.T) {
	p := ParallelProject(t)
	d, c := newDeployScript(t, p), p.Tested(Promising("totals"))
	shipped := p.CI.Request(c, Staging, "image=sha256:"+imageHash).Admitted()
	p.SetProduction("approvals: 2")
	script, err := filepath.Abs(filepath.Join("..", "provider", "verify-dsse.js"))
	NoError(t, err)
	line, signed := "node "+Quoted(script)+" "+Quoted(d.key)+" < receipt.json", receiptOf(p.CI, shipped.Release)
	d.Write("receipt.json", tampered(t, signed.OK()))
	d.Run(2, line)
	d.Write("receipt.json", string(signed.Body))
	WantText(t, "the statement", d.Run(0, line),
		`"_type":"https://in-toto.io/Statement/v1"`, `"predicateType":"https://slsa.dev/verification_summary/v1"`,
		`"subject":[{"digest":{"gitCommit":"`+c.Revision+`"},"name":"revision"},{"digest":{"sha256":"`+imageHash+`"},"name":"image"}]`,
		`"verifier":{"id":"`+p.Server.URL+`"}`, `"resourceUri":"`+p.Server.URL+p.Path("releases")+`?environment=staging"`,
		`"policy":{"digest":{"sha256":"`, `/policy?version=1"`, `"verificationResult":"PASSED"`, `"verifiedLevels":["SLSA_BUILD_LEVEL_UNEVALUATED"]`)
}

func TestAReceiptNamesItsExceptions(t *testing.T) {
	p := ParallelProject(t)
	d, waived := newDeployScript(t, p), p.Reviewer.Waive(UntestedHold(p), reason.EvidenceMissing).Admitted()
	waiver := TheOnly(t, d.release(waived).Waivers)
	WantList(t, "the waiver", []string{waiver.By, waiver.Comment, TheOnly(t, waiver.Reasons).Check}, "Reviewer", "I checked this by hand.", "totals")
	WantText(t, "the warning", d.Run(0, d.verifying(waived.Revision)), "warning: Reviewer waived")
	d.Run(2, d.verifying(waived.Revision)+" --strict")

	c := p.Submit()
	forced := p.Member("oncall", access.Deployer).Override(p.CI.Request(c, Production).HasStatus(record.Held)).HasStatus(record.Admitted)
	override := d.release(forced).Override
	WantTrue(t, "the override is named, with both reasons", override != nil && override.By == "Oncall" && len(override.Reasons) == 2)
	WantText(t, "the refusal", d.Run(2, d.verifying(forced.Revision)+" --strict"), "Oncall overrode")
	WantTrue(t, "the first is marked superseded", d.release(waived).Superseded)
	d.fetch(0, "--release "+forced.Release)
	d.Run(0, d.verifying(forced.Revision))
	p.CI.Upload(c, Failing("totals")).OK()
	d.fetch(0, "--release "+forced.Release)
	WantText(t, "the refusal", d.Run(2, d.verifying(forced.Revision)), "It is at risk", "failed")
}

func TestAWithdrawnReleaseGetsNoReceipt(t *testing.T) {
	p := ParallelProject(t)
	d, c, v := newDeployScript(t, p), p.Tested(Promising("totals").WithRisk("low")), p.Reviewer.SignIn()
	p.SetProduction("approvals: 0")
	first := p.CI.Request(c, Production).Admitted()
	page := p.Path("releases", first.Release)
	WantText(t, "the page", v.Open(page).HTML, `href="`+page+`/receipt"`)
	WantText(t, "the download", v.Open(page+"/receipt").Answers(http.StatusOK).HTML, `"payloadType"`)

	p.CI.WithdrawRelease(first.Release).OK()
	receiptOf(p.CI, first.Release).Refused(problem.Conflict)
	d.fetch(1, "--environment production")
	WantText(t, "the page", v.Open(page).Text(), "A withdrawn release gets no receipt.")

	p.SetProduction("approvals: 0", "hold_ttl: 3d")
	p.CI.Restore(first.Release).OK()
	WantEqual(t, "the policy that restored it", d.release(first).PolicyVersion, 3)

	p.CI.WithdrawRelease(p.CI.Request(c, Production, "image=1").Admitted().Release).OK()
	WantText(t, "an earlier release of the same", receiptOf(p.CI, first.Release).Refused(problem.Conflict).Detail, "later release")
	WantText(t, "its page", v.Open(page).Text(), "A later release of this revision")
	WantTrue(t, "its page has no link to a receipt", !strings.Contains(v.Open(page).HTML, page+"/receipt"))

	mended := p.Reviewer.Approve(p.CI.Request(c, Production, "image=2").OK()).Admitted()
	receiptOf(p.CI, mended.Release).OK()
	receiptOf(p.CI, first.Release).Refused(problem.Conflict)
}
