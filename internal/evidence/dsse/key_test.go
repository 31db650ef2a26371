package dsse_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"

	"assent/internal/evidence"
	"assent/internal/evidence/dsse"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func publicPEM(key crypto.Signer) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Public()))}))
}

func onCurve(curve elliptic.Curve) crypto.Signer { return must(ecdsa.GenerateKey(curve, rand.Reader)) }

func TestEachSchemeVerifiesOnlyWhatWasSigned(t *testing.T) {
	large := must(rsa.GenerateKey(rand.Reader, 2048))
	for name, scheme := range map[string]struct {
		key     crypto.Signer
		options crypto.SignerOpts
	}{
		"Ed25519": {ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), crypto.Hash(0)},
		"P-256":   {onCurve(elliptic.P256()), crypto.SHA256},
		"P-384":   {onCurve(elliptic.P384()), crypto.SHA384},
		"P-521":   {onCurve(elliptic.P521()), crypto.SHA512},
		"PKCS 1":  {large, crypto.SHA256},
		"PSS":     {large, &rsa.PSSOptions{Hash: crypto.SHA256}},
	} {
		pasted := "\ufeff  " + strings.ReplaceAll(publicPEM(scheme.key), "\n", " \r\n  ")
		key := must(dsse.ParseKey(pasted))
		sound := must(crypto.SignMessage(scheme.key, rand.Reader, []byte("DSSEv1 4 kind 2 {}"), scheme.options))
		for _, row := range []struct {
			kind, payload, id string
			signed, forged    bool
		}{
			{"kind", "{}", "", true, false},
			{"kind", "{}", "any name", true, false},
			{"kind", "[]", "", false, false},
			{"kind", "[]", key.IDs[0], false, true},
			{"sort", "{}", key.IDs[1], false, true},
		} {
			signed, forged := key.Check(&evidence.Envelope{PayloadType: row.kind, Payload: []byte(row.payload), Signatures: []evidence.Signature{{}, {KeyID: row.id, Bytes: sound}}})
			if signed != row.signed || forged != row.forged || key.PEM != publicPEM(scheme.key) {
				t.Errorf("%s: %+v gave signed %t, forged %t", name, row, signed, forged)
			}
		}
	}
}

func TestWhatIsNoUsableKeyIsRefused(t *testing.T) {
	good := onCurve(elliptic.P256())
	for text, want := range map[string]string{
		"":                                "one public key",
		publicPEM(good) + publicPEM(good): "one public key",
		strings.ReplaceAll(publicPEM(good), "\n", " "):                                                              "line breaks",
		publicPEM(must(rsa.GenerateKey(rand.Reader, 1024))):                                                         "2,048",
		publicPEM(onCurve(elliptic.P224())):                                                                         "P-256",
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(good))})): "private key",
	} {
		if _, err := dsse.ParseKey(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}
