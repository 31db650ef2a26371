package narrate

import (
	"fmt"

	"assent/internal/base/text"
	"assent/internal/model/record"
)

func (t *teller) ofReleases(rec record.Record) phrase {
	switch r := rec.(type) {
	case *record.Release:
		page := at("releases", r.ID)
		if r.Rollback != nil {
			return page.phrase("rolled %s back to %s, as %s asked", r.Environment, t.revision(r.Revision), short(r.Rollback.By.Name)).saying(r.Rollback.Comment)
		}
		return page.phrase("released %s to %s%s%s", t.revision(r.Revision), r.Environment,
			when(r.Waivers > 0, ", with "+text.Count(r.Waivers, "waiver")), when(r.Overridden, ", by an override"))
	case *record.Promise:
		return at("releases", r.Release).phrase("recorded that %s brings %s to %s", t.revision(r.Revision), t.version(r.Contract, r.Version), r.Environment)
	case *record.Fix:
		return at("problems", r.Problem).phrase("recorded that %s brings a fix to %s for %s",
			t.revision(r.Revision), r.Environment, t.problem(find[record.Problem](t, r.Problem), r.Contract))
	case *record.Deployment:
		did := either(r.Succeeded, "deployed", "failed to deploy")
		if r.Release == "" {
			return at("release-log").phrase("%s %s to %s without the gate", did, t.revision(r.Revision), r.Environment).saying(r.Comment)
		}
		return at("releases", r.Release).phrase("%s %s to %s", did, t.revision(r.Revision), t.environmentOf(r.Release)).saying(r.Comment)
	case *record.Withdrawal:
		return at("releases", r.Release).phrase("withdrew %s from %s%s",
			t.revision(r.Revision), t.environmentOf(r.Release), when(r.Rollback != "", " in a rollback")).saying(r.Comment)
	case *record.Restoration:
		return at("releases", r.Release).phrase("restored %s in %s", t.revision(r.Revision), t.environmentOf(r.Release)).saying(r.Comment)
	case *record.Alert:
		return at("releases", r.Release).phrase("found that %s is %sat risk in %s%s",
			t.revision(r.Revision), when(len(r.Reasons) == 0, "no longer "), t.environmentOf(r.Release), because(r.Reasons))
	case *record.Residual:
		return at("residuals", r.ID).phrase("opened a follow-up on %s", t.followedUp(r)).saying(r.Comment)
	case *record.Resolution:
		return at("residuals", r.Residual).phrase("closed the follow-up on %s", t.followedUp(find[record.Residual](t, r.Residual))).saying(r.Comment)
	default:
		return phrase{}
	}
}

func (t *teller) environmentOf(release string) string {
	return find[record.Release](t, release).Environment
}

func (t *teller) followedUp(r *record.Residual) string {
	owner := short(r.Owner.Name)
	switch {
	case r.Run != "":
		return fmt.Sprintf("%s's quarantined run in %s", owner, r.Environment)
	case r.Rollback:
		return fmt.Sprintf("%s's rollback of %s to %s", owner, r.Environment, t.revision(r.Revision))
	case r.Deployment != "":
		return fmt.Sprintf("%s's %sdeployment of %s to %s without the gate", owner, when(r.Failed, "failed "), t.revision(r.Revision), r.Environment)
	default:
		return fmt.Sprintf("%s's %s for %s in %s", owner, either(r.Override, "override", "waiver"), t.revision(r.Revision), r.Environment)
	}
}
