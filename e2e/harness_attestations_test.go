package e2e

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

var (
	ourImage   = "sha256:" + strings.Repeat("1a", 32)
	otherImage = "sha256:" + strings.Repeat("2b", 32)
)

func builtRight() obligationDoc {
	return inWords("built").checked(checkDoc{Method: contract.Provenance})
}

// provenanceOf says that an image was built from one revision, with a library at another.
func provenanceOf(digest, source, library string) []byte {
	return fmt.Appendf(nil, `{"_type": "https://in-toto.io/Statement/v1", "predicateType": "https://slsa.dev/provenance/v1",
 "subject": [{"name": "shop", "digest": {"sha256": %q}}],
 "predicate": {"runDetails": {"builder": {"id": "https://ci.example.test/builder@v2"}}, "buildDefinition": {
  "externalParameters": {"workflow": {"repository": "https://git.example.test/shop"}},
  "resolvedDependencies": [{"uri": "git+https://git.example.test/library", "digest": {"gitCommit": %q}},
   {"uri": "git+https://git.example.test/shop@refs/heads/main", "digest": {"gitCommit": %q}}]}}}`, strings.TrimPrefix(digest, "sha256:"), library, source)
}

func builtFrom(c api.Candidate, digest string) []byte {
	return provenanceOf(digest, c.Revision, freshRevision())
}

func attestedTests(revision, predicate string) []byte {
	return fmt.Appendf(nil, `{"_type": "https://in-toto.io/Statement/v1", "subject": [{"digest": {"gitCommit": %q}}],
 "predicateType": "https://in-toto.io/attestation/test-result/v0.1", "predicate": {%s}}`, revision, predicate)
}

const totalsPassed = `"result": "PASSED", "passedTests": ["totals"]`

type signingKey struct {
	private    ed25519.PrivateKey
	public, id string
}

func newKey(t testing.TB) signingKey {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	noError(t, err)
	der, err := x509.MarshalPKIXPublicKey(public)
	noError(t, err)
	return signingKey{private: private, public: string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))}
}

// signer registers a new key at the highest grade, whose id is its name.
func (p *project) signer(name string, environments ...string) signingKey {
	p.t.Helper()
	key := newKey(p.t)
	key.id = post[api.Signer](p.admin, "/signers", api.NewSigner{Name: name, KeyID: name, Key: key.public, Grade: access.Deterministic, Environments: environments}).ok().ID
	return key
}

// sign returns a statement in an envelope, as one line.
func (k signingKey) sign(statement []byte, keyID string) []byte {
	const kind = "application/vnd.in-toto+json"
	signature := ed25519.Sign(k.private, fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(kind), kind, len(statement), statement))
	return fmt.Appendf(nil, `{"payloadType": %q, "payload": %s, "signatures": [{"keyid": %q, "sig": %s}]}`+"\n", kind, mustJSON(statement), keyID, mustJSON(signature))
}

// attestSome leaves a release that is held for its artifact, with a signed attestation and an unchecked one.
func (p busyProject) attestSome() {
	p.agree("build", awkwardContract(builtRight()))
	c := p.build("build")
	p.agent.upload(c, p.signer(awkward("Builder")).sign(builtFrom(c, ourImage), "")).ok()
	p.agent.upload(c, newKey(p.t).sign(builtFrom(c, ourImage), "")).ok()
	p.ci.request(c, production, "image="+otherImage).hasStatus(record.Held)
}
