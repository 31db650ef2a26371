package service

import (
	"cmp"
	"strings"

	"assent/internal/api"
	"assent/internal/base/text"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// OnlyRequests reports whether the caller makes requests, and has no part in building or releasing.
func (tx *Tx) OnlyRequests() bool {
	rights := tx.Member.Rights
	return rights.Has(access.Requester) && !rights.Has(access.Implementer, access.Verifier, access.Reviewer, access.Deployer)
}

// SubjectOf returns a revision's subject, or else the titles of the requests that it claims, if any.
// The revision's outline must be loaded.
func (tx *Tx) SubjectOf(name string) string {
	const mostNamed = 2
	revision := tx.Revision(name)
	if revision.Subject != "" {
		return revision.Subject
	}
	claims := revision.Claims()
	titles := Map(claims[:min(len(claims), mostNamed)], func(c record.Claim) string { return tx.Contract(c.Contract).Definition(c.Version).Title })
	if len(claims) > mostNamed {
		titles = append(titles, "and "+text.Count(len(claims)-mostNamed, "more request"))
	}
	return strings.Join(titles, ", ")
}

// ChangeName names a revision for the caller. One with no subject also gets its id, to tell it from
// other work on the same requests, unless the caller only makes requests.
func (tx *Tx) ChangeName(name string) string {
	switch subject := tx.SubjectOf(name); {
	case tx.Revision(name).Subject != "" || tx.OnlyRequests():
		return cmp.Or(subject, "a change with no description")
	case subject != "":
		return subject + " (revision " + api.ShortRevision(name) + ")"
	default:
		return "revision " + api.ShortRevision(name)
	}
}
