package checkpoint

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"io"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"assent/internal/base/text"
)

const keyName = "assent"

// Key is an instance's private Ed25519 key. It prints as its public half.
type Key struct {
	secret string
	signer note.Signer
	public string
}

// NewSecret makes a private key, as the text that ParseKey reads.
func NewSecret(random io.Reader) (string, error) {
	secret, _, err := note.GenerateKey(random, keyName)
	return secret, err
}

// ParseKey reads a note signer key. Its error never quotes the text.
func ParseKey(secret string) (*Key, error) {
	secret = trim(secret)
	signer, err := note.NewSigner(secret)
	if err != nil {
		return nil, errors.New("this is no private key: one is a single line that starts with PRIVATE+KEY+, as `assent key new` writes it")
	}
	private := ed25519.NewKeyFromSeed(material(secret, 4))
	public, err := note.NewEd25519VerifierKey(signer.Name(), ed25519.PublicKey(private[ed25519.SeedSize:]))
	return &Key{secret: secret, signer: signer, public: public}, err
}

// Public returns the note verifier key, which is what auditors keep.
func (k *Key) Public() string { return k.public }

// Secret returns the private key as its file has it, for a backup.
func (k *Key) Secret() string { return k.secret }

func (k *Key) String() string { return k.public }

// SignNote returns a text that ends in a newline as a signed note. Its first line must say what kind
// of statement it is, so that it cannot be taken for another.
func (k *Key) SignNote(text string) (string, error) { return sign(text, k.signer) }

// Sign returns the plain Ed25519 signature of a message, such as the encoding that DSSE signs.
func (k *Key) Sign(message []byte) ([]byte, error) { return k.signer.Sign(message) }

// PublicKey returns the Ed25519 key inside a note verifier key.
func PublicKey(key string) (ed25519.PublicKey, error) {
	if _, err := verifier(trim(key)); err != nil {
		return nil, err
	}
	return material(trim(key), 2), nil
}

func verifier(key string) (note.Verifier, error) {
	v, err := note.NewVerifier(key)
	if err != nil {
		return nil, errors.New("the key is no public key of a ledger: one looks like assent+1a2b3c4d+AQID..., as GET /api/v1/ledger/key gives it")
	}
	return v, nil
}

// material returns the bytes of a key that the note package has accepted, which follow some
// fields and the algorithm's number.
func material(key string, fields int) []byte {
	raw, _ := base64.StdEncoding.DecodeString(strings.SplitN(key, "+", fields+1)[fields])
	return raw[1:]
}

func sign(text string, signers ...note.Signer) (string, error) {
	signed, err := note.Sign(&note.Note{Text: text}, signers...)
	return string(signed), err
}

func trim(saved string) string { return strings.TrimSpace(text.TrimBOM(saved)) }
