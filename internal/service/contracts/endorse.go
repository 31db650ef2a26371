package contracts

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/model/template"
	"assent/internal/rules/autoaccept"
	"assent/internal/service"
)

// AcceptTemplate records that the caller accepts a template's current version, for the rules to use.
func (o Ops) AcceptTemplate(ctx context.Context, caller service.Caller, in api.AcceptTemplate) (out api.TemplateAcceptance, _ error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.TemplateAcceptance, error) {
		if err := validate.First(tx.Require("accept a template", access.Requester), validate.Line("digest", in.Digest)); err != nil {
			return out, err
		}
		entry, err := tx.Template(ctx, in.ID)
		if err != nil {
			return out, err
		}
		version := entry.Current()
		if version.Digest != in.Digest {
			return out, problem.New(problem.Stale, "What you were shown is not what the template %s says now. Read its version %d before you accept it.", in.ID, version.Number)
		}
		if err := mayEndorse(tx, entry, version); err != nil {
			return out, err
		}
		standing, err := standingEndorsements(ctx, tx, version.Name)
		if err != nil {
			return out, err
		}
		if !slices.ContainsFunc(ofVersion(standing, version), repeatedBy(tx)) {
			mine := &record.Endorsement{
				Template: version.Name, Version: version.Number, Digest: version.Digest, Document: version.JSON,
				Rights: requesterRights(tx), EmailVerified: tx.Is(tx.Member.Email),
			}
			if err := tx.Make(ctx, mine); err != nil {
				return out, err
			}
		}
		return TemplateAcceptance(ctx, tx, entry, version)
	})
}

// WithdrawTemplateAcceptance takes back the caller's acceptances of every version of a template, so that
// a rollback revives none. What a rule has accepted already stays accepted.
func (o Ops) WithdrawTemplateAcceptance(ctx context.Context, caller service.Caller, in api.ByID) (out api.TemplateAcceptance, _ error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.TemplateAcceptance, error) {
		if err := tx.Require("take back the acceptance of a template", access.Requester); err != nil {
			return out, err
		}
		entry, err := tx.Template(ctx, in.ID)
		if err != nil {
			return out, err
		}
		standing, err := standingEndorsements(ctx, tx, entry.Name)
		if err != nil {
			return out, err
		}
		for _, mine := range callersOwn(tx, standing) {
			if err := tx.Append(ctx, &record.Revocation{Subject: mine.ID}); err != nil {
				return out, err
			}
		}
		return TemplateAcceptance(ctx, tx, entry, entry.Current())
	})
}

func mayEndorse(tx *service.Tx, entry *template.Entry, version *template.Version) error {
	current, err := entry.Usable()
	switch authority := autoaccept.Authority(version.Template); {
	case err != nil:
		return err
	case current.Digest != version.Digest:
		return problem.New(problem.Conflict, "Only the version that is in use can be accepted.")
	case tx.Member.Rights.Over(authority, access.Requester) == nil:
		return problem.New(problem.Forbidden, "This template is for %s to accept.", contract.Entitled(authority))
	}
	return nil
}

func requesterRights(tx *service.Tx) access.Rights {
	return slices.DeleteFunc(slices.Clone(tx.Member.Rights), func(r access.Right) bool { return r.Role != access.Requester })
}

// repeatedBy finds the caller's own endorsement. With other grants than then, they may give another.
func repeatedBy(tx *service.Tx) func(*record.Endorsement) bool {
	rights := digest.Of(requesterRights(tx))
	return func(e *record.Endorsement) bool { return e.By.ID == tx.Member.ID && digest.Of(e.Rights) == rights }
}

// standingEndorsements returns the acceptances of a template's versions that nobody took back.
func standingEndorsements(ctx context.Context, tx *service.Tx, name string) ([]*record.Endorsement, error) {
	given, err := tx.Q.ListEndorsements(ctx, tx.Key, name)
	return slices.DeleteFunc(given, func(e *record.Endorsement) bool { return tx.Records.Revoked(e.ID) }), err
}

func ofVersion(all []*record.Endorsement, version *template.Version) []*record.Endorsement {
	return lists.Filter(all, func(e *record.Endorsement) bool { return e.Digest == version.Digest })
}

func callersOwn(tx *service.Tx, all []*record.Endorsement) []*record.Endorsement {
	return lists.Filter(all, func(e *record.Endorsement) bool { return e.By.ID == tx.Member.ID })
}

// TemplateAcceptance says where a version of a template stands with the policy's rules.
func TemplateAcceptance(ctx context.Context, tx *service.Tx, entry *template.Entry, version *template.Version) (api.TemplateAcceptance, error) {
	standing, err := standingEndorsements(ctx, tx, version.Name)
	if err != nil {
		return api.TemplateAcceptance{}, err
	}
	given, err := withoutLeavers(ctx, tx, ofVersion(standing, version))
	refusal := mayEndorse(tx, entry, version)
	if refusal == nil && slices.ContainsFunc(given, repeatedBy(tx)) {
		refusal = problem.New(problem.Conflict, "You have accepted this version.")
	}
	return api.TemplateAcceptance{
		Digest: version.Digest, Areas: autoaccept.Authority(version.Template).Areas, CanAccept: service.Permit(refusal),
		CanWithdraw: api.Permit{Allowed: tx.Member.Rights.Has(access.Requester) && len(callersOwn(tx, standing)) > 0},
		AcceptedBy:  service.Map(given, func(e *record.Endorsement) api.Act { return service.Act(e) }),
		Rules: service.Map(tx.Policy.PreAccepting(version.Name), func(rule policy.PreAccept) api.TemplateRule {
			return api.TemplateRule{PreAccept: rule, Sponsored: len(autoaccept.SponsorRights(tx.Records, rule, given, tx.Now)) > 0}
		}),
	}, err
}
