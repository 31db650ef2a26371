package admin

import (
	"context"
	"slices"
	"strings"
	"time"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// CreateToken makes a machine, and returns its secret this once. A retry replaces it.
func (o Ops) CreateToken(ctx context.Context, caller service.Caller, in api.NewToken) (api.Token, error) {
	return service.WriteSecret(ctx, o.Service, caller, in.Project, func(tx *service.Tx, earlier string) (api.Token, string, error) {
		view, err := createToken(ctx, tx, in)
		if err == nil && earlier != "" {
			view.Replaces = earlier
			err = revoke(ctx, tx, earlier, false)
		}
		return view, view.ID, err
	})
}

func createToken(ctx context.Context, tx *service.Tx, in api.NewToken) (api.Token, error) {
	if err := validate.First(tx.Require("make a token", access.Admin), validToken(in, tx.Now), validReach(tx.Policy, in.Roles, in.Environments, nil)); err != nil {
		return api.Token{}, err
	}
	token := &record.Token{
		Name: strings.TrimSpace(in.Name), Roles: validate.Set(in.Roles), Grade: verifierGrade(in.Grade, in.Roles...),
		Environments: in.Environments, Owner: access.FoldEmail(in.Owner), ExpiresAt: utc(in.ExpiresAt),
	}
	if token.Owner == "" && slices.Contains(token.Roles, access.Implementer) {
		if tx.Member.Email == "" {
			return api.Token{}, problem.Field("owner", "an implementer's token needs an owner, and your sign-in gave no email; name one")
		}
		token.Owner = tx.Member.Email
	}
	err := tx.Make(ctx, token)
	view := tokenView(tx, token)
	view.Caveats = append(view.Caveats, droppedGrade(in.Grade, token.Grade)...)
	if err == nil {
		view.Token, err = tx.NewTokenSecret(ctx, token)
	}
	return view, err
}

func validToken(in api.NewToken, now time.Time) error {
	if len(in.Roles) == 0 {
		return problem.Field("roles", "give the token at least one role")
	}
	return validate.First(
		validate.Line("name", in.Name),
		validate.Each("roles", in.Roles, func(field string, role access.Role) error {
			if role.NeedsPerson() {
				return problem.Field(field, "only a person can be a %s; give them a grant instead", role)
			}
			return validate.OneOf(field, role, access.Viewer, access.Implementer, access.Verifier, access.Deployer)
		}),
		validate.Optional("owner", in.Owner, validate.Email),
		validLimits(in.Environments, in.Grade, in.ExpiresAt, now),
	)
}

// RevokeToken ends a token at once. One that was already revoked can still be marked compromised.
func (o Ops) RevokeToken(ctx context.Context, caller service.Caller, in api.RevokeToken) (api.None, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.None, error) {
		if err := tx.Require("revoke a token", access.Admin); err != nil {
			return api.None{}, err
		}
		if _, err := tx.Q.GetToken(ctx, tx.Key, in.ID); err != nil {
			return api.None{}, service.Found(err, "token", in.ID)
		}
		return api.None{}, revoke(ctx, tx, in.ID, in.Compromised)
	})
}

// Token returns a token, without its secret.
func (o Ops) Token(ctx context.Context, caller service.Caller, in api.ByID) (api.Token, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Token, error) {
		token, err := tx.Q.GetToken(ctx, tx.Key, in.ID)
		if err != nil {
			return api.Token{}, service.Found(err, "token", in.ID)
		}
		return tokenView(tx, token), nil
	})
}

// Tokens lists the tokens, ended ones too.
func (o Ops) Tokens(ctx context.Context, caller service.Caller, in api.ListIn) (api.List[api.Token], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Token], error) {
		rows, next, err := service.Page(in.Paging, func(w service.Window) ([]db.ListTokensRow, error) {
			return tx.Q.ListTokens(ctx, tx.Key, w.Before, w.Most)
		}, func(row db.ListTokensRow) int64 { return row.Entry })
		items := service.Map(rows, func(row db.ListTokensRow) api.Token { return tokenView(tx, row.Record) })
		return api.List[api.Token]{Items: items, Next: next}, err
	})
}

func tokenView(tx *service.Tx, t *record.Token) api.Token {
	right, caveats := tokenAsItActs(tx, t)
	view := api.Token{
		ID: t.ID, Status: validity(tx, access.Right{Grant: t.ID, ExpiresAt: t.ExpiresAt}), Act: service.Act(t),
		NewToken: api.NewToken{Name: t.Name, Roles: t.Roles, Grade: right.Grade, Environments: t.Environments, Owner: t.OwnerOrMaker(), ExpiresAt: t.ExpiresAt},
	}
	if view.Status == api.Active {
		view.Caveats = caveats
	}
	return view
}
