package evidence_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assent/internal/evidence"
)

const (
	slsaV1     = "https://slsa.dev/provenance/v1"
	testResult = "https://in-toto.io/attestation/test-result/v0.1"
	summaryV1  = "https://slsa.dev/verification_summary/v1"
)

func attestation(predicateType, predicate string) string {
	return `{"predicate": {` + predicate + `}, "_type": "https://in-toto.io/Statement/v1", "predicateType": "` + predicateType +
		`", "subject": [{"name": "shop ???>>>", "digest": {"sha512": "AB12"}}]}`
}

func enveloped(statement string) string {
	return `{"payload": "` + base64.StdEncoding.EncodeToString([]byte(statement)) + `", "payloadType": "application/vnd.in-toto+json", "signatures": [{"sig": "c2ln"}]}`
}

func bundled(statement string) string {
	return `{"mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json", "verificationMaterial": {"publicKey": {"hint": "ours"}}, "dsseEnvelope": ` + enveloped(statement) + `}`
}

var oneFailed = attestation(testResult, `"result": "PASSED", "passedTests": ["a"], "warnedTests": ["b"], "failedTests": ["\u001b[31mc"]`)

func TestHowAStatementIsWrappedChangesNothing(t *testing.T) {
	for name, text := range map[string]string{
		"bare": oneFailed, "DSSE": enveloped(oneFailed), "bundle": bundled(oneFailed), "gzip": gzipped(t, bundled(oneFailed)),
		"URL alphabet, unpadded": strings.Replace(enveloped(oneFailed), base64.StdEncoding.EncodeToString([]byte(oneFailed)), base64.RawURLEncoding.EncodeToString([]byte(oneFailed)), 1),
		"escaped":                strings.NewReplacer("/", `\/`, "=", `\u003d`).Replace(enveloped(oneFailed)),
		"UTF-16":                 encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), enveloped(oneFailed)+"\r\n"),
		"after another":          enveloped(attestation(slsaV1, "")) + "\r\n\r\n" + bundled(oneFailed),
	} {
		file := mustRead(t, text)
		want := evidence.Summary{Format: evidence.InToto, Passed: 2, Failed: 1, Verdict: evidence.Violates}
		if file.Summary() != want || file.Cases[2].Name != "c" || !slices.Equal(file.Attestations[0].Subjects[0].Digests, []string{"sha512:ab12"}) {
			t.Errorf("%s: read %+v", name, file)
		}
	}
	if e := mustRead(t, bundled(oneFailed)).Attestations[0].Envelope; string(e.Payload) != oneFailed || e.Signatures[0].KeyID != "ours" || string(e.Signatures[0].Bytes) != "sig" {
		t.Errorf("read the envelope %+v", e)
	}
}

func TestALongPayloadIsDecodedWhole(t *testing.T) {
	for _, length := range []int{500, 501, 502, 100_000} {
		statement := attestation(slsaV1, `"x": "`+strings.Repeat("z", length)+`"`)
		for _, a := range mustRead(t, enveloped(statement)+bundled(statement)).Attestations {
			if string(a.Envelope.Payload) != statement {
				t.Errorf("with %d letters, read %.200s", length, a.Envelope.Payload)
			}
		}
	}
}

