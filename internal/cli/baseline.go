package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
)

// baseline is what a revision is compared with.
type baseline struct {
	// name is what the server is told. For a first commit it is all zeros, and commit is empty.
	name   string
	commit git.Commit
	words  string
}

// errLive says that the revision is the environment's last release, so that there is nothing to compare.
var errLive = errors.New("the revision is itself the last release")

// errShallow says that the baseline lies beyond the edge of a shallow clone.
var errShallow = errors.New("the clone is shallow")

var commitHash = lazyregexp.Regexp(`^[0-9a-f]{7,64}$`)

func (r *reporter) baseline(ctx context.Context, brief api.ReportBrief) (baseline, error) {
	switch {
	case brief.Baseline != "":
		r.needsHistory = true
		return r.against(ctx, brief.Baseline, "the last release in "+brief.Environment)
	case r.base == r.content:
		return baseline{}, problem.New(problem.Invalid, "The base is the revision itself, so a report would show nothing. Give an earlier --base, or none for the parent commit.")
	case r.base != "":
		return baseline{string(r.base), r.base, api.ShortRevision(string(r.base)) + ", the base"}, nil
	case brief.Environment != "":
		return r.firstBaseline(ctx)
	default:
		return r.before(ctx, r.commit, "the parent commit")
	}
}

// firstBaseline is that of an environment's first release. It leaves out the history from before Assent was set up,
// which no gate was there to judge.
func (r *reporter) firstBaseline(ctx context.Context) (baseline, error) {
	setup, err := r.repo.SetUpAt(ctx, r.commit)
	if err != nil {
		return baseline{}, err
	}
	if setup == "" {
		return r.before(ctx, r.commit, "the parent commit")
	}
	r.needsHistory = true
	return r.before(ctx, setup, "the last commit before Assent was set up")
}

// before returns a commit's first parent as a baseline.
func (l *local) before(ctx context.Context, commit git.Commit, role string) (baseline, error) {
	parent, err := l.repo.Parent(ctx, commit)
	if parent == "" {
		return baseline{name: strings.Repeat("0", len(commit)), words: "an empty repository"}, err
	}
	return l.against(ctx, parent, role)
}

func (l *local) against(ctx context.Context, name, role string) (baseline, error) {
	// A branch or a tag of that name could have been moved since, to hide a change.
	if !commitHash().MatchString(name) {
		return baseline{}, problem.New(problem.Invalid, "The revision %q, %s, is no commit's hash, so its files cannot be told. Release by hash from now on.", name, role)
	}
	commit, err := l.obtain(ctx, name)
	switch {
	case err != nil:
		return baseline{}, err
	case commit == "":
		return baseline{}, l.lacks(ctx, name, role)
	case commit == l.content:
		return baseline{}, errLive
	}
	return baseline{name, commit, api.ShortRevision(name) + ", " + role}, nil
}

func (l *local) lacks(ctx context.Context, name, role string) error {
	shallow, err := l.repo.Shallow(ctx)
	if err != nil {
		return err
	} else if shallow {
		return &problem.Error{Code: problem.Invalid, Cause: errShallow,
			Message: fmt.Sprintf("This clone is shallow, and lacks %s, %s. %s", api.ShortRevision(name), role, fetchAll)}
	}
	return &problem.Error{Code: problem.Invalid, Cause: errLost, Message: fmt.Sprintf("Git does not have %s, %s, and cannot fetch it.", api.ShortRevision(name), role)}
}

// briefFor asks what a report must cover. With no environment, it leaves the baseline open.
func briefFor(ctx context.Context, server *client.Client, candidate, environment string) (api.ReportBrief, error) {
	asked := environment
	if asked == "" {
		project, err := server.Project(ctx)
		if err != nil {
			return api.ReportBrief{}, err
		}
		asked = project.Value.Environments[0] // each has the same patterns
	}
	brief, err := server.ReportBrief(ctx, candidate, asked)
	if err != nil {
		return api.ReportBrief{}, err
	} else if environment == "" {
		brief.Value.Baseline = ""
	}
	return brief.Value, nil
}
