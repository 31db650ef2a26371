package runs

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/action"
	"assent/internal/model/record"
	"assent/internal/service"
)

// ToolCall decides all the parts of a coding agent's call together. If those that need an approval
// all have one, it spends them.
func (o Ops) ToolCall(ctx context.Context, caller service.Caller, in api.NewToolCall) (api.ToolCall, error) {
	likely := in.Run
	if likely == "" {
		// This only picks the lock. The run is found again under it.
		ids, err := o.Queries().ListSessionRuns(ctx, in.Project, in.Session, caller.Actor().ID)
		if err != nil {
			return api.ToolCall{}, err
		}
		if len(ids) > 0 {
			likely = ids[0]
		}
	}
	return asking(ctx, o.Service, caller, in.Project, likely, func(tx *service.Tx, exclusive bool) (api.ToolCall, error) {
		if err := tx.Require("ask for a tool call", actingRoles...); err != nil {
			return api.ToolCall{}, err
		}
		parts, err := partsOf(in)
		if err != nil {
			return api.ToolCall{}, err
		}
		run, err := runOfCall(ctx, tx, in, exclusive)
		if err != nil {
			return api.ToolCall{}, err
		}
		if !exclusive && (run == nil || run.ID != likely) {
			return api.ToolCall{}, errExclusive
		}
		call := toolCall{tx, run, exclusive, concealsCode(in), callDigest(in, parts)}
		if err := call.checkAsWritten(parts); err != nil {
			return api.ToolCall{}, err
		}
		status, effects, err := call.answer(ctx, parts, in.CallID != "")
		views := service.Map(effects, func(e *record.EffectRecords) api.Effect { return effectView(tx, e) })
		return api.ToolCall{Status: status, Run: run.ID, Effects: views, URL: tx.URL("runs", run.ID)}, err
	})
}

// runOfCall returns nil if the run has yet to be started, and the lock does not allow that.
func runOfCall(ctx context.Context, tx *service.Tx, in api.NewToolCall, exclusive bool) (*record.RunRecords, error) {
	start := api.NewRun{Contract: in.Contract, Environment: in.Environment, Session: in.Session}
	switch {
	case in.Run != "":
		return tx.OpenRun(ctx, in.Run)
	case exclusive:
		return Start(ctx, tx, start)
	}
	return ofSession(ctx, tx, start)
}

// callPart is a part in two forms. Only one that is held is stored with the whole call, which its
// reviewer must see, so that the ledger does not fill with the text of ordinary edits.
type callPart struct {
	bare, bound action.Action
	// written is the target with any password still in it. It is only ever matched.
	written string
}

func partsOf(in api.NewToolCall) (parts []callPart, err error) {
	switch {
	case in.Run != "" && in.Contract+in.Environment+in.Session != "", in.Run == "" && (in.Contract == "" || in.Environment == "" || in.Session == ""):
		return nil, problem.Field("run", "give either a run, or a contract with an environment and a session")
	case len(in.Parts) == 0 || len(in.Parts) > api.MaxCallParts:
		return nil, problem.Field("parts", "there must be from 1 to %d of these", api.MaxCallParts)
	case len(in.Input)+len(in.Folder) > 2*api.MaxCallText:
		return nil, problem.Field("input", "this may be at most 16 KiB long; send its start, with a digest")
	}
	if err := validate.First(validate.Line("tool", in.Tool), validate.Optional("digest", in.Digest, validate.Line),
		validate.Optional("call_id", in.CallID, validate.Line)); err != nil {
		return nil, err
	}
	in.Input, in.Folder = withoutPasswords(in.Input), withoutPasswords(in.Folder)
	for i, given := range in.Parts {
		field := fmt.Sprintf("parts[%d]", i)
		if err := validate.First(validate.Line(field+".operation", given.Operation), validate.Text(field+".target", given.Target),
			validate.Optional(field+".unclear", given.Unclear, validate.Line),
			validate.Optional(field+".class", string(given.Class), func(field, _ string) error { return validate.OneOf(field, given.Class, action.Classes()...) })); err != nil {
			return nil, err
		}
		part, err := partOf(given, in.WholeCall)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(in.Parts[:i], given) {
			parts = append(parts, part)
		}
	}
	return parts, nil
}

