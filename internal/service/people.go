package service

import (
	"context"
	"maps"
	"slices"

	"assent/internal/model/access"
)

// mostNamed is how many people are named before their role says it better.
const mostNamed = 3

// FewHolding returns the sorted emails of the people who hold a role and may do something with it.
// It returns none if they are too many to name, or a group is among them.
func (tx *Tx) FewHolding(role access.Role, may func(email string, held access.Rights) bool) []string {
	rights := map[string]access.Rights{} // by email, which a group's grant lacks
	for _, grant := range tx.Records.Grants {
		if grant.Role == role && !grant.Right().Expired(tx.Now) && !tx.Records.Revoked(grant.ID) {
			email := access.FoldEmail(grant.Claims["email"])
			rights[email] = append(rights[email], grant.Right())
		}
	}
	maps.DeleteFunc(rights, func(email string, held access.Rights) bool { return !may(email, held) })
	if rights[""] != nil || len(rights) > mostNamed {
		return nil
	}
	return slices.Sorted(maps.Keys(rights))
}

// NamesByEmail returns the names of the project's people, where they are known.
func (tx *Tx) NamesByEmail(ctx context.Context) (map[string]string, error) {
	rows, err := tx.Q.ListNamesByEmail(ctx, tx.Key)
	names := map[string]string{}
	for _, row := range rows {
		names[row.Email] = row.Name
	}
	return names, err
}
