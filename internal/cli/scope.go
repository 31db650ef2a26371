package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"assent/internal/base/lists"
	"assent/internal/cli/git"
	"assent/internal/model/scope"
)

type scopeCommand struct {
	Contract           []string `placeholder:"FILE" sep:"none" help:"A contract's file, or its key in the checkout. Repeatable. Left out: those that changed since the base."`
	Base               string   `placeholder:"REF" type:"once" help:"Where the work began. Left out: the task's base_ref, or else the main branch."`
	ControlPlaneAdd    []string `placeholder:"PATTERN" sep:"none" help:"Files that the policy adds to the control plane. Repeatable."`
	ControlPlaneExcept []string `placeholder:"PATTERN" sep:"none" help:"Files that the policy takes off it. Repeatable."`
	JSON               bool     `help:"Print the result as JSON."`
}

func (scopeCommand) Help() string {
	return `Checks committed, staged, unstaged and untracked work against the contracts' scope, and against .agent/task.json if there is one. It needs no server.

It exits 0 in scope, 2 outside it or if the control plane changed, and 3 if it cannot tell.

Example:

	assent scope --contract .assent/contracts/reports.yaml --base origin/main`
}

type scopeVerdict string

const (
	inScope      scopeVerdict = "in_scope"
	outsideScope scopeVerdict = "outside"
	noVerdict    scopeVerdict = "unknown"
)

type scoped struct {
	Verdict scopeVerdict `json:"verdict"`
	// Error says why no files were judged.
	Error string     `json:"error,omitempty"`
	Base  git.Commit `json:"base,omitempty"`
	// Sources are the files that gave the limits.
	Sources []string       `json:"sources,omitzero"`
	Changed []scope.Change `json:"changed,omitzero"`
	*scope.Findings
	Unseen []string `json:"unseen,omitzero"`
}

func (c *scopeCommand) Run(ctx context.Context, console *Console) error {
	result, err := c.check(ctx, console)
	switch {
	case errors.Is(err, errTaskEdited):
		result = scoped{Verdict: outsideScope, Error: err.Error()}
	case err != nil:
		result = scoped{Verdict: noVerdict, Error: err.Error()}
	}
	if !c.JSON {
		result.print(console)
	} else if err := Reply(console, result); err != nil {
		return err
	}
	switch result.Verdict {
	case inScope:
		return nil
	case outsideScope:
		return exitError(exitRefused)
	default:
		console.explain(err)
		return exitError(exitHeld)
	}
}

func (c *scopeCommand) check(ctx context.Context, console *Console) (scoped, error) {
	from, err := c.declared(ctx, console)
	if err != nil {
		return scoped{}, err
	}
	work, err := from.repo.Work(ctx, from.base, from.head)
	if err != nil {
		return scoped{}, err
	}
	for _, changes := range [][]scope.Change{work.Tracked, work.Untracked} {
		for i := range changes {
			changes[i].Path = git.EscapePath(changes[i].Path)
		}
	}
	found := from.Check(work.Tracked, work.Untracked)
	result := scoped{Verdict: inScope, Base: from.base, Sources: from.sources, Findings: &found, Unseen: from.unseen(work),
		Changed: append([]scope.Change{}, slices.Concat(work.Tracked, work.Untracked)...)}
	if found.Outside() {
		result.Verdict = outsideScope
	}
	return result, nil
}

// unseen says, in sentences, what the verdict does not cover.
func (d *declaration) unseen(work *git.Work) (sentences []string) {
	say := func(given bool, sentence string) {
		if given {
			sentences = append(sentences, sentence)
		}
	}
	list := func(what string, paths []string) {
		names := lists.Map(paths, func(path string) string { return visible(git.EscapePath(path)) })
		say(len(names) > 0, fmt.Sprintf("%s: %s.", what, some(names)))
	}
	say(d.moving != "", fmt.Sprintf("Committed work, since the base %s moves with each commit.", d.moving))
	list("Whether these changed, which are ignored although protected or part of the control plane", d.Guarded(work.Ignored))
	list("Changes to ignored files", work.Ignored)
	list("What was written through a symbolic link", work.Links)
	list("Which files changed inside a submodule or another repository", work.Nested)
	list("Files that a sparse checkout leaves out", work.Sparse)
	say(work.NoModes, "Unstaged changes of mode, since core.fileMode is off.")
	if d.Task != nil {
		fields := strings.Join(lists.Map(d.Task.Unchecked, visible), ", ")
		say(fields != "", fmt.Sprintf("Whether the work kept to these fields of %s, which are not checked: %s.", scope.TaskPath, fields))
	}
	say(d.Task != nil, fmt.Sprintf("Whether %s and %s were rewritten together.", scope.TaskPath, scope.StatePath))
	say(len(d.included) > 0, fmt.Sprintf("Whether the checkout has the versions that are included, of %s.", some(d.included)))
	say(len(d.Contracts) > 0, "Whether anyone accepted this scope: only the gate knows.")
	return append(sentences, "Anything written outside the working tree, or in .git.")
}

func (s scoped) print(console *Console) {
	switch {
	case s.Verdict == noVerdict:
		console.say("No verdict: this work is not known to be in scope.")
		return
	case s.Findings == nil:
		console.say("Outside scope: %s.", s.Error)
		return
	case s.Verdict == inScope:
		console.say("In scope: %s since %.8s, by %s.", count(len(s.Changed), "change"), s.Base, some(s.Sources))
	default:
		console.say("Outside scope, among %s since %.8s, by %s:", count(len(s.Changed), "change"), s.Base, some(s.Sources))
	}
	for _, violation := range s.Violations {
		console.say("  %s %s", visible(violation.Path), violation.Why.Words())
	}
	for _, path := range s.ControlPlane {
		console.say("  %s is part of the control plane, so a reviewer must see the change", visible(path))
	}
	for _, path := range s.Authorized {
		console.warn("the task authorizes the change to %s, but the gate will still want a reviewer to see it", visible(path))
	}
	console.say("Git cannot show:")
	for _, sentence := range s.Unseen {
		console.say("  %s", sentence)
	}
}

// visible quotes a path that would otherwise print as some other.
func visible(path string) string {
	if path != strings.TrimSpace(path) || strings.ContainsFunc(path, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(path)
	}
	return path
}
