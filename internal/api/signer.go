package api

import (
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// NewSigner registers a public key whose attestations count as a verifier's.
type NewSigner struct {
	InProject
	Name         string       `json:"name"`
	Key          string       `json:"key" doc:"The public key, in PEM: Ed25519, ECDSA or RSA."`
	KeyID        string       `json:"key_id,omitempty" doc:"What its envelopes call the key, if that is a name and no hash of it."`
	Grade        access.Grade `json:"grade,omitempty" doc:"separate_context unless given."`
	Environments Names        `json:"environments,omitempty"`
}

// Signer is a registered key.
type Signer struct {
	ID string `json:"id"`
	NewSigner
	Algorithm   string   `json:"algorithm"`
	Fingerprint string   `json:"fingerprint"`
	Status      Validity `json:"status"`
	Caveats     []string `json:"caveats,omitempty" doc:"What it names and does not give, and why."`
	Act
}

// RevokeSigner ends a signer.
type RevokeSigner struct {
	ByID
	Compromised bool `query:"compromised" json:"-" doc:"Also void the passes that it signed."`
}

// SignatureState says what came of a file's signatures.
type SignatureState string

// Only Signed adds anything to evidence.
const (
	Signed    SignatureState = "verified"
	Unchecked SignatureState = "unchecked"
	Unsigned  SignatureState = "unsigned"
)

// Attestation is what a file of in-toto statements adds to its evidence.
type Attestation struct {
	Signature SignatureState `json:"signature" doc:"verified, unchecked or unsigned."`
	Signer    string         `json:"signer,omitempty" doc:"The id of the signer who is the evidence's producer."`
	PostedBy  *Who           `json:"posted_by,omitempty" doc:"Set if a signer is the producer."`
	// Statements holds the first 20.
	Statements []record.Attested `json:"statements"`
}
