package cli

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"strconv"

	"golang.org/x/sync/errgroup"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
	"assent/internal/model/record"
)

// Source holds the flags of a command that submits the checkout.
type Source struct {
	Revision string   `group:"Checkout" type:"once" placeholder:"REV" help:"The revision. Unless given, the checkout's HEAD."`
	Base     string   `group:"Checkout" type:"once" placeholder:"REF" help:"Count the authors of every commit since this one. A report is against it, unless there is a release."`
	Assume   []string `group:"Checkout" sep:"none" placeholder:"NAME=VALUE" help:"An execution assumption, such as a model or toolchain. May be repeated."`
	Package  string   `group:"Checkout" type:"once" placeholder:"PATH" help:"A skill's folder or manifest, which gives the candidate its capabilities and assumptions."`
}

// local is what is known of a revision before the server is asked.
type local struct {
	revision     string
	assumptions  map[string]string
	capabilities []string // nil unless a package gives them
	// Outside a checkout repo is nil. For a revision that git does not know, commit is empty.
	repo               *git.Checkout
	head, commit, base git.Commit
	since              git.Commit // the release from which authors were counted, for want of a base
	checkedOut         bool       // the revision is HEAD
	// content has the revision's files: its commit, or a snapshot's tree. It is empty if git lacks them.
	content   git.Commit
	contracts []keyedDraft
	// releaseTo is the environment that the command asks to release it to, if it does.
	releaseTo string
	// known is the project, once it has been asked for.
	known *api.Project
	forge forgeAnswers
}

func (l *local) project(ctx context.Context, server *client.Client) (*api.Project, error) {
	if l.known == nil {
		reply, err := server.Project(ctx)
		if err != nil {
			return nil, err
		}
		l.known = &reply.Value
	}
	return l.known, nil
}

type keyedDraft struct {
	key string
	draft
}

func (s Source) load(ctx context.Context, console *Console) (*local, error) {
	l, err := s.find(ctx, console)
	if err != nil {
		return nil, err
	}
	return l, l.readContracts(ctx, console)
}

// read is load for a command that is about the commit. It warns of work that the commit lacks.
func (s Source) read(ctx context.Context, console *Console) (*local, error) {
	l, err := s.load(ctx, console)
	if err != nil || !l.checkedOut {
		return l, err
	}
	modified, err := l.repo.Modified(ctx)
	if modified {
		console.warn("Tracked files have uncommitted changes. This is about the commit %s, which lacks them.", l.short())
	}
	return l, err
}

// find finds the checkout and the commits that the flags name.
func (s Source) find(ctx context.Context, console *Console) (*local, error) {
	assumptions, err := pairs("--assume", s.Assume)
	if err := validate.First(err, validate.Optional("--revision", s.Revision, validate.Line), validate.Optional("--base", s.Base, validate.Line)); err != nil {
		return nil, err
	}
	l := &local{revision: s.Revision, assumptions: assumptions}
	if err := l.readPackage(console, s.Package); err != nil {
		return nil, err
	}
	l.repo, err = git.Find(ctx, ".")
	if errors.Is(err, git.ErrNone) {
		return l, s.withoutCheckout(console)
	} else if err != nil {
		return nil, err
	}
	return l, s.resolve(ctx, console, l)
}

// readContracts reads the revision's contracts, and refuses whatever is wrong with them.
func (l *local) readContracts(ctx context.Context, console *Console) error {
	if l.repo == nil {
		return nil
	}
	files, err := l.files(ctx, console)
	if err != nil {
		return err
	}
	drafts, faults := make([]keyedDraft, len(files)), make([]error, len(files))
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		parsing.Go(func() error {
			drafts[i].draft, faults[i] = parseDraft(file.Name(), file.Data)
			drafts[i].key, drafts[i].path = file.Key, file.Path
			return faults[i]
		})
	}
	if parsing.Wait() != nil {
		return validate.First(faults...) // the same fault in every run
	}
	l.contracts = drafts
	return nil
}

