package facts

import (
	"maps"
	"slices"
	"time"

	"assent/internal/base/lists"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// Deployed is what was last admitted to an environment, and what was last deployed there. Any record may be nil.
type Deployed struct {
	Environment string
	Active      *record.Release
	// Latest is the last deployment, and Succeeded the last that succeeded.
	Latest, Succeeded *record.Deployment
	// Rollback is the release that took the place of Succeeded's, if a rollback withdrew that.
	Rollback *record.Release
}

// Recorded reports whether the environment has recorded a deployment. Until it has, what is released counts as live.
func (d Deployed) Recorded() bool { return d.Latest != nil }

// Bypassed reports whether what runs there is something that the gate did not admit.
func (d Deployed) Bypassed() bool { return d.Succeeded != nil && d.Succeeded.Release == "" }

// Failed reports whether the last deployment was of the active release, and failed.
func (d Deployed) Failed() bool {
	return d.Active != nil && d.Recorded() && d.Latest.Release == d.Active.ID && !d.Latest.Succeeded
}

// Revisions lists those that Serving reads.
func (d Deployed) Revisions() (revisions []string) {
	for _, release := range []*record.Release{d.Active, d.Rollback} {
		if release != nil {
			revisions = append(revisions, release.Revision)
		}
	}
	if d.Succeeded != nil && !d.Bypassed() {
		revisions = append(revisions, d.Succeeded.Revision)
	}
	return revisions
}

// Serving says what is live in an environment or, until that records a deployment, what is released.
type Serving struct {
	Deployed
	// Release is the one that serves, or nil. A failed deployment leaves it as it was.
	Release *record.Release
	// Withdrawn is set in its place if the one that was last deployed has been withdrawn since.
	Withdrawn *record.Release
	// Versions has the version of each contract that serves, and Released that of each in the active release, by key.
	Versions, Released map[string]int
}

// Serving works out what serves in an environment. Its revisions must be loaded.
func (p *Project) Serving(d Deployed) Serving {
	s := Serving{Deployed: d, Released: p.Carried(d.Active)}
	if !d.Recorded() {
		s.Release, s.Versions = d.Active, s.Released
		return s
	}
	if d.Succeeded == nil || d.Bypassed() {
		return s
	}
	revision := p.Revision(d.Succeeded.Revision)
	release := record.Find(revision.Releases, d.Succeeded.Release)
	if !revision.withdrawnSince(release, record.Find(revision.Deployments, d.Succeeded.ID)) {
		s.Release, s.Versions = release, p.Carried(release)
		return s
	}
	s.Withdrawn = release
	if back := d.Rollback; back != nil && p.Revision(back.Revision).Withdrawal(back.ID) == nil {
		// A rollback takes out only what its release lacks. The rest runs before it is deployed, and after.
		kept := p.Carried(back)
		s.Versions = p.Carried(release)
		maps.DeleteFunc(s.Versions, func(key string, version int) bool { return kept[key] != version })
	}
	return s
}

// withdrawnSince reports whether a release, or another of the same build, was withdrawn after a deployment.
// Restoring it does not undo that, since it may have been taken down meanwhile.
func (r *Revision) withdrawnSince(release *record.Release, deployment *record.Deployment) bool {
	return slices.ContainsFunc(r.Withdrawals, func(w *record.Withdrawal) bool {
		return w.Entry > deployment.Entry && sameBuild(record.Find(r.Releases, w.Release), release)
	})
}

func sameBuild(a, b *record.Release) bool {
	return a.Environment == b.Environment && a.Revision == b.Revision && maps.Equal(a.Artifacts, b.Artifacts)
}

// Undeployed reports whether the active release waits to be deployed.
func (s Serving) Undeployed() bool {
	return s.Active != nil && (s.Release == nil || !sameBuild(s.Release, s.Active))
}

// Carried returns the version of each contract that a release has, by key: those that governed when its build was
// admitted, less any whose file it had deleted. The release may be nil. Its revision must be loaded.
func (p *Project) Carried(release *record.Release) map[string]int {
	if release == nil {
		return nil
	}
	revision := p.Revision(release.Revision)
	origin := record.Find(revision.Releases, release.Origin())
	then := admission{Revision: revision, environment: release.Environment, entry: origin.Entry, origin: origin}
	then.includedThen = then.inclusions(then.ownVersion)
	carried := map[string]int{}
	for _, history := range p.Contracts() {
		deletion := revision.Deletion(history.Key)
		if version := then.version(history); version > 0 && (deletion == nil || deletion.Entry > origin.Entry) {
			carried[history.Key] = version
		}
	}
	return carried
}

// ReleaseChecks returns what a release's own evidence shows now for a version that it carries. It leaves
// out a check that a later version has changed, since the gate no longer evaluates the old one.
func (p *Project) ReleaseChecks(release *record.Release, key string, version int, now time.Time) []gate.CheckState {
	return lists.Filter(p.checksAfter(release, now), func(state gate.CheckState) bool { return state.Contract == key && p.hasCheck(version, state) })
}

func (p *Project) checksAfter(release *record.Release, now time.Time) []gate.CheckState {
	live := *p
	live.afterRelease = true
	return gate.Evaluate(live.Build(ReleaseSubject(release)), now).Checks
}

// hasCheck reports whether a version of a check's contract has that very check.
func (p *Project) hasCheck(version int, state gate.CheckState) bool {
	own := GoverningVersion{History: p.Contract(state.Contract), Number: version}.Checks()
	return slices.ContainsFunc(own, func(check Check) bool { return check.ID == state.Check && check.Digest == state.Digest })
}

// FollowUpOf returns the residual that must follow a deployment of what the gate did not admit.
func FollowUpOf(d *record.Deployment) *record.Residual {
	return &record.Residual{
		Revision: d.Revision, Environment: d.Environment, Deployment: d.ID, Failed: !d.Succeeded,
		Owner: d.By, Rights: d.Rights, Comment: d.Comment, Reasons: []reason.Reason{},
	}
}

// AdmittedAs returns the revision's last release to an environment that has some artifacts, or nil if there is
// none or that one was withdrawn.
func (r *Revision) AdmittedAs(environment string, artifacts map[string]string) *record.Release {
	for _, release := range slices.Backward(r.Releases) {
		all := map[string]string{}
		maps.Copy(all, release.Artifacts)
		maps.Copy(all, artifacts)
		if release.Environment != environment || !maps.Equal(all, release.Artifacts) {
			continue
		}
		if r.Withdrawal(release.ID) != nil {
			return nil
		}
		return release
	}
	return nil
}

// BuildWithdrawn reports whether the last release of the same build to a release's environment stands withdrawn.
func (r *Revision) BuildWithdrawn(release *record.Release) bool {
	for _, other := range slices.Backward(r.Releases) {
		if sameBuild(other, release) {
			return r.Withdrawal(other.ID) != nil
		}
	}
	return false
}

// Strictest returns the last of the environments that a version governs, by which its progress is told, or nothing.
func (p *Project) Strictest(definition *contract.Definition) string {
	for _, environment := range slices.Backward(p.Policy.Names) {
		if definition.Governs(environment) {
			return environment
		}
	}
	return ""
}
