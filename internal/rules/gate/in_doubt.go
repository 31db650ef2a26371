package gate

// A Doubt is why a release that has a request may not do what the request promises. It decides no outcome.
type Doubt string

// The doubts about a request.
const (
	Unverified Doubt = "unverified" // a required check is not satisfied, as after a waiver
	Reverted   Doubt = "reverted"   // the release's history takes out work on it
)
