package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/text"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Policy returns a version of the policy.
func (o Ops) Policy(ctx context.Context, caller service.Caller, in api.GetPolicy) (api.Policy, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Policy, error) {
		if in.Version < 0 || in.Version > tx.Records.Policy.Version {
			return api.Policy{}, service.Missing("policy version", strconv.Itoa(in.Version))
		}
		stored, err := tx.Q.GetPolicy(ctx, tx.Key, cmp.Or(in.Version, tx.Records.Policy.Version))
		if err != nil {
			return api.Policy{}, err
		}
		return policyView(tx, stored)
	})
}

// SetPolicy stores the next version of the policy, unless it equals the latest. YAML that differs only in its
// comments or its layout is a version too, and voids no approval.
func (o Ops) SetPolicy(ctx context.Context, caller service.Caller, in api.NewPolicy) (api.Policy, error) {
	proposal, invalid := service.ParseDocument(in.Document, policy.Parse)
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Policy, error) {
		if err := validate.First(tx.Require("change the policy", access.Admin), invalid); err != nil {
			return api.Policy{}, err
		}
		latest, err := tx.Q.GetPolicy(ctx, tx.Key, tx.Records.Policy.Version)
		switch {
		case err != nil:
			return api.Policy{}, err
		case digest.Of(latest.Document) == digest.Of(proposal.JSON) && !rewritten(in.Document, latest):
			return policyView(tx, latest)
		case in.Base != latest.Version:
			return api.Policy{}, stalePolicy(ctx, tx, in.Base, latest)
		}
		next := &record.Policy{Version: latest.Version + 1, Document: proposal.JSON, Source: proposal.YAML}
		if err := tx.Make(ctx, next); err != nil {
			return api.Policy{}, err
		}
		return policyView(tx, next)
	})
}

// rewritten reports whether a document is YAML, and another text than a version's. JSON has no comments to keep.
func rewritten(doc api.Document, latest *record.Policy) bool {
	var written string
	if json.Unmarshal(doc, &written) != nil {
		return false
	}
	plain := func(yaml string) string {
		return strings.TrimSpace(strings.ReplaceAll(strings.TrimLeft(yaml, text.BOM), "\r\n", "\n"))
	}
	return !json.Valid([]byte(plain(written))) && plain(written) != plain(latest.Source)
}

func policyView(tx *service.Tx, p *record.Policy) (api.Policy, error) {
	parsed, err := policy.Load(p.Document)
	if err != nil {
		return api.Policy{}, err
	}
	return api.Policy{
		Version: p.Version, Latest: tx.Records.Policy.Version, Document: api.Document(p.Document), YAML: p.Source, Act: service.Act(p), PreAccept: parsed.PreAccept,
		Environments: service.Map(parsed.Names, func(name string) api.PolicyEnvironment {
			return api.PolicyEnvironment{Name: name, Settings: parsed.Environment(name).Settings}
		}),
	}, nil
}
