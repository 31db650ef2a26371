// Package views holds the reads that span areas: the inbox, a candidate's whole story, and the ledger.
package views

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/rules/gate"
	"assent/internal/service"
	"assent/internal/service/candidates"
	"assent/internal/service/impacts"
	"assent/internal/service/runs"
	"assent/internal/service/transitions"
)

// Ops is the area's operations.
type Ops struct{ *service.Service }

// Candidate returns a candidate with its evidence, what the gate says in each environment, and its lineage.
func (o Ops) Candidate(ctx context.Context, caller service.Caller, in api.ByID) (api.CandidateDetail, error) {
	return transitions.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.CandidateDetail, error) {
		candidate, revision, err := tx.OpenCandidate(ctx, in.ID)
		if err != nil {
			return api.CandidateDetail{}, err
		}
		run, err := transitions.NewDryRun(ctx, tx, candidate)
		if err != nil {
			return api.CandidateDetail{}, err
		}
		evidence, err := candidates.EvidenceViews(ctx, tx, revision, revision.Evidence...)
		if err != nil {
			return api.CandidateDetail{}, err
		}
		lineage := transitions.Lineage(tx, candidate, run.States)
		if err := runs.Trace(ctx, tx, &lineage); err != nil {
			return api.CandidateDetail{}, err
		}
		environments := service.Map(tx.Policy.Names, func(environment string) api.Evaluation { return run.In(environment, nil) })
		detail := api.CandidateDetail{
			Candidate: candidates.View(tx, candidate), Stage: furthest(environments), Timeline: timeline(tx, candidate, run.States),
			Source: candidates.OwnSource(tx, revision, ""), Environments: environments, Reports: candidates.ReportViews(tx, revision),
			Evidence: evidence, Transitions: transitions.Summaries(tx, run.States),
			Impacts: impacts.Views(tx, revision.Impacts),
			Lineage: lineage, CanAttest: service.Permit(candidates.MayAttest(tx)),
		}
		detail.Releases, err = transitions.ReleasesOf(ctx, tx, candidate)
		return detail, err
	})
}

func furthest(environments []api.Evaluation) gate.Stage {
	for _, stage := range []gate.Stage{gate.Released, gate.Withdrawn, gate.ReleaseEligible, gate.IndependentlyVerified, gate.Verified, gate.Tested} {
		if slices.ContainsFunc(environments, func(e api.Evaluation) bool { return e.Stage == stage }) {
			return stage
		}
	}
	return gate.Implemented
}

// Lineage traces a candidate from its requests to its releases.
func (o Ops) Lineage(ctx context.Context, caller service.Caller, in api.ReadTrace) (api.Trace, error) {
	return transitions.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Trace, error) {
		candidate, _, err := tx.OpenCandidate(ctx, in.ID)
		if err != nil {
			return api.Trace{}, err
		}
		states, err := transitions.Of(ctx, tx, candidate.ID)
		if err != nil {
			return api.Trace{}, err
		}
		trace, err := transitions.Trace(ctx, tx, candidate, states, in)
		if err != nil {
			return api.Trace{}, err
		}
		trace.Lineage = transitions.Lineage(tx, candidate, states)
		err = runs.Trace(ctx, tx, &trace.Lineage)
		return trace, err
	})
}
