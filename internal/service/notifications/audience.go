// Package notifications tells whoever can act. The inbox decides who that is: this package reads
// each person's, and sends what it has not sent before.
package notifications

import (
	"context"
	"math"
	"slices"
	"time"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/service"
	"assent/internal/service/views"
)

// Ops is the operations on notifications.
type Ops struct{ *service.Service }

// member is a person or a machine with a role in a project.
type member struct {
	caller service.Caller
	rights access.Rights
	// address is empty for one who is not to be mailed.
	address string
}

// audience is all who can be told about one project.
type audience struct {
	project  string
	now      time.Time
	members  []member
	channels []db.ListChannelsRow
}

// audience leaves out those whose inbox nobody would be told of.
func (o Ops) audience(ctx context.Context, project string) (audience, error) {
	return service.Read(ctx, o.Service, service.System(), project, func(tx *service.Tx) (a audience, err error) {
		a = audience{project: project, now: tx.Now}
		if a.channels, err = tx.Q.ListChannels(ctx, project); err != nil {
			return a, err
		}
		a.channels = slices.DeleteFunc(a.channels, func(c db.ListChannelsRow) bool { return c.Stopped })
		if len(a.channels) == 0 && !o.Notify.Mails() {
			return a, nil
		}
		a.members, err = o.people(ctx, tx)
		if err != nil || len(a.channels) == 0 {
			a.members = slices.DeleteFunc(a.members, func(m member) bool { return m.address == "" })
			return a, err
		}
		tokens, err := tx.Q.ListTokens(ctx, project, math.MaxInt64, math.MaxInt32)
		for _, row := range tokens {
			if token := row.Record; tx.Lasts(token.Member().Rights, tx.Now) {
				a.members = append(a.members, member{caller: service.Caller{Token: token}})
			}
		}
		return a, err
	})
}

// people returns those who hold a role now, each address once.
func (o Ops) people(ctx context.Context, tx *service.Tx) (people []member, err error) {
	identities, err := o.identities(ctx, tx)
	if err != nil {
		return nil, err
	}
	muted, err := tx.Q.ListMutes(ctx, tx.Key)
	if err != nil {
		return nil, err
	}
	gone, err := tx.Q.ListGoneAddresses(ctx, tx.Key)
	taken := map[string]bool{}
	for _, person := range identities {
		m, address := member{caller: service.Caller{Person: &person}}, addressOf(&person)
		m.rights = slices.Concat(tx.Records.Member(person, tx.Now).Rights, o.RightsEverywhere(m.caller))
		if len(m.rights) == 0 || taken[address] {
			continue
		}
		if o.Notify.Mails() && !slices.Contains(muted, address) && !slices.Contains(gone, address) {
			m.address = address
		}
		people, taken[address] = append(people, m), address != ""
	}
	return people, err
}

// identities lists all who might hold a role: first as the provider last knew them, then as an admin named them.
func (o Ops) identities(ctx context.Context, tx *service.Tx) (identities []access.Identity, err error) {
	if o.Local != nil {
		return []access.Identity{*o.Local}, nil
	}
	known, err := tx.Q.ListKnownPeople(ctx)
	for _, row := range known {
		if !row.Recent {
			row.Identity.Claims = nil // they may have left their groups since
		}
		if row.Identity.Issuer == o.Issuer {
			identities = append(identities, row.Identity)
		}
	}
	named := slices.Clone(o.Admins)
	for _, grant := range tx.Records.Grants {
		named = append(named, grant.Claims["email"])
	}
	for _, email := range validate.Set(service.Map(named, access.FoldEmail)) {
		identities = append(identities, access.Identity{Issuer: o.Issuer, Subject: "mailto:" + email, Name: email, Email: email, EmailVerified: true})
	}
	return identities, err
}

func addressOf(person *access.Identity) string {
	if person == nil || !person.EmailVerified {
		return ""
	}
	return access.FoldEmail(person.Email)
}

func (o Ops) inbox(ctx context.Context, caller service.Caller, project string) (api.Inbox, error) {
	//nolint:forbidigo // People are told exactly what their inbox shows, so it is read as each of them.
	return views.Ops{Service: o.Service}.InboxOf(ctx, caller, project)
}