func (s Source) withoutCheckout(console *Console) error {
	switch {
	case s.Revision == "":
		return problem.New(problem.Invalid, "This folder is in no git checkout. Run the command in one, or name the revision with --revision.")
	case s.Base != "":
		return problem.New(problem.Invalid, "This folder is in no git checkout, so the commits since --base cannot be read. Run the command in one.")
	}
	console.warn("This folder is in no git checkout, so no authors and no files in %s are submitted.", git.Folder)
	return nil
}

func (s Source) resolve(ctx context.Context, console *Console, l *local) (err error) {
	l.head, err = l.repo.Resolve(ctx, "HEAD")
	l.commit = l.head
	snapshotOf := record.SnapshotOf(s.Revision)
	if err == nil && s.Revision != "" {
		l.commit, err = l.repo.Resolve(ctx, cmp.Or(snapshotOf, s.Revision))
	}
	if err != nil {
		return err
	}
	switch {
	case l.commit != "" && snapshotOf != "":
	case l.commit != "":
		l.revision, l.content, l.checkedOut = string(l.commit), l.commit, l.commit == l.head
	case s.Revision == "":
		return problem.New(problem.Invalid, "This checkout has no commit yet. Commit your work, or name the revision with --revision.")
	case s.Base != "":
		return problem.New(problem.Invalid, "Git does not know the revision %q, so the commits since --base cannot be read. Fetch it first.", s.Revision)
	default:
		console.warn("Git does not know the revision %q. It is sent as given, with the working tree's contracts and no authors.", s.Revision)
	}
	if s.Base == "" {
		return nil
	}
	l.base, err = l.resolveBase(ctx, s.Base)
	return err
}

// files returns the contracts that travel with the revision.
func (l *local) files(ctx context.Context, console *Console) ([]git.File, error) {
	if nested := l.repo.Nested(); nested != "" {
		console.warn("%s is not read. Contracts belong in %s at the root of the checkout.", nested, git.Folder)
	}
	if l.commit != "" && l.commit != l.head {
		return l.repo.Contracts(ctx, l.commit)
	}
	files, differ, err := l.repo.WorkingContracts(ctx, l.head)
	if err != nil {
		return nil, err
	}
	if len(differ) > 0 {
		console.warn("Changes to contracts are not committed: %s. Each is claimed as it is on disk or, if it is gone, as it was committed.", some(differ))
	}
	return files, nil
}

func (l *local) short() string { return api.ShortRevision(l.revision) }

// history reads the commits since --base. Without one it reads those since the first of the
// released revisions that git has, and with none of those, just the revision's own.
func (l *local) history(ctx context.Context, console *Console, released []string) (history git.History, err error) {
	switch {
	case l.commit == "":
	case l.base != "":
		history, err = l.repo.Since(ctx, l.base, l.commit)
		if history.Cut {
			err = problem.New(problem.Invalid, "This clone is shallow, and lacks some of the commits since --base, so their authors cannot be told. %s", fetchAll)
		}
	case len(released) > 0:
		history, err = l.sinceRelease(ctx, console, released)
	default:
		history, err = l.repo.Only(ctx, l.commit)
	}
	if err == nil && len(history.Unusable) > 0 {
		for i, text := range history.Unusable {
			history.Unusable[i] = strconv.Quote(text)
		}
		console.warn("Left out of the authors, for being no email address: %s.", some(history.Unusable))
	}
	return history, err
}

const fetchAll = `Fetch the whole history with "git fetch --unshallow", or "fetch-depth: 0" in GitHub Actions.`

func (l *local) sinceRelease(ctx context.Context, console *Console, released []string) (history git.History, err error) {
	var since string
	for _, since = range released {
		if l.since, err = l.repo.Resolve(ctx, since); err != nil {
			return history, err
		} else if l.since != "" {
			break
		}
	}
	history, err = l.repo.Since(ctx, l.since, l.commit)
	last := api.ShortRevision(released[0])
	switch {
	case history.Cut:
		return history, problem.New(problem.Invalid, "This clone is shallow, and cannot see back to the last release (%s), so the authors and the changes since then cannot be told. %s", last, fetchAll)
	case l.since == "":
		console.warn("Git does not have the last release (%s), so everyone in this history counts as an author. Fetch it, or give --base.", last)
	case since != released[0]:
		console.warn("Git does not have the last release (%s), so authors are counted since an earlier one (%s).", last, api.ShortRevision(since))
	}
	return history, err
}
