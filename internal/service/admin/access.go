package admin

import (
	"context"
	"maps"
	"slices"
	"strings"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Access says who can do what, and where nobody can.
func (o Ops) Access(ctx context.Context, caller service.Caller, in api.InProject) (api.Access, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Access, error) {
		histories, err := OpenContracts(ctx, tx)
		if err != nil {
			return api.Access{}, err
		}
		out, err := AccessIn(ctx, o.Service, tx, histories)
		if err != nil {
			return out, err
		}
		out.ForgeMembers, err = forgeMembers(ctx, tx)
		return out, err
	})
}

// OpenContracts loads the contracts that are not retired.
func OpenContracts(ctx context.Context, tx *service.Tx) ([]*contract.History, error) {
	rows, err := tx.Q.ListOpenContracts(ctx, []string{tx.Key})
	keys := service.Map(rows, func(row db.ListOpenContractsRow) string { return row.Contract })
	if err == nil {
		err = tx.LoadContracts(ctx, keys...)
	}
	return service.Map(keys, tx.Contract), err
}

// AccessIn is Access within a transaction that has loaded the open contracts.
func AccessIn(ctx context.Context, s *service.Service, tx *service.Tx, open []*contract.History) (api.Access, error) {
	tokens, err := tx.Q.ListUnrevokedTokens(ctx, tx.Key)
	if err != nil {
		return api.Access{}, err
	}
	signers, err := tx.Q.ListUnrevokedSigners(ctx, tx.Key)
	all := holdersOf(s, tx, tokens)
	for _, signer := range signers {
		right, caveats := asItActs(tx.Policy, signer.Member().Rights[0], false)
		role := api.HeldRole{Right: right, URL: tx.URL("signers", signer.ID), Caveats: caveats}
		all = append(all, api.Holder{Name: signer.Name, Kind: api.SigningKey, Roles: []api.HeldRole{role}})
	}
	return api.Access{Holders: all, Abilities: all.abilities(tx.Policy, open)}, err
}

type holders []api.Holder

// holdersOf puts together the grants that match the same claims. People come first, by name.
func holdersOf(s *service.Service, tx *service.Tx, tokens []*record.Token) holders {
	people := map[string]api.Holder{}
	give := func(claims map[string]string, role api.HeldRole) {
		name, kind := grantee(claims)
		people[name] = api.Holder{Name: name, Kind: kind, Roles: append(people[name].Roles, role)}
	}
	for _, email := range s.Admins {
		for _, right := range s.AdminRights() {
			give(map[string]string{"email": email}, api.HeldRole{Right: right})
		}
	}
	var forJobs []*record.Grant
	for _, grant := range tx.Records.Grants {
		switch {
		case !honoured(s, grant) || validity(tx, grant.Right()) != api.Active:
		case grant.Workload:
			forJobs = append(forJobs, grant)
		default:
			give(grant.Claims, heldByGrant(tx, grant))
		}
	}
	all := service.Map(slices.Sorted(maps.Keys(people)), func(name string) api.Holder { return people[name] })
	all = append(all, jobHolders(tx, forJobs)...)
	for _, token := range tokens {
		if tx.Lasts(token.Member().Rights, tx.Now) {
			all = append(all, api.Holder{Name: token.Name, Kind: api.Machine, Roles: heldByToken(tx, token)})
		}
	}
	return all
}

func heldByGrant(tx *service.Tx, grant *record.Grant) api.HeldRole {
	right, caveats := grantAsItActs(tx, grant)
	return api.HeldRole{Right: right, URL: tx.URL("grants", grant.ID), Caveats: caveats}
}

// heldByToken gives the token's caveats once, with the role that they are about.
func heldByToken(tx *service.Tx, token *record.Token) []api.HeldRole {
	telling, caveats := tokenAsItActs(tx, token)
	return service.Map(token.Member().Rights, func(right access.Right) api.HeldRole {
		role := api.HeldRole{Right: right, URL: tx.URL("tokens", token.ID)}
		if right.Role == telling.Role {
			role.Right, role.Caveats = telling, caveats
		}
		return role
	})
}

// grantee names whoever has some claims. An email or a subject is one person, whatever else they must have.
func grantee(claims map[string]string) (string, api.HolderKind) {
	switch {
	case claims["email"] != "":
		return access.FoldEmail(claims["email"]), api.OnePerson
	case claims["sub"] != "":
		return "The person with the id " + claims["sub"], api.OnePerson
	default:
		pairs := service.Map(slices.Sorted(maps.Keys(claims)), func(name string) string { return name + ": " + claims[name] })
		return "Anyone with " + strings.Join(pairs, " and "), api.Group
	}
}
