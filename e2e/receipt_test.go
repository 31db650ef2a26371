package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	"assent/internal/api"
	"assent/internal/audit/checkpoint"
	"assent/internal/audit/receipt"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

var imageHash = strings.Repeat("ab", 32)

func (c *caller) receiptOf(release string) reply[dsse.Envelope] {
	return get[dsse.Envelope](c, "/releases/"+release+"/receipt")
}

// deployScript is a shell that knows the server's key, and has no token and no address.
type deployScript struct {
	*terminal
	p   *project
	key string
}

func newDeployScript(t *testing.T, p *project) deployScript {
	return deployScript{newTerminal(t, "deploy"), p, get[api.LedgerKey](p.admin.atRoot(), "/ledger/key").ok().Key}
}

func (d deployScript) fetch(want int, which string) string {
	d.t.Helper()
	return d.run(want, "ASSENT_URL="+d.p.server.url+" ASSENT_TOKEN="+d.p.ci.token+" assent receipt get --project "+d.p.key+" "+which+" > receipt.json")
}

func (d deployScript) verifying(revision string) string {
	return "assent receipt verify receipt.json --key " + quoted(d.key) + " --project " + d.p.key + " --environment production --revision " + revision
}

func (d deployScript) release(t api.Transition) receipt.Release {
	d.t.Helper()
	d.fetch(0, "--release "+t.Release)
	var s receipt.Statement
	noError(d.t, json.Unmarshal([]byte(d.run(0, d.verifying(t.Revision)+" --json 2>/dev/null")), &s))
	return s.Predicate.Release
}

func tampered(t *testing.T, envelope dsse.Envelope) string {
	payload, err := envelope.DecodeB64Payload()
	noError(t, err)
	envelope.Payload = base64.StdEncoding.EncodeToString(bytes.ReplaceAll(payload, []byte(`"policyVersion":1`), []byte(`"policyVersion":2`)))
	return string(mustJSON(envelope))
}

func TestADeployScriptChecksAReceiptOffline(t *testing.T) {
	p := parallelProject(t)
	d, c, image := newDeployScript(t, p), p.tested(promising("totals")), "image=sha256:"+imageHash
	wantText(t, "a receipt before any release", d.fetch(1, "--environment production"), "no active release")
	shipped := p.reviewer.approve(p.ci.request(c, production, image, "docs=v7").held(reason.ApprovalRequired)).admitted()
	d.fetch(0, "--environment production")
	right := d.verifying(c.Revision) + " --artifact " + image
	wantText(t, "the verdict", d.run(0, right+" --strict --max-age 1h"), "Verified", c.Revision)
	d.run(0, right+" --artifact docs=v7")

	secret, err := checkpoint.NewSecret(bytes.NewReader(make([]byte, 32)))
	noError(t, err)
	other, err := checkpoint.ParseKey(secret)
	noError(t, err)
	for line, why := range map[string]string{
		strings.Replace(right, d.key, other.Public(), 1):            "did not sign",
		strings.Replace(right, "project "+p.key, "project mine", 1): "for the project",
		strings.Replace(right, "t production", "t staging", 1):      "for the environment",
		strings.Replace(right, c.Revision, c.Revision[:8], 1):       "for the revision",
		right + "00":                          `its artifact "image"`,
		right + " --artifact worker=1":        `no artifact "worker"`,
		d.verifying(c.Revision):               "none was given",
		"sleep 1; " + right + " --max-age 1s": "was issued",
	} {
		wantText(t, line, d.run(2, line), why)
	}
	d.run(1, d.verifying("''"))
	d.run(1, strings.Replace(right, "receipt.json", "absent.json", 1))

	signed := p.ci.receiptOf(shipped.Release)
	retyped := signed.ok()
	retyped.PayloadType = "text/plain"
	for _, file := range []string{"", "{}", "null", string(signed.body[:200]), string(signed.body) + "{}", tampered(t, signed.ok()), string(mustJSON(retyped))} {
		d.write("receipt.json", file)
		wantText(t, "a damaged receipt", d.run(2, right), "does not verify")
	}
	d.write("receipt.json", "\ufeff"+strings.ReplaceAll(string(signed.body), "\n", "\r\n"))
	d.run(0, right)
}

