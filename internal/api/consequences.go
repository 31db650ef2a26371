package api

import (
	"slices"

	"assent/internal/base/lists"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// ToldField is the field in which a form lists the Keys of the consequences that its page has told of.
const ToldField = "_told"

// Consequences is what an act does, or would do, to releases that were asked for.
type Consequences struct {
	Released []AffectedRelease `json:"released,omitempty"`
	// Ended holds those that are superseded or cancelled.
	Ended    []AffectedRelease `json:"ended,omitempty"`
	Rejected []AffectedRelease `json:"rejected,omitempty"`
}

// AffectedRelease is a transition that an act decides or ends.
type AffectedRelease struct {
	Transition  string `json:"transition"`
	Environment string `json:"environment"`
	Revision    string `json:"revision"`
	Subject     string `json:"subject,omitempty"`
	URL         string `json:"url"`
}

// ReleaseOf returns the consequences of releasing a revision, leaving aside what that would end.
func ReleaseOf(revision, environment string) Consequences {
	return Consequences{Released: []AffectedRelease{{Revision: revision, Environment: environment}}}
}

// Keys names each consequence that a person must be told of beforehand. A release is named by what goes where,
// since its transition may not exist yet.
func (c Consequences) Keys() []string {
	return slices.Concat(
		lists.Map(c.Released, func(r AffectedRelease) string { return r.Environment + " " + r.Revision }),
		lists.Map(c.Ended, func(r AffectedRelease) string { return r.Transition }),
	)
}

// RejectionTakenBack reports whether reviewers alone rejected it, and none of their rejections stands any longer.
func (t Transition) RejectionTakenBack() bool {
	return t.Status == record.Rejected && t.Effect == nil &&
		!slices.ContainsFunc(t.Reasons, func(r reason.Reason) bool { return r.Code.Rejects() && r.Code != reason.ReviewerRejected }) &&
		!slices.ContainsFunc(t.Reviews, func(r Review) bool { return r.Decision == record.Reject && r.Stands })
}
