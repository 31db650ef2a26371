package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
	"assent/internal/model/scope"
)

type reportCommand struct {
	Environment string `type:"once" placeholder:"NAME" help:"Compare with the last release there."`
	Source
	Remote
}

func (reportCommand) Help() string {
	return `Submits the checkout, and compares its commit with the environment's last release or, if there is none, with --base or the last commit before Assent was set up. Work that is not committed is no part of it. "gate" does the same first, so this is for a job that must plan its tests, or whose gate has a token that only deploys.

Example:

	assent report --environment production`
}

func (c *reportCommand) Run(ctx context.Context, console *Console) error {
	if err := validate.Optional("--environment", c.Environment, validate.Name); err != nil {
		return err
	}
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	here, err := c.find(ctx, console)
	if err != nil {
		return err
	}
	if err := here.comparable(); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r := here.reporter(ctx, console, server)
	go func() { _, _ = r.tree() }()                          // the slowest step runs meanwhile, and whoever needs it gets its error
	if err := here.readContracts(ctx, console); err != nil { // unlike read, this spares a slow look at every file
		return err
	}
	prepared, err := here.prepare(ctx, console, server, c.Environment, nil)
	if err != nil {
		return err
	}
	submitted, err := prepared.send(ctx, server, api.NewCandidate{})
	if err != nil {
		return err
	}
	reply, err := r.post(ctx, submitted.Value.ID, c.Environment)
	if errors.Is(err, errLive) {
		console.note("Nothing to report: %s is itself the last release in %s.", here.short(), c.Environment)
		return nil
	} else if err != nil {
		return err
	}
	if c.JSON {
		return console.reply(reply.Raw)
	}
	console.say("%s", r.summary(reply.Value))
	for _, standing := range reply.Value.Standing {
		switch {
		case c.Environment != "" && c.Environment != standing.Environment:
		case standing.Counts:
			console.say("  It counts in %s.", standing.Environment)
		default:
			console.say("  It does not count in %s. %s", standing.Environment, standing.Why)
		}
	}
	console.say("Open %s", reply.Value.URL)
	return nil
}

func (l *local) comparable() error {
	if l.content == "" {
		return problem.New(problem.Invalid, "No checkout here has the revision %q, so its files cannot be compared. Run the command in one that has it.", l.revision)
	}
	return nil
}

// reporter makes one report on a revision.
type reporter struct {
	*local
	console *Console
	server  *client.Client
	tree    func() (*git.Tree, error)
	from    baseline
	// needsHistory is set if the baseline is the last release, or where Assent was set up.
	needsHistory bool
}

func (l *local) reporter(ctx context.Context, console *Console, server *client.Client) *reporter {
	tree := sync.OnceValues(func() (*git.Tree, error) { return l.repo.Tree(ctx, l.content) })
	return &reporter{local: l, console: console, server: server, tree: tree}
}

// post compares the revision with its baseline, digests the checks' inputs, and posts the report.
func (r *reporter) post(ctx context.Context, candidate, environment string) (*client.Reply[api.Report], error) {
	if err := r.comparable(); err != nil {
		return nil, err
	}
	brief, err := briefFor(ctx, r.server, candidate, environment)
	if err != nil {
		return nil, err
	}
	if !brief.CanReport.Allowed {
		return nil, problem.New(problem.Forbidden, "This token may not post one. Unless a verifier has, it should run: assent report --revision %s --environment %s", r.revision, brief.Environment)
	}
	brief.Environment = environment // which may be none
	var report api.NewReport
	var digesting sync.WaitGroup
	var undigested error
	digesting.Go(func() { report.Inputs, report.Unresolved, undigested = r.inputs(brief.DependsOn) })
	err = r.compare(ctx, brief, &report)
	digesting.Wait()
	if err := validate.First(err, undigested); err != nil {
		return nil, err
	}
	for _, text := range report.Unresolved {
		r.console.warn("Unresolved, so no evidence is reused: %s.", text)
	}
	report.ID, report.Baseline = candidate, r.from.name
	return r.server.PostReport(ctx, report)
}