func TestAnotherImplementationOpensAReceipt(t *testing.T) {
	p := parallelProject(t)
	d, c := newDeployScript(t, p), p.tested(promising("totals"))
	shipped := p.ci.request(c, staging, "image=sha256:"+imageHash).admitted()
	p.setProduction("approvals: 3")
	script, err := filepath.Abs(filepath.Join("provider", "verify-dsse.js"))
	noError(t, err)
	line, signed := "node "+quoted(script)+" "+quoted(d.key)+" < receipt.json", p.ci.receiptOf(shipped.Release)
	d.write("receipt.json", tampered(t, signed.ok()))
	d.run(2, line)
	d.write("receipt.json", string(signed.body))
	wantText(t, "the statement", d.run(0, line),
		`"_type":"https://in-toto.io/Statement/v1"`, `"predicateType":"https://slsa.dev/verification_summary/v1"`,
		`"subject":[{"digest":{"gitCommit":"`+c.Revision+`"},"name":"revision"},{"digest":{"sha256":"`+imageHash+`"},"name":"image"}]`,
		`"verifier":{"id":"`+p.server.url+`"}`, `"resourceUri":"`+p.server.url+p.path("releases")+`?environment=staging"`,
		`"policy":{"digest":{"sha256":"`, `/policy?version=1"`, `"verificationResult":"PASSED"`, `"verifiedLevels":["SLSA_BUILD_LEVEL_UNEVALUATED"]`)
}

func TestAReceiptNamesItsExceptions(t *testing.T) {
	p := parallelProject(t)
	d, waived := newDeployScript(t, p), p.reviewer.waive(untestedHold(p), reason.EvidenceMissing).admitted()
	waiver := theOnly(t, d.release(waived).Waivers)
	wantList(t, "the waiver", []string{waiver.By, waiver.Comment, theOnly(t, waiver.Reasons).Check}, "Reviewer", "I checked this by hand.", "totals")
	wantText(t, "the warning", d.run(0, d.verifying(waived.Revision)), "warning: Reviewer waived")
	d.run(2, d.verifying(waived.Revision)+" --strict")

	c := p.submit()
	forced := p.member("oncall", access.Deployer).override(p.ci.request(c, production).hasStatus(record.Held)).hasStatus(record.Admitted)
	override := d.release(forced).Override
	wantTrue(t, "the override is named, with both reasons", override != nil && override.By == "Oncall" && len(override.Reasons) == 2)
	wantText(t, "the refusal", d.run(2, d.verifying(forced.Revision)+" --strict"), "Oncall overrode")
	wantTrue(t, "the first is marked superseded", d.release(waived).Superseded)
	d.fetch(0, "--release "+forced.Release)
	d.run(0, d.verifying(forced.Revision))
	p.ci.upload(c, failing("totals")).ok()
	d.fetch(0, "--release "+forced.Release)
	wantText(t, "the refusal", d.run(2, d.verifying(forced.Revision)), "It is at risk", "failed")
}

func TestAWithdrawnReleaseGetsNoReceipt(t *testing.T) {
	p := parallelProject(t)
	d, c, v := newDeployScript(t, p), p.tested(promising("totals").withRisk("low")), p.reviewer.signIn()
	p.setProduction("approvals: 0")
	first := p.ci.request(c, production).admitted()
	page := p.path("releases", first.Release)
	wantText(t, "the page", v.open(page).html, `href="`+page+`/receipt"`)
	wantText(t, "the download", v.open(page+"/receipt").answers(http.StatusOK).html, `"payloadType"`)

	p.ci.withdrawRelease(first.Release).ok()
	p.ci.receiptOf(first.Release).refused(problem.Conflict)
	d.fetch(1, "--environment production")
	wantText(t, "the page", v.open(page).text(), "A withdrawn release gets no receipt.")

	p.setProduction("approvals: 0", "hold_ttl: 3d")
	p.ci.restore(first.Release).ok()
	wantEqual(t, "the policy that restored it", d.release(first).PolicyVersion, 3)

	p.ci.withdrawRelease(p.ci.request(c, production, "image=1").admitted().Release).ok()
	wantText(t, "an earlier release of the same", p.ci.receiptOf(first.Release).refused(problem.Conflict).Detail, "later release")
	wantText(t, "its page", v.open(page).text(), "A later release of this revision")
	wantTrue(t, "its page has no link to a receipt", !strings.Contains(v.open(page).html, page+"/receipt"))

	mended := p.ci.request(c, production, "image=2").admitted()
	p.ci.receiptOf(mended.Release).ok()
	p.ci.receiptOf(first.Release).refused(problem.Conflict)
}
