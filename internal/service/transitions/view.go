package transitions

import (
	"context"
	"maps"
	"slices"
	"time"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/candidates"
	"assent/internal/service/comments"
	"assent/internal/service/impacts"
)

// Transitions lists transitions, newest first.
func (o Ops) Transitions(ctx context.Context, caller service.Caller, in api.ListTransitions) (out api.Transitions, err error) {
	return ReadQueue(ctx, o.Service, caller, in.Project, func(tx *service.Tx, queue []api.TransitionSummary) (api.Transitions, error) {
		if err := validate.First(service.Filter("status", in.Status, record.Statuses()...), service.Filter("type", in.Type, record.ToRelease, record.ToEffect)); err != nil {
			return out, err
		}
		search := service.Among(record.KindOf(&record.Transition{}), in.Search != "")
		rows, next, err := service.SearchPage(ctx, tx, in.Paging, search, func(w service.Window) ([]db.ListTransitionsRow, error) {
			return tx.Q.ListTransitions(ctx, db.ListTransitionsParams{
				Project: tx.Key, Environment: in.Environment, Status: string(in.Status), Type: string(in.Type), Search: in.Search, After: w.After, Before: w.Before, Most: w.Most,
			})
		}, func(row db.ListTransitionsRow) int64 { return row.Entry })
		states := service.Map(rows, newState)
		if err == nil {
			releases := slices.DeleteFunc(slices.Clone(states), func(s State) bool { return s.Type != record.ToRelease })
			err = tx.LoadOutlines(ctx, service.Map(releases, func(s State) string { return s.Release.Revision })...)
		}
		if err != nil {
			return out, err
		}
		list := withQueue(in, api.List[api.TransitionSummary]{Items: Summaries(tx, states), Next: next}, queue)
		if caller.Showing != 0 {
			list.Releases, err = releasesNow(ctx, tx, states)
		}
		return list, err
	})
}

// releasesNow returns the releases of some transitions as they stand now, by transition.
func releasesNow(ctx context.Context, tx *service.Tx, states []State) (map[string]api.Release, error) {
	rows, err := tx.Q.ListReleasesByID(ctx, service.Map(states, func(s State) string { return s.ID }))
	if err != nil {
		return nil, err
	}
	views, err := releaseViews(ctx, tx, service.Map(rows, releasedOf)...)
	byTransition := map[string]api.Release{}
	for _, view := range views {
		byTransition[view.Transition] = view
	}
	return byTransition, err
}

// Reviews lists the reviews that bear on a transition, oldest first.
func (o Ops) Reviews(ctx context.Context, caller service.Caller, in api.ByID) (api.List[api.Review], error) {
	caller.Showing = service.Refreshed // this list is no look at the whole
	transition, err := o.Transition(ctx, caller, api.ReadTransition{ByID: in})
	return api.Whole(transition.Reviews), err
}

// Decisions lists a transition's decisions, newest first.
func (o Ops) Decisions(ctx context.Context, caller service.Caller, in api.ByID) (out api.List[api.Decision], err error) {
	return Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Decision], error) {
		if _, err := tx.Q.GetTransition(ctx, tx.Key, in.ID); err != nil {
			return out, service.Found(err, "transition", in.ID)
		}
		decisions, err := tx.Q.ListDecisions(ctx, in.ID)
		return api.Whole(service.Map(decisions, func(d *record.Decision) api.Decision {
			return api.Decision{ID: d.ID, Status: d.Status, Basis: d.Basis, Reasons: d.Reasons, SelfReview: d.SelfReview, Act: service.Act(d)}
		})), err
	})
}

// Summaries returns settled transitions in brief.
func Summaries(tx *service.Tx, states []State) []api.TransitionSummary {
	return service.Map(states, func(s State) api.TransitionSummary { return s.summary(tx) })
}

func (s State) summary(tx *service.Tx) api.TransitionSummary {
	summary := api.TransitionSummary{
		ID: s.ID, Type: s.Type, Status: s.Status, Reasons: []reason.Reason{}, Environment: s.Environment,
		Artifacts: filled(s.Release.Artifacts),
		URL:       tx.URL("transitions", s.ID), Act: service.Act(s.Transition),
	}
	s.kind().describe(tx, &summary)
	if d := s.Decision; d != nil {
		summary.Basis, summary.Reasons, summary.SelfReview = d.Basis, d.Reasons, d.SelfReview
	}
	return summary
}

func filled(pairs map[string]string) map[string]string {
	copied := map[string]string{}
	maps.Copy(copied, pairs)
	return copied
}

