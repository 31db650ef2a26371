package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/lists"
	"assent/internal/cli/client"
	"assent/internal/cli/hook"
	"assent/internal/model/action"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// refusalOfLogin offers no approval, since one would hand the agent all of its owner's rights.
const refusalOfLogin = `Assent denies this call, since it could read or use the login of the person at this computer. Keep to your own token. ` +
	`Do not look for another way; if you need the call for something else, ask the user to run "assent logout" first.`

func (c *hookCall) before(ctx context.Context) (hook.Reply, error) {
	event := c.payload.Event
	call, err := c.payload.Call(c.place)
	if call.UsesLogin {
		return event.Refuse(refusalOfLogin), nil
	}
	if err != nil || len(call.Parts) == 0 {
		return event.Pass(), err
	}
	server, err := c.connect()
	if err != nil {
		return hook.Reply{}, err
	}
	asked := c.request(call)
	reply, err := server.ToolCall(ctx, asked)
	if err != nil {
		return hook.Reply{}, err
	}
	if reply.Value.Status != record.EffectAllowed {
		return event.Refuse(refusalOf(reply.Value, asked.Parts)), nil
	}
	if len(reply.Value.Effects) == 0 {
		return event.Pass(), nil
	}
	spent := lists.Map(reply.Value.Effects, func(effect api.Effect) string { return effect.ID })
	if err := c.keepSpent(call, spent); err != nil {
		return hook.Reply{}, errors.Join(err, observeAll(ctx, server, spent, record.SeenFailed, "The hook blocked the call, since it could not have observed it."))
	}
	return event.Pass(), nil
}

// request redacts secrets. A part that was redacted or truncated is held, since the missing text might have
// matched a forbid rule.
func (c *hookCall) request(call hook.Call) api.NewToolCall {
	cut := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), api.MaxCallText)], "") }
	input := c.secrets.Text(call.Input)
	in := api.NewToolCall{Run: c.InRun, CallID: c.callID(call), WholeCall: api.WholeCall{Tool: c.payload.Tool, Folder: c.secrets.Text(call.Dir), Input: cut(input)}}
	if in.Input != input {
		in.Digest = digest.OfBytes([]byte(input))
	}
	if in.Run == "" {
		in.Contract, in.Environment, in.Session = c.Contract, c.Environment, c.payload.Session()
	}
	for _, part := range call.Parts {
		written := part.Target
		part.Target = c.secrets.Text(written)
		if part.Target != written || len(part.Target) > api.MaxCallText {
			part.KnownWords = 0
		}
		switch {
		case len(part.Target) > api.MaxCallText:
			part.Target, part.Unclear = cut(part.Target), "it is too long to be checked whole"
		case part.Target != written && part.Unclear == "":
			if part.Operation == action.Edit || part.Operation == action.Delete {
				in.Parts = append(in.Parts, part) // the scope still denies what it can
			}
			part.Unclear = "it holds the value of a secret variable, which is not sent and so cannot be matched"
		}
		in.Parts = append(in.Parts, part)
	}
	return in
}

// refusalOf tells the agent what stands in the way, and what to do next.
func refusalOf(answer api.ToolCall, parts []api.CallPart) string {
	const most = 5
	lines := []string{"Assent denies this call. Do not look for another way to do the same; tell the user if you need it."}
	if answer.Status == record.EffectHeld {
		lines[0] = "Assent holds this call for approval. Give the user the link, and once it is approved make exactly the same call again."
	}
	for _, effect := range answer.Effects[:min(len(answer.Effects), most)] {
		text := fmt.Sprintf("- %s %.200s:", effect.Operation, effect.Target)
		for _, r := range effect.Reasons {
			text += " " + r.Message
			if r.Code == reason.EffectUnderWay || r.Code == reason.EffectInDoubt {
				text += " " + r.Remedy
			}
		}
		if effect.NoApprover != "" {
			lines[0] = "Assent holds this call. Do not look for another way to do the same, but tell the user: " + effect.NoApprover
		}
		if answer.Status == record.EffectHeld {
			text += " " + effect.TransitionURL
		}
		lines = append(lines, text)
	}
	if more := len(answer.Effects) - most; more > 0 {
		lines = append(lines, fmt.Sprintf("And %d more, which the run's page lists.", more))
	}
	for _, part := range parts {
		heldAsUnclear := func(e api.Effect) bool {
			return (part.KnownWords == 0 || e.Target == part.Target) && slices.ContainsFunc(e.Reasons, func(r reason.Reason) bool { return r.Code == reason.CommandUnparsable })
		}
		if part.Unclear != "" && slices.ContainsFunc(answer.Effects, heldAsUnclear) {
			lines = append(lines, "A part is unclear: "+part.Unclear+". Written out plainly, it may need no approval.")
			break
		}
	}
	return strings.Join(append(lines, "The run: "+answer.URL), "\n")
}

// dispatchedFile stores the ids of an approved call's effects until the call ends and its outcome is reported.
// Other calls have no file, so nothing is reported for them.
func (c *hookCall) dispatchedFile(call hook.Call) (string, error) {
	key := []string{c.payload.Session(), c.payload.CallID}
	if c.payload.CallID == "" {
		key = append(key, c.payload.Tool, call.Input)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "assent", "calls", strings.TrimPrefix(digest.Of(key), digest.Prefix)), err
}

func (c *hookCall) keepSpent(call hook.Call, effects []string) error {
	name, err := c.dispatchedFile(call)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(name), 0o700)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(name, []byte(strings.Join(effects, "\n")), 0o600)
}

func (c *hookCall) after(ctx context.Context) error {
	var call hook.Call
	if c.payload.CallID == "" {
		call, _ = c.payload.Call(c.place) // a call that cannot be read was blocked, and has no file
	}
	name, err := c.dispatchedFile(call)
	if err != nil {
		return err
	}
	spent, err := readFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	server, err := c.connect()
	if err != nil {
		return err
	}
	err = os.Remove(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // another hook for the same call reports it
	}
	return errors.Join(err, observeAll(ctx, server, strings.Fields(string(spent)), c.payload.Outcome(), ""))
}

func observeAll(ctx context.Context, server *client.Client, effects []string, outcome record.Observed, comment string) (failed error) {
	for _, id := range effects {
		in := api.NewObservation{Outcome: outcome, Comment: comment}
		in.ID = id
		_, err := server.Observe(ctx, in)
		failed = errors.Join(failed, err)
	}
	return failed
}