// compare fills in the paths that differ from the baseline, and the changes that they come from.
func (r *reporter) compare(ctx context.Context, brief api.ReportBrief, report *api.NewReport) (err error) {
	r.from, err = r.baseline(ctx, brief)
	if errors.Is(err, errLost) && brief.Baseline != "" {
		return r.compareWithoutRelease(ctx, brief, report)
	}
	if err != nil {
		return err
	}
	var diffing errgroup.Group
	diffing.Go(func() (err error) {
		report.Changes, err = r.listChanges(ctx)
		return err
	})
	report.Changed, err = r.changedPaths(ctx)
	if err := validate.First(err, diffing.Wait()); err != nil {
		return err
	}
	if !explains(report.Changes, report.Changed) { // as after a forced push
		report.Changes = nil
	}
	if err := r.addMerges(ctx, report); err != nil {
		return err
	}
	report.Ancestry, err = r.ancestry(ctx, brief, report.Changes)
	return err
}

// listChanges returns the first-parent commits since the baseline. It returns none, so that the release is one
// change, for a snapshot or past a report's limits.
func (r *reporter) listChanges(ctx context.Context) (listed []api.NewChange, _ error) {
	if r.content != r.commit {
		return nil, nil
	}
	changes, err := r.repo.FirstParents(ctx, r.from.commit, r.commit, api.MaxChanges)
	if err != nil {
		return nil, err
	}
	paths := 0
	for _, c := range changes {
		for i, file := range c.Changed {
			c.Changed[i].Path = git.EscapePath(file.Path)
		}
		paths += len(c.Changed)
		if paths > api.MaxReportPaths || max(len(c.Authors), len(c.Contracts)) > validate.MaxList {
			return nil, nil
		}
		listed = append(listed, api.NewChange{ID: string(c.ID), Subject: c.Subject, Authors: c.Authors, Contracts: c.Contracts, Changed: c.Changed})
	}
	return listed, nil
}

// explains reports whether every changed file is in one of some changes.
func explains(changes []api.NewChange, changed []scope.Change) bool {
	touched := map[string]bool{}
	for _, c := range changes {
		for _, file := range c.Changed {
			touched[file.Path] = true
		}
	}
	return !slices.ContainsFunc(changed, func(file scope.Change) bool { return !touched[file.Path] })
}

func (r *reporter) changedPaths(ctx context.Context) ([]scope.Change, error) {
	changed, err := r.repo.Changes(ctx, r.from.commit, r.content)
	if len(changed) > api.MaxReportPaths {
		return nil, problem.New(problem.TooLarge, "A report holds at most 100,000 paths, and this revision changes %d. Release the change in smaller steps.", len(changed))
	}
	var respelled []string
	for i, change := range changed {
		if path := git.EscapePath(change.Path); path != change.Path {
			changed[i].Path, respelled = path, append(respelled, path)
		}
	}
	if len(respelled) > 0 {
		r.console.warn("Some names cannot be sent as they are, and have a byte written as %% and its number: %s.", some(respelled))
	}
	return changed, err
}

// mostUnresolved keeps a report short. A single unresolved input already rules out reuse.
const mostUnresolved = 100

func (r *reporter) inputs(dependsOn map[string][]string) (digests map[string]string, unresolved []string, _ error) {
	if len(dependsOn) == 0 {
		return nil, nil, nil
	}
	tree, err := r.tree()
	if err != nil {
		return nil, nil, err
	}
	digests, unresolved = tree.Inputs(dependsOn)
	if more := len(unresolved) - mostUnresolved; more > 0 {
		unresolved = append(unresolved[:mostUnresolved], fmt.Sprintf("%d more are left out", more))
	}
	return digests, unresolved, nil
}

func (r *reporter) summary(posted api.Report) string {
	return fmt.Sprintf("Reported %s against %s: %d added, %d modified, %d deleted.", r.short(), r.from.words, posted.Added, posted.Modified, posted.Deleted)
}

// reportIfAble posts a report before the gate is asked, and only warns if it cannot be made or is refused. An
// unreachable server or a shallow clone is an error, since either could hide a change.
func (l *local) reportIfAble(ctx context.Context, console *Console, server *client.Client, candidate, environment string) error {
	r := l.reporter(ctx, console, server)
	reply, err := r.post(ctx, candidate, environment)
	refusal, _ := errors.AsType[*problem.Error](err)
	switch {
	case err == nil:
		console.note("%s", r.summary(reply.Value))
		if standing := reply.Value.In(environment); !standing.Counts {
			console.note("The report does not count in %s. %s", environment, standing.Why)
		}
	case errors.Is(err, errLive):
		// There is no change to report.
	case refusal == nil, refusal.Code == problem.Unavailable, refusal.Code == problem.Unauthenticated, refusal.Field == "environment":
		return err
	case r.needsHistory && errors.Is(err, errShallow):
		return err
	default:
		console.warn("No report of the change was posted. %v", err)
	}
	return nil
}