func TestAttestedVerdicts(t *testing.T) {
	for text, want := range map[string]evidence.Verdict{
		attestation(testResult, `"result": "WARNED"`):                                         evidence.Satisfies,
		attestation(testResult, `"result": "FAILED", "passedTests": ["a"]`):                   evidence.Violates,
		attestation(summaryV1, `"verificationResult": "PASSED"`):                              evidence.Satisfies,
		attestation(summaryV1, `"verificationResult": "FAILED"`) + attestation(summaryV1, ""): evidence.Violates,
		attestation(summaryV1, `"verificationresult": "PASSED"`):                              evidence.Unresolved,
	} {
		if got := mustRead(t, text).Summary().Verdict; got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestOnlyTheSourceNamesARevision(t *testing.T) {
	const library, shop = `{"uri": "git+https://forge.test/lib", "digest": {"gitCommit": "bb"}}`, `{"uri": "git+https://forge.test/Shop.git@refs/heads/main", "digest": {"sha1": "AA"}}`
	const base, older = `{"uri": "pkg:docker/base", "digest": {"sha256": "cc"}}`, `{"uri": "git+https://forge.test/shop@refs/tags/v1", "digest": {"sha1": "dd"}}`
	built := func(parameters string, dependencies ...string) string {
		return `"buildDefinition": {"externalParameters": {` + parameters + `}, "resolvedDependencies": [` + strings.Join(dependencies, ",") + `]}`
	}
	for predicate, want := range map[string]string{
		built(`"workflow": {"repository": "https://forge.test/shop", "ref": "refs/heads/main"}`, library, older, shop):          "aa",
		built(`"repository": "https://forge.test/shop", "ref": "main"`, older, shop):                                            "aa",
		built(`"source": "https://forge.test/shop"`, library, `{"uri": "https://forge.test/shop", "digest": {"sha256": "aa"}}`): "aa",
		built(`"source": "https://forge.test/shop"`, library):                                                                   "",
		built(`"configSource": `+shop, library):                                                                                 "aa",
		built(`"workflow": "release.yml"`, shop, library):                                                                       "aa",
		built(``, library, `{"name": "inputs/result", "digest": {"sha1": "aa"}}`):                                               "aa",
		built(``, base, library): "",
		`"invocation": {"configSource": ` + shop + `}, "materials": [` + library + `]`: "aa",
		`"materials": [` + shop + `,` + library + `]`:                                  "aa",
	} {
		if got := strings.Join(mustRead(t, attestation(slsaV1, predicate)).Attestations[0].Revisions(), " "); got != want {
			t.Errorf("%s: got %q, want %q", predicate, got, want)
		}
	}
}

func TestInTotoRefusals(t *testing.T) {
	good := attestation(slsaV1, "")
	for text, want := range map[string]string{
		strings.Replace(enveloped(good), "vnd.in-toto+json", "json", 1):                          "payloadType",
		strings.Replace(enveloped(good), `"payload": "`, `"payload": "*`, 1):                     "base64",
		strings.Replace(enveloped(oneFailed), "{", strings.TrimSuffix(good, "}")+",", 1):         "more than one",
		strings.Replace(good, "Statement/v1", "Statement/v9", 1):                                 "_type",
		strings.Replace(good, `"sha512": "AB12"`, "", 1):                                         "no digest",
		strings.Replace(good, `"AB12"`, "1", 1):                                                  "subject[0].digest.sha512",
		enveloped(attestation(testResult, `"failedTests": ["a"], "failedTests": []`)):            "twice",
		enveloped(good + oneFailed):                                                              "payload",
		good + "\n" + enveloped(attestation(testResult, `"passedTests": ["a"]`)):                 "line 2",
		enveloped(attestation(slsaV1, `"x": `+strings.Repeat("[", 70)+strings.Repeat("]", 70))):  "nesting",
		`{"mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json", "messageSignature": {}}`: "no in-toto statement",
		strings.Repeat(good+"\n", 1001):                                                          "1,000",
	} {
		if _, err := evidence.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s: got %v, want %q", text, err, want)
		}
	}
	whole := good + "\n" + bundled(oneFailed)
	for end := len(good) + 2; end < len(whole); end++ {
		if readSoundly(t, whole[:end]) != nil {
			t.Fatalf("read %s", whole[:end])
		}
	}
}

func FuzzInToto(f *testing.F) {
	f.Add(oneFailed)
	f.Add(bundled(oneFailed) + "\n" + enveloped(attestation(summaryV1, `"verifier": {"id": "v"}, "verificationResult": "PASSED"`)))
	f.Add(attestation(slsaV1, `"builder": {"id": "b"}, "materials": [{"uri": "git+https://a/b@c", "digest": {"sha1": "aa"}}]`))
	f.Fuzz(func(t *testing.T, text string) {
		file := readSoundly(t, text)
		if file == nil || file.Format != evidence.InToto {
			return
		}
		for _, a := range file.Attestations {
			checkInert(t, append(a.Revisions(), a.PredicateType, a.Builder, a.Subjects[0].Name, a.Subjects[0].Digests[0])...)
		}
		if more := readSoundly(t, text+"\n"+oneFailed); more != nil && more.Summary().Verdict != evidence.Violates {
			t.Errorf("an added failure gave %+v", more.Summary())
		}
	})
}
