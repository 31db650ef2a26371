package admin

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// wholeGrant is GrantView with what revoking the grant leaves its holders, and takes from the caller.
func (o Ops) wholeGrant(ctx context.Context, tx *service.Tx, grant *record.Grant) (api.Grant, error) {
	view := GrantView(tx, grant)
	holders, err := knownHolders(ctx, tx, grant)
	view.AlsoHeld, view.Loss = o.alsoHeld(tx, grant, holders), loss(tx.Member.Rights, grant.ID)
	return view, err
}

// knownHolders returns whom a grant is for. Only an admin learns what else one person's sign-in had, such as their groups.
func knownHolders(ctx context.Context, tx *service.Tx, grant *record.Grant) ([]access.Identity, error) {
	holders := []access.Identity{standIn(grant)}
	if !NamesOnePerson(grant) || !tx.Member.Rights.Has(access.Admin) {
		return holders, nil
	}
	known, err := tx.Q.ListKnownPeople(ctx)
	for _, row := range known {
		if grant.Matches(row.Identity) {
			holders = append(holders, row.Identity)
		}
	}
	return holders, err
}

func (o Ops) alsoHeld(tx *service.Tx, grant *record.Grant, holders []access.Identity) (others []api.OtherGrant) {
	person := grant.Person()
	for _, other := range tx.Records.Grants {
		theirs := slices.ContainsFunc(holders, other.Matches) || other.Issuer == grant.Issuer && other.IsFor(person)
		if theirs && other.ID != grant.ID && other.Role == grant.Role && validity(tx, other.Right()) == api.Active {
			name, _ := grantee(other.Claims)
			others = append(others, api.OtherGrant{Name: name, HeldRole: heldByGrant(tx, other)})
		}
	}
	named := slices.ContainsFunc(holders, func(id access.Identity) bool { return !id.Workload && o.IsAdmin(service.Caller{Person: &id}) })
	for _, right := range o.AdminRights() {
		if named && right.Role == grant.Role {
			name, _ := grantee(grant.Claims)
			others = append(others, api.OtherGrant{Name: name, HeldRole: api.HeldRole{Right: right}})
		}
	}
	return others
}

// loss says what an admin with some rights loses for good without one grant.
func loss(rights access.Rights, grant string) api.Loss {
	left := slices.DeleteFunc(slices.Clone(rights), func(r access.Right) bool { return r.Grant == grant })
	switch {
	case !rights.Has(access.Admin) || left.Has(access.Admin):
		return ""
	case len(left) == 0:
		return api.LosesAccess
	default:
		return api.LosesAdmin
	}
}
