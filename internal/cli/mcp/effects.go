package mcp

import (
	"cmp"
	"context"
	"encoding/json"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/redact"
	"assent/internal/model/record"
)

func (s *server) addEffectTools() {
	addTool(s, "start_run", writes, "Start a run, in which to request effects: on a contract's accepted version in an environment, or on a release.", s.startRun)
	addTool(s, "request_effect", writes, "Ask whether a risky action may be done. If it is allowed, call dispatch_effect. If it is held, give a person the transition_url, and call wait_for_effect. If it is denied, do not do it in any way.", s.requestEffect)
	addTool(s, "wait_for_effect", reads, "Wait until a held effect is decided. If it comes back held, call again.", s.waitForEffect)
	addTool(s, "dispatch_effect", writes, "Use an allowed effect, just before you act. It succeeds once, and only for exactly what was requested. On any error, do not act.", s.dispatchEffect)
	addTool(s, "report_outcome", writes, "Say how an effect that you dispatched turned out.", s.reportOutcome)
	addTool(s, "finish_run", writes, "End a run. If it cannot complete yet, the error says what is unmet.", s.finishRun)
}

type newRun struct {
	Contract    string `json:"contract,omitempty" jsonschema:"A contract's key. Give the environment too."`
	Environment string `json:"environment,omitempty"`
	Release     string `json:"release,omitempty" jsonschema:"An active release's id, in place of those two."`
	Parent      string `json:"parent,omitempty" jsonschema:"The id of the run whose child this is."`
	Purpose     string `json:"purpose,omitempty" jsonschema:"What it is for, in a line."`
}

type runReply struct {
	NextStep string `json:"next_step"`
	api.RunSummary
}

func (s *server) startRun(ctx context.Context, in newRun) (runReply, error) {
	run, err := valueOf(s.API.StartRun(ctx, api.NewRun{Contract: in.Contract, Environment: in.Environment, Release: in.Release, Parent: in.Parent, Purpose: in.Purpose}))
	return runReply{"Call request_effect with this id before each risky action, and finish_run at the end.", run.RunSummary}, err
}

// spec is api.EffectSpec, in words for an agent.
type spec struct {
	Operation  string          `json:"operation" jsonschema:"What is done, as the contract's effects name it."`
	Target     string          `json:"target" jsonschema:"What it is done to."`
	Parameters json.RawMessage `json:"parameters,omitempty" jsonschema:"All else that a reviewer must see."`
	PreState   string          `json:"pre_state,omitempty" jsonschema:"The state in which you expect the target to be."`
}

func (d spec) vet(secrets redact.Secrets) error {
	return secrets.Refuse("operation or target", d.Operation, d.Target)
}

type newEffect struct {
	Run string `json:"run" jsonschema:"The id that start_run gave."`
	spec
	Cost   float64 `json:"cost,omitempty" jsonschema:"What it draws from the run's budget."`
	Undoes string  `json:"undoes,omitempty" jsonschema:"The id of the effect that this one compensates."`
}

type effectReply struct {
	NextStep string `json:"next_step"`
	api.Effect
}

var afterEffect = map[record.EffectStatus]string{
	record.EffectHeld:       "Do not act yet. Give a person the transition_url, and call wait_for_effect.",
	record.EffectAllowed:    "Call dispatch_effect just before you act.",
	record.EffectDispatched: "If dispatch_effect has just sent it, act once. Then call report_outcome.",
	record.EffectConfirmed:  "Go on, and call finish_run when the work is done.",
	record.EffectInDoubt:    "Do not repeat it. A verifier or a reviewer must check the target, and report what happened.",
}

// effectReplyOf keeps the nonce out of an agent's transcript.
func effectReplyOf(effect api.Effect, err error) (effectReply, error) {
	effect.Nonce = ""
	if effect.NoApprover != "" {
		return effectReply{"Do not act, and do not wait. Tell your user: " + effect.NoApprover, effect}, err
	}
	return effectReply{cmp.Or(afterEffect[effect.Status], "Do not act on this effect. Tell your user how it ended, and why."), effect}, err
}

func (s *server) requestEffect(ctx context.Context, in newEffect) (effectReply, error) {
	return effectReplyOf(valueOf(s.API.RequestEffect(ctx, api.NewEffect{ByID: api.ByID{ID: in.Run}, EffectSpec: api.EffectSpec(in.spec), Cost: in.Cost, Undoes: in.Undoes})))
}

func (s *server) waitForEffect(ctx context.Context, in waiting) (effectReply, error) {
	return effectReplyOf(await(ctx, in, s.API.Effect, func(effect api.Effect) bool { return effect.Status != record.EffectHeld || effect.NoApprover != "" }))
}

type dispatch struct {
	ID string `json:"id" jsonschema:"The effect's."`
	spec
}

func (s *server) dispatchEffect(ctx context.Context, in dispatch) (none effectReply, _ error) {
	effect, err := valueOf(s.API.Effect(ctx, in.ID))
	if err != nil {
		return none, err
	}
	if effect.Nonce == "" {
		return none, problem.New(problem.Conflict, "The effect is %s, and only its requester can dispatch it, once, while it is allowed. Do not act.", effect.Status)
	}
	if effect, err = valueOf(s.API.Dispatch(ctx, api.NewDispatch{ByID: api.ByID{ID: in.ID}, EffectSpec: api.EffectSpec(in.spec), Nonce: effect.Nonce})); err == nil {
		s.dispatched.Store(in.ID, true)
	}
	return effectReplyOf(effect, err)
}

type outcome struct {
	ID        string          `json:"id" jsonschema:"The effect's."`
	Outcome   record.Observed `json:"outcome" jsonschema:"confirmed, failed, or uncertain if you cannot tell whether it happened."`
	PostState string          `json:"post_state,omitempty" jsonschema:"The target's state now. A compensation needs it."`
	Comment   string          `json:"comment,omitempty"`
}

func (s *server) reportOutcome(ctx context.Context, in outcome) (none effectReply, _ error) {
	// By the same route a reviewer's token would vouch for someone else's effect.
	if _, ours := s.dispatched.Load(in.ID); !ours {
		return none, problem.New(problem.Forbidden, "This tool reports only on an effect that dispatch_effect sent since this server started. A verifier or a reviewer must observe any other.")
	}
	return effectReplyOf(valueOf(s.API.Observe(ctx, api.NewObservation{ByID: api.ByID{ID: in.ID}, Outcome: in.Outcome, PostState: in.PostState, Comment: in.Comment})))
}

type ending struct {
	ID      string           `json:"id" jsonschema:"The run's."`
	Status  record.RunStatus `json:"status" jsonschema:"complete, failed or cancelled."`
	Comment string           `json:"comment,omitempty" jsonschema:"Why. A failure needs one."`
}

func (s *server) finishRun(ctx context.Context, in ending) (runReply, error) {
	end := s.API.CompleteRun
	switch in.Status {
	case record.RunComplete:
	case record.RunFailed:
		end = s.API.FailRun
	case record.RunCancelled:
		end = s.API.CancelRun
	default:
		return runReply{}, problem.Field("status", "this must be complete, failed or cancelled")
	}
	run, err := valueOf(end(ctx, api.Comment{ByID: api.ByID{ID: in.ID}, Comment: in.Comment}))
	return runReply{"Tell your user how the run ended. Further effects need a new run.", run.RunSummary}, err
}