func partOf(given api.CallPart, whole api.WholeCall) (part callPart, err error) {
	parameters, err := json.Marshal(struct {
		api.WholeCall
		Unclear string `json:"unclear,omitempty"`
	}{whole, withoutPasswords(given.Unclear)})
	if err != nil {
		return part, err
	}
	part.written = given.Target
	part.bound, err = actionOf(api.EffectSpec{Operation: given.Operation, Target: withoutPasswords(given.Target), Parameters: parameters})
	part.bound.Class = given.Class
	if given.Unclear != "" {
		part.bound.Kind = action.Unparsable
		if part.written == part.bound.Target { // a rule might match a password that is not stored
			part.bound.KnownWords = max(given.KnownWords, 0)
		}
	} else if given.Operation == action.Edit || given.Operation == action.Delete {
		part.bound.Kind = action.File
	}
	part.bare = part.bound
	part.bare.Parameters = json.RawMessage("{}")
	return part, err
}

type toolCall struct {
	tx        *service.Tx
	run       *record.RunRecords
	exclusive bool
	// conceals is set if the call may not be put to a reviewer, nor spend an approval: see concealsCode.
	conceals bool
	digest   string
}

// decide first looks at every part without storing any. So a denied call opens no review, and the
// harmless parts of a call that is not made draw nothing from the budget.
func (c toolCall) decide(ctx context.Context, parts []callPart) (record.EffectStatus, []*record.EffectRecords, error) {
	var free, denied, guarded, asked []callPart
	var pending []*record.EffectRecords
	for _, part := range parts {
		if same := pendingEffect(c.tx, c.run, part.bound, ""); same != nil {
			asked, pending = append(asked, part), append(pending, same)
			continue
		}
		e, err := decide(c.tx, c.run, part.bare, "")
		switch {
		case err != nil:
			return "", nil, err
		case e.Verdict == record.EffectDenied:
			denied = append(denied, part)
		case e.Verdict == record.EffectHeld:
			guarded = append(guarded, part)
		default:
			free = append(free, part)
		}
	}
	if _, err := mustOwn(c.tx, c.run, "ask for its effects"); err != nil {
		return "", nil, err
	}
	waiting := slices.DeleteFunc(slices.Clone(pending), func(e *record.EffectRecords) bool { return c.tx.EffectStatus(e, c.tx.Now) != record.EffectHeld })
	switch {
	case len(denied) > 0:
		return c.store(ctx, denied, nil)
	case len(guarded)+len(pending) > 0 && c.conceals:
		return "", nil, errConcealsCode()
	case len(guarded)+len(waiting) > 0:
		return c.store(ctx, guarded, waiting)
	case len(pending) > 0 && !c.exclusive:
		return "", nil, errExclusive
	}
	status, effects, err := c.store(ctx, free, nil)
	if err != nil || status != record.EffectAllowed || len(pending) == 0 {
		return status, effects, err
	}
	refusal, err := Dispatch(ctx, c.tx, c.digest, pending...)
	if err != nil || refusal == "" {
		return record.EffectAllowed, pending, err
	}
	// One approval has ended, so that part is asked for anew.
	return c.decide(ctx, asked)
}

// store decides each part again as it stores it, since the budget and the policy's rules count those before it.
func (c toolCall) store(ctx context.Context, parts []callPart, held []*record.EffectRecords) (record.EffectStatus, []*record.EffectRecords, error) {
	var denied []*record.EffectRecords
	var withdrawals []record.Record // of the reviews opened here, should a later part deny the call
	for _, part := range parts {
		e, err := decide(c.tx, c.run, part.bare, "")
		if err == nil && e.Verdict == record.EffectHeld {
			if c.conceals {
				return "", nil, errConcealsCode()
			}
			if !c.exclusive {
				return "", nil, errExclusive
			}
			e, err = decide(c.tx, c.run, part.bound, "")
		}
		switch {
		case err != nil:
			return "", nil, err
		case len(denied) > 0 && e.Verdict != record.EffectDenied:
			continue
		}
		e.Call = c.digest
		stored, err := storeEffect(ctx, c.tx, e)
		switch {
		case err != nil:
			return "", nil, err
		case e.Verdict == record.EffectDenied:
			denied = append(denied, stored)
		case e.Verdict == record.EffectHeld:
			held = append(held, stored)
			withdrawals = append(withdrawals, &record.Ending{Transition: stored.Transition, Status: record.Cancelled, Comment: "Another part of the same call was denied."})
		}
	}
	switch {
	case len(denied) > 0 && len(withdrawals) > 0:
		return record.EffectDenied, denied, c.tx.AppendAs(ctx, access.Assent(), withdrawals...)
	case len(denied) > 0:
		return record.EffectDenied, denied, nil
	case len(held) > 0:
		return record.EffectHeld, held, nil
	}
	return record.EffectAllowed, nil, nil
}
