package record

import (
	"encoding/json"

	"assent/internal/model/access"
)

// Endorsement is a requester's acceptance of one version of a template. It keeps the template, since
// one of the instance's is nowhere else in the project's ledger.
type Endorsement struct {
	Header
	Template string          `json:"template"`
	Version  int             `json:"version"`
	Digest   string          `json:"digest"`
	Document json.RawMessage `json:"document"`
	// Rights are all that its maker held as a requester. It reaches no further than they did.
	Rights access.Rights `json:"rights"`
	// EmailVerified is set if the provider vouched for its maker's email, by which a rule names its sponsor.
	EmailVerified bool `json:"email_verified,omitempty"`
}

// ByRule is the authority of a commitment that no person made.
type ByRule struct {
	Name            string `json:"name"`
	Policy          int    `json:"policy"`
	Sponsor         string `json:"sponsor"`
	Template        string `json:"template"`
	TemplateVersion int    `json:"template_version"`
	TemplateDigest  string `json:"template_digest"`
	Endorsement     string `json:"endorsement"`
	// AnyCase is set if areas matched in any letter case. Under release 1.0.0 they did not.
	AnyCase bool `json:"any_case,omitempty"`
}

// Ruling says why the rules for a version's template left some of its clauses to a person. It
// grants nothing, and no decision reads it.
type Ruling struct {
	Header
	Contract string `json:"contract"`
	Version  int    `json:"version"`
	// Left holds a sentence for each such clause, by its id.
	Left map[string]string `json:"left"`
}
