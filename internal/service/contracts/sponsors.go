package contracts

import (
	"context"
	"fmt"
	"slices"

	"assent/db"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/autoaccept"
	"assent/internal/service"
)

// withoutLeavers returns the endorsements, changed so that one makes nobody a sponsor if it was given under a
// group that its maker is not known to be in any longer.
func withoutLeavers(ctx context.Context, tx *service.Tx, given []*record.Endorsement) ([]*record.Endorsement, error) {
	known, err := tx.Q.ListKnownPeople(ctx)
	return service.Map(given, func(e *record.Endorsement) *record.Endorsement {
		var maker access.Identity
		if i := slices.IndexFunc(known, func(row db.ListKnownPeopleRow) bool { return row.Identity.Actor().ID == e.By.ID }); i >= 0 {
			maker = known[i].Identity
			if !known[i].Recent {
				maker.Claims = nil
			}
		}
		left := slices.ContainsFunc(tx.Records.Grants, func(grant *record.Grant) bool {
			used := slices.ContainsFunc(e.Rights, func(r access.Right) bool { return r.Grant == grant.ID })
			return used && !tx.Records.Revoked(grant.ID) && !grant.Matches(maker)
		})
		now := *e
		now.EmailVerified = e.EmailVerified && !left // a rule knows its sponsor only by a verified email
		return &now
	}), err
}

// decideByRule leaves to a person what a rule would accept on a leaver's authority. It only takes commitments away,
// since a replay cannot see who was in a group, and must find each that is made.
func decideByRule(ctx context.Context, tx *service.Tx, key string, endorsements []*record.Endorsement) (autoaccept.Outcome, error) {
	current, err := withoutLeavers(ctx, tx, endorsements)
	outcome, sponsored := autoaccept.Decide(tx.Project, key, endorsements), autoaccept.Decide(tx.Project, key, current)
	var kept []*record.Commitment
	for _, c := range outcome.Commitments {
		if slices.ContainsFunc(sponsored.Commitments, func(s *record.Commitment) bool { return *s.Rule == *c.Rule && len(s.Clauses) >= len(c.Clauses) }) {
			kept = append(kept, c)
			continue
		}
		for _, clause := range c.Clauses {
			outcome.Left[clause.ID] = fmt.Sprintf("The sponsor of the rule %s, %s, is a requester through a group, and must sign in to show that they are still in it.", c.Rule.Name, c.Rule.Sponsor)
		}
	}
	outcome.Commitments = kept
	return outcome, err
}
