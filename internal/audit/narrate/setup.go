package narrate

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

var recordID = regexp.MustCompile(`\b[a-z]+_[a-z2-7]{20}\b`)

func (t *teller) ofSetUp(rec record.Record) phrase {
	switch r := rec.(type) {
	case *record.Project:
		return at().phrase("created the project %s", quote(r.Name))
	case *record.Policy:
		return t.policy(r)
	case *record.Grant:
		return at("grants", r.ID).phrase("gave %s the role of %s%s", grantee(r), r.Role, limits(r.Environments, r.Areas, r.ExpiresAt))
	case *record.Token:
		roles := lists.Map(r.Roles, func(role access.Role) string { return string(role) })
		return at("tokens", r.ID).phrase("made the token %s, as %s%s%s",
			quote(r.Name), few(roles), limits(r.Environments, nil, r.ExpiresAt), when(r.Owner != "", ", owned by "+short(r.Owner)))
	case *record.Signer:
		return at("signers", r.ID).phrase("trusted the signer %s%s", quote(r.Name), limits(r.Environments, nil, nil))
	case *record.Channel:
		return at("notifications").phrase("added the %s channel %s", r.Medium, quote(r.Name))
	case *record.Forge:
		return at("forge").phrase("connected the repository %s at %s", short(r.Repository), short(r.URL))
	case *record.Revocation:
		d := t.revocation(r)
		d.words += when(r.Compromised, ", as compromised")
		return d
	case *record.Template:
		return at("templates", r.Name).phrase("published version %d of the template %s%s",
			r.Number, quote(r.Name), when(r.Restores != nil, ", as a copy of an earlier one")).saying(r.Comment)
	case *record.Availability:
		return at("templates", r.Template).phrase("%s the template %s", either(r.Disabled, "disabled", "enabled"), quote(r.Template)).saying(r.Comment)
	case *record.Refusal:
		return at("ledger", r.ID).phrase("was refused %s: %s", exact(recordID.ReplaceAllString(r.Operation, "…")), short(r.Message))
	default:
		return phrase{}
	}
}

func (t *teller) revocation(r *record.Revocation) phrase {
	switch ended := t.record(r.Subject).(type) {
	case *record.Grant:
		return at("grants", ended.ID).phrase("revoked a grant of the role of %s%s from %s", ended.Role, limits(ended.Environments, ended.Areas, nil), grantee(ended))
	case *record.Token:
		return at("tokens", ended.ID).phrase("revoked the token %s", quote(ended.Name))
	case *record.Signer:
		return at("signers", ended.ID).phrase("revoked the signer %s", quote(ended.Name))
	case *record.Channel:
		return at("notifications").phrase("removed the %s channel %s", ended.Medium, quote(ended.Name))
	case *record.Forge:
		return at("forge").phrase("disconnected the repository %s", short(ended.Repository))
	case *record.Endorsement:
		return at("templates", ended.Template).phrase("revoked %s acceptance of version %d of the template %s", t.whose(ended), ended.Version, quote(ended.Template))
	default:
		return at("ledger", r.Subject).phrase("revoked an earlier record")
	}
}

func grantee(g *record.Grant) string {
	if email := g.Claims["email"]; email != "" && len(g.Claims) == 1 && !g.Workload {
		return short(email)
	}
	claims := lists.Map(slices.Sorted(maps.Keys(g.Claims)), func(name string) string {
		return strings.ReplaceAll(name, "_", " ") + " " + quote(g.Claims[name])
	})
	return either(g.Workload, "CI jobs", "people") + " with " + cmp.Or(few(claims), "any account")
}

func limits(environments, areas []string, expires *time.Time) string {
	words := among(" in ", environments) + among(" for ", areas)
	if expires != nil {
		words += " until " + expires.UTC().Format("2 January 2006")
	}
	return words
}