// view returns a settled transition, whole.
func (s ofRelease) view(ctx context.Context, tx *service.Tx) (_ api.Transition, err error) {
	revision := s.revision(tx)
	candidate := record.Find(revision.Candidates, s.Release.Candidate)
	f, e := s.evaluate(tx)
	shown := candidates.View(tx, candidate)
	out := api.Transition{
		TransitionSummary: s.summary(tx), Risk: e.Risk, Approvals: e.Approvals, Checks: e.Checks, Changes: s.releaseChanges(tx, e),
		Authors: shown.Authors, Claims: shown.Claims, Reviews: s.reviews(tx), Reports: candidates.ReportViews(tx, revision),
	}
	out.Standing = service.Map(slices.DeleteFunc(slices.Clone(f.Contracts), func(c gate.Contract) bool { return c.Claimed }), func(c gate.Contract) api.Claim {
		return api.Claim{Claim: record.Claim{Contract: c.Key, Version: c.Version}, Title: c.Title}
	})
	out.Untouched = slices.DeleteFunc(slices.Clone(out.Standing), func(c api.Claim) bool { return !slices.Contains(e.Untouched, c.Contract) })
	out.Impacts = impacts.Views(tx, revision.Impacts)
	if s.Rollback != nil {
		out.Rollback.Risks = e.Risks
	}
	s.addPermits(tx, &out)
	s.addOutcome(tx, &out)
	if out.CanApprove.Allowed {
		s.addProspects(tx, f, e, &out)
	}
	if out.Evidence, err = candidates.EvidenceViews(ctx, tx, revision, revision.Evidence...); err != nil {
		return out, err
	}
	out.Problems, err = impacts.ProblemsAt(ctx, tx, e.Problems)
	if err != nil {
		return out, err
	}
	if out.SinceRelease, err = s.sinceRelease(ctx, tx); err != nil {
		return out, err
	}
	if out.Discussion, err = comments.Of(ctx, tx, s.ID); err != nil {
		return out, err
	}
	out.Names, err = tx.NamesByEmail(ctx)
	if err != nil {
		return out, err
	}
	out.IfAdmitted, err = s.ifAdmitted(ctx, tx)
	if err != nil {
		return out, err
	}
	states, err := Of(ctx, tx, candidate.ID)
	if err != nil {
		return out, err
	}
	if s.Status == record.Rejected && s.Rollback == nil {
		out.Again = s.again(tx, states)
	}
	out.Lineage, out.Repository = Lineage(tx, candidate, states), candidates.Repository(tx, revision)
	if s.Rollback == nil {
		out.Sources, err = sources(ctx, tx, revision, s.Environment, out.SinceRelease.Revision, s.forgeApprovals(tx))
	}
	return out, err
}

// addProspects says where the caller's reviews stand, and what their approval would do now.
func (s State) addProspects(tx *service.Tx, f *gate.Facts, e gate.Evaluation, out *api.Transition) {
	revision := s.revision(tx)
	mine := func(review string) bool { return s.isMine(tx, review) }
	var waivable []string
	for _, r := range e.Reasons {
		if r.Waivable {
			waivable = append(waivable, r.ID)
		}
		if slices.ContainsFunc(r.Waivers, mine) {
			out.YouWaive = append(out.YouWaive, r.ID)
		}
	}
	suppose := func(waives []string) *gate.Evaluation {
		review, supposed := s.newReview(tx, judgment{e, f.Bindings}), *f
		review.Waives = waives
		supposed.Approvals = append(slices.Clone(f.Approvals), revision.Approval(f, review))
		return new(gate.Evaluate(&supposed, tx.Now))
	}
	helps := s.helps(tx, e)
	atForge := slices.ContainsFunc(e.Changes, func(c gate.ChangeState) bool { return c.PullRequest != nil && approves(c, tx.Member.Actor) })
	out.Approved = (atForge || slices.ContainsFunc(e.Approvals.Counted, mine)) && !slices.ContainsFunc(e.Reasons, func(r reason.Reason) bool {
		return (r.Code == reason.ApprovalRequired || r.Code.TakesApproval()) && helps(r)
	})
	out.AfterApproval = reasonIDs(suppose(nil).Open())
	out.WaivingReleases = len(waivable) > 0 && suppose(waivable).Outcome == record.Admitted
}

// again says what would come of asking once more, given the candidate's transitions, newest first.
func (s State) again(tx *service.Tx, states []State) *api.Again {
	e := gate.Evaluate(tx.Build(facts.Subject{ReleaseSubject: s.Release, Environment: s.Environment, DryRun: true}), tx.Now)
	again := &api.Again{Outcome: e.Outcome, Reasons: e.Reasons}
	if i := slices.IndexFunc(states, func(other State) bool { return other.Environment == s.Environment && other.Entry > s.Entry }); i >= 0 {
		again.Transition = states[i].ID
	}
	return again
}

func (s State) addPermits(tx *service.Tx, out *api.Transition) {
	_, unretractable := s.kind().retractable(tx)
	_, unbreakable := s.mayOverride(tx)
	out.CanApprove, out.CanReject = service.Permit(s.MayReview(tx, record.Approve)), service.Permit(s.MayReview(tx, record.Reject))
	out.CanRetract, out.CanOverride = service.Permit(unretractable), service.Permit(unbreakable)
	out.CanCancel, out.CanAttest = service.Permit(s.kind().mayCancel(tx)), service.Permit(candidates.MayAttest(tx))
}

func (s State) addEnd(tx *service.Tx, out *api.Transition) {
	if s.Status == record.Held {
		life := time.Duration(tx.Policy.Environment(s.Environment).HoldTTL)
		if s.Effect.ToolCall {
			life = min(life, record.HeldCallLife)
		}
		out.ExpiresAt = new(s.At.Add(life))
	}
	if s.Ending != nil {
		out.Ended = service.Note(s.Ending, s.Ending.Comment)
	}
}

func (s State) addOutcome(tx *service.Tx, out *api.Transition) {
	s.addEnd(tx, out)
	revision := s.revision(tx)
	if override := revision.OverrideOf(s.ID); override != nil {
		out.Override = service.Note(override, override.Comment)
	}
	if release := releaseOf(revision, s.ID); release != nil {
		out.Release, out.Rollback = release.ID, rolledBackView(tx, release)
	}
}
