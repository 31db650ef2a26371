package contracts

import (
	"cmp"
	"context"
	"slices"
	"time"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/candidates"
)

// A shipped version has come as far as a release.
type shipped struct {
	version  int
	progress api.Progress
	release  *record.Release
}

// shippedIn returns the version of a contract that serves in an environment, and then the one in its active release.
func shippedIn(s facts.Serving, key string) (all []shipped) {
	if version := s.Versions[key]; version > 0 && s.Recorded() {
		all = append(all, shipped{version, api.Live, cmp.Or(s.Release, s.Withdrawn)})
	}
	if version := s.Released[key]; version > 0 {
		all = append(all, shipped{version, api.Released, s.Active})
	}
	return all
}

// home returns what serves in the environment by which a version's progress is told.
func (b *board) home(history *contract.History, version int) facts.Serving {
	return b.serving.In(b.tx.Strictest(history.Definition(version)))
}

// shipped returns how far a version has come since its release. That is empty unless it is live, or in the active release.
func (b *board) shipped(history *contract.History, version int) shipped {
	return lists.Find(shippedIn(b.home(history, version), history.Key), func(s shipped) bool { return s.version == version || history.Restates(version, s.version) })
}

// current returns the version that is live or else released. That is empty if there is none.
func (b *board) current(history *contract.History) shipped {
	for _, serving := range slices.Backward(b.serving) {
		for _, s := range shippedIn(serving, history.Key) {
			if serving.Environment == b.tx.Strictest(history.Definition(s.version)) {
				return s
			}
		}
	}
	return shipped{}
}

func (b *board) releasedBuild(key string, s shipped) *api.Build {
	candidate := record.Find(b.tx.Revision(s.release.Revision).Candidates, s.release.Candidate)
	checks := b.tx.ReleaseChecks(s.release, key, s.version, b.tx.Now)
	return &api.Build{Candidate: candidates.View(b.tx, candidate), Environment: s.release.Environment, Checks: append([]gate.CheckState{}, checks...)}
}

// reverted reports whether the active release has deleted the file of a version that stands in its environment.
func (b *board) reverted(history *contract.History, version int, s facts.Serving) bool {
	return s.Active != nil && s.Released[history.Key] == 0 && history.Governing(0, s.Environment) == version &&
		b.tx.Revision(s.Active.Revision).Deletion(history.Key) != nil
}

// doubt says why a release may not do what a contract promises. Each release is evaluated once.
func (b *board) doubt(release *record.Release, key string) gate.Doubt {
	if b.inDoubt[release.ID] == nil {
		b.inDoubt[release.ID] = b.tx.Doubts(release, b.tx.Now)
	}
	return b.inDoubt[release.ID][key]
}

// locate says where the wanted versions of a contract are live, and where they are released.
func (b *board) locate(s *api.ContractSummary, wanted func(version int) bool) {
	s.LiveIn, s.ReleasedIn = []string{}, []string{}
	for _, serving := range b.serving {
		there := lists.Find(shippedIn(serving, s.Key), func(there shipped) bool { return wanted(there.version) })
		if there.release != nil {
			s.Doubt = b.doubt(there.release, s.Key)
		}
		if there.progress == api.Live && s.Doubt == "" {
			s.LiveIn = append(s.LiveIn, serving.Environment)
		}
		if version := serving.Released[s.Key]; version > 0 && wanted(version) {
			s.ReleasedIn = append(s.ReleasedIn, serving.Environment)
		}
	}
}

// presences says how a request stands in each environment that it has reached, the strictest first.
func (b *board) presences(ctx context.Context, history *contract.History) (all []api.Presence, _ error) {
	for _, s := range slices.Backward(b.serving) {
		serves, released, standing := s.Versions[history.Key], s.Released[history.Key], history.Governing(0, s.Environment)
		add := func(version int, state api.PresenceState) {
			all = append(all, api.Presence{Environment: s.Environment, Version: version, State: state})
		}
		if serves > 0 {
			since, err := b.since(ctx, history, s)
			if err != nil {
				return nil, err
			}
			state := api.IsReleased
			if s.Recorded() {
				state = api.IsLive
			}
			doubt := b.doubt(cmp.Or(s.Release, s.Withdrawn), history.Key)
			all = append(all, api.Presence{Environment: s.Environment, Version: serves, State: state, Doubt: doubt, Since: &since})
		}
		switch {
		case released == 0 || released == serves:
		case s.Failed():
			add(released, api.DeployFailed)
		case s.Bypassed():
			add(released, api.IsBypassed)
		default:
			add(released, api.IsUndeployed)
		}
		switch {
		case standing == 0 || standing == serves || standing == released:
		case s.Active == nil:
			add(standing, api.IsWithdrawn)
		case b.rolledBack(history.Key, standing, s.Environment):
			add(standing, api.IsRolledBack)
		case b.reverted(history, standing, s):
			add(standing, api.IsReverted)
		}
	}
	return all, nil
}

// BroughtBy returns the id and the date of the release that first brought the version that serves in an environment.
func BroughtBy(history *contract.History, s facts.Serving) (string, time.Time) {
	if promise := lists.Find(history.Promises, func(p *record.Promise) bool {
		return p.Environment == s.Environment && p.Version == s.Versions[history.Key]
	}); promise != nil {
		return promise.Release, promise.At
	}
	release := cmp.Or(s.Release, s.Withdrawn) // an included version has no promise of its own
	return release.ID, release.At
}

// since returns when the version that serves in an environment began to.
func (b *board) since(ctx context.Context, history *contract.History, s facts.Serving) (time.Time, error) {
	release, at := BroughtBy(history, s)
	if !s.Recorded() {
		return at, nil
	}
	first, err := b.tx.Q.ListLiveSince(ctx, history.Key, b.tx.Key, release)
	return append(first, s.Succeeded)[0].At, err
}

// addShipped adds where a request is, and the version that is live with its own evidence.
func (b *board) addShipped(ctx context.Context, history *contract.History, out *api.Contract) (err error) {
	out.LastStep = api.Released
	if b.home(history, out.Version).Recorded() || out.Progress == api.Live {
		out.LastStep = api.Live
	}
	if current := b.current(history); current.version > 0 && out.Version == out.Latest {
		signing, err := NewSigning(ctx, b.tx, history, current.version)
		if err != nil {
			return err
		}
		out.Current = &api.CurrentVersion{
			Version: current.version, Clauses: service.Map(history.Clauses(current.version), signing.clauseView), Build: b.releasedBuild(history.Key, current),
		}
	}
	out.Presence, err = b.presences(ctx, history)
	return err
}
