package admin

import (
	"cmp"
	"context"
	"slices"
	"time"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Grant gives a role.
func (o Ops) Grant(ctx context.Context, caller service.Caller, in api.NewGrant) (api.Grant, error) {
	var account *record.LinkedAccount
	if in.ForgeAccount != "" {
		var err error
		account, err = o.findAccount(ctx, caller, in.Project, in.ForgeAccount, func(tx *service.Tx) (*record.Grant, error) { return o.newGrant(ctx, tx, in) })
		if err != nil {
			return api.Grant{}, err
		}
	}
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Grant, error) {
		grant, err := o.newGrant(ctx, tx, in)
		if err == nil && account != nil {
			err = link(tx, grant, account)
		}
		if err != nil {
			return api.Grant{}, err
		}
		if err := tx.Make(ctx, grant); err != nil {
			return api.Grant{}, err
		}
		view, err := o.wholeGrant(ctx, tx, grant)
		view.Caveats = append(view.Caveats, droppedGrade(in.Grade, grant.Grade)...)
		return view, err
	})
}

func (o Ops) newGrant(ctx context.Context, tx *service.Tx, in api.NewGrant) (*record.Grant, error) {
	issuer, workload, unfit := o.issuerOf(in)
	if err := validate.First(tx.Require("grant a role", access.Admin), unfit, validGrant(in, tx.Now)); err != nil {
		return nil, err
	}
	if in.AnyRevision && !workload {
		return nil, problem.Field("any_revision", "only a CI job is tied to a revision; name its issuer, or leave this out")
	}
	grant := &record.Grant{
		Role: in.Role, Issuer: issuer, Workload: workload, Claims: in.Claims, Environments: in.Environments, Areas: in.Areas,
		Grade: verifierGrade(in.Grade, in.Role), Aliases: service.Map(in.Aliases, access.FoldEmail), ExpiresAt: utc(in.ExpiresAt),
		AnyRevision: in.AnyRevision,
	}
	return grant, validate.First(validReach(tx.Policy, []access.Role{in.Role}, in.Environments, in.Areas), validClaims(ctx, tx, grant))
}

func validGrant(in api.NewGrant, now time.Time) error {
	switch {
	case len(in.Claims) == 0:
		return problem.Field("claims", "say whom the role is for, by at least one claim, such as an email")
	case in.Role == access.Admin && len(in.Environments) > 0:
		return problem.Field("environments", "an admin acts on the whole project, and cannot be limited to environments")
	}
	return validate.First(
		validate.OneOf("role", in.Role, access.Roles()...),
		validate.Pairs("claims", in.Claims),
		validate.Optional("claims.email", in.Claims["email"], validate.Email),
		validate.Each("areas", in.Areas, validate.Line),
		validate.Each("aliases", in.Aliases, validate.Email),
		validLimits(in.Environments, in.Grade, in.ExpiresAt, now),
	)
}

func validLimits(environments []string, grade access.Grade, expires *time.Time, now time.Time) error {
	if expires != nil && (!expires.After(now) || expires.UTC().Year() > 9999) {
		return problem.Field("expires_at", "this must be in the future")
	}
	return validate.First(
		validate.Each("environments", environments, validate.Pattern),
		validate.OneOf("grade", cmp.Or(grade, access.SeparateContext), access.Grades()...),
	)
}

// verifierGrade returns the grade to store. Only a verifier has one.
func verifierGrade(grade access.Grade, roles ...access.Role) access.Grade {
	if !slices.Contains(roles, access.Verifier) {
		return ""
	}
	return cmp.Or(grade, access.SeparateContext)
}

func utc(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.UTC())
}

// RevokeGrant ends a grant at once. What was done under it still stands, but for approvals, unless
// it was for CI jobs and is revoked as compromised.
func (o Ops) RevokeGrant(ctx context.Context, caller service.Caller, in api.RevokeToken) (api.Grant, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Grant, error) {
		if err := tx.Require("revoke a grant", access.Admin); err != nil {
			return api.Grant{}, err
		}
		grant := record.Find(tx.Records.Grants, in.ID)
		switch {
		case grant == nil:
			return api.Grant{}, service.Missing("grant", in.ID)
		case in.Compromised && !grant.Workload:
			return api.Grant{}, problem.Field("compromised", "only a grant for CI jobs can be revoked as compromised; leave this out")
		}
		if err := revoke(ctx, tx, in.ID, in.Compromised); err != nil {
			return api.Grant{}, err
		}
		return o.wholeGrant(ctx, tx, grant)
	})
}

func revoke(ctx context.Context, tx *service.Tx, id string, compromised bool) error {
	if tx.Records.Compromised(id) || tx.Records.Revoked(id) && !compromised {
		return nil
	}
	return tx.Append(ctx, &record.Revocation{Subject: id, Compromised: compromised})
}

// GetGrant returns a grant.
func (o Ops) GetGrant(ctx context.Context, caller service.Caller, in api.ByID) (api.Grant, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Grant, error) {
		grant := record.Find(tx.Records.Grants, in.ID)
		if grant == nil {
			return api.Grant{}, service.Missing("grant", in.ID)
		}
		return o.wholeGrant(ctx, tx, grant)
	})
}

// Grants lists the grants, ended ones too.
func (o Ops) Grants(ctx context.Context, caller service.Caller, in api.ListIn) (api.Grants, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Grants, error) {
		grants, next, err := service.Page(in.Paging, func(w service.Window) (grants []*record.Grant, _ error) {
			for _, grant := range slices.Backward(tx.Records.Grants) {
				if grant.Entry < w.Before && len(grants) < int(w.Most) {
					grants = append(grants, grant)
				}
			}
			return grants, nil
		}, func(grant *record.Grant) int64 { return grant.Entry })
		if err != nil {
			return api.Grants{}, err
		}
		members, err := forgeMembers(ctx, tx)
		items := service.Map(grants, func(grant *record.Grant) api.Grant { return GrantView(tx, grant) })
		return api.Grants{List: api.List[api.Grant]{Items: items, Next: next}, ForgeMembers: members}, err
	})
}

// GrantView returns a grant as the API shows it.
func GrantView(tx *service.Tx, g *record.Grant) api.Grant {
	view := api.Grant{
		ID: g.ID, Workload: g.Workload, Status: validity(tx, g.Right()), Act: service.Act(g),
		NewGrant: api.NewGrant{
			Role: g.Role, Claims: g.Claims, Issuer: g.Issuer, Environments: g.Environments, Areas: g.Areas,
			Grade: g.Grade, AnyRevision: g.AnyRevision, Aliases: g.Aliases, ExpiresAt: g.ExpiresAt,
		},
	}
	right, caveats := grantAsItActs(tx, g)
	if view.Status == api.Active {
		view.Grade, view.Caveats = right.Grade, caveats
	}
	if g.ForgeAccount != nil {
		view.ForgeAccount = g.ForgeAccount.Login
	}
	return view
}

func validity(tx *service.Tx, right access.Right) api.Validity {
	switch {
	case tx.Records.Compromised(right.Grant):
		return api.Compromised
	case tx.Records.Revoked(right.Grant):
		return api.Revoked
	case right.Expired(tx.Now):
		return api.Expired
	default:
		return api.Active
	}
}
