package runs

import (
	"context"
	"slices"
	"strings"
	"time"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/model/action"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/service"
)

// An agent runs each of its installed hooks, so one tool call may come more than once. A held or denied call gets the
// same answer anyway. An allowed one would be refused for what its first coming spent.

// repeatWithin is how long after its first coming a call still counts as the same.
const repeatWithin = time.Minute

// ownDoing lists the reasons that a call's first coming can give against its second.
var ownDoing = []reason.Code{reason.BudgetSpent, reason.RuleFailed, reason.EffectUnderWay}

// callDigest covers the parts as they are stored, so that no password can be guessed from it.
func callDigest(in api.NewToolCall, parts []callPart) string {
	const length = 32
	whole := digest.Of(struct {
		ID    string          `json:"id"`
		Parts []action.Action `json:"parts"`
	}{in.CallID, service.Map(parts, func(part callPart) action.Action { return part.bound })})
	return strings.TrimPrefix(whole, digest.Prefix)[:length]
}

// answer is decide, unless the call has an id and was just allowed.
func (c toolCall) answer(ctx context.Context, parts []callPart, identified bool) (record.EffectStatus, []*record.EffectRecords, error) {
	if !identified {
		return c.decide(ctx, parts)
	}
	spent := c.tx.Records.Work.EffectsWhere(func(e *record.EffectRecords) bool {
		return e.Run == c.run.ID && e.Dispatch != nil && e.Dispatch.Call == c.digest && c.tx.EffectStatus(e, c.tx.Now) == record.EffectDispatched &&
			c.tx.Now.Sub(e.Dispatch.At) < repeatWithin
	})
	repeated, err := c.justAllowed(ctx, parts, spent)
	if err != nil || repeated {
		return record.EffectAllowed, spent, err
	}
	return c.decide(ctx, parts)
}

// justAllowed reports whether every part was allowed or dispatched for this very call, and nothing else has come to deny one.
func (c toolCall) justAllowed(ctx context.Context, parts []callPart, spent []*record.EffectRecords) (bool, error) {
	allowed, err := c.tx.Q.ListAllowedParts(ctx, c.run.ID, api.MaxCallParts, c.digest)
	if err != nil {
		return false, err
	}
	allowed = slices.DeleteFunc(allowed, func(e *record.Effect) bool { return c.tx.Now.Sub(e.At) >= repeatWithin })
	for _, e := range spent {
		allowed = append(allowed, e.Effect)
	}
	for _, part := range parts {
		asked := part.bare
		if !slices.ContainsFunc(allowed, func(e *record.Effect) bool {
			return e.Part == asked.Kind && e.Operation == asked.Operation && e.Target == asked.Target
		}) {
			return false, nil
		}
		now, err := decide(c.tx, c.run, asked, "")
		if err != nil {
			return false, err
		}
		if now.Verdict == record.EffectDenied && slices.ContainsFunc(now.Reasons, func(r reason.Reason) bool { return !slices.Contains(ownDoing, r.Code) }) {
			return false, nil
		}
	}
	return true, nil
}
