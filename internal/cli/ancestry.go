package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
	"assent/internal/model/record"
)

// errLost says that a full clone neither has a commit nor can fetch it, as after a forced push.
var errLost = errors.New("the commit cannot be had")

// goodReleases returns the revisions of an environment's newest releases that were not withdrawn, newest first.
// It reads on until it has one that is not own.
func goodReleases(ctx context.Context, server *client.Client, environment, own string) (revisions []string, _ error) {
	other := func(revision string) bool { return revision != own }
	for cursor := new(""); cursor != nil && !slices.ContainsFunc(revisions, other); {
		list, err := server.Releases(ctx, environment, *cursor)
		if err != nil {
			return nil, err
		}
		for _, release := range list.Value.Items {
			if release.Status != api.ReleaseWithdrawn {
				revisions = append(revisions, release.Revision)
			}
		}
		cursor = list.Value.Next
	}
	return revisions, nil
}

// byHash returns the commit that a hash names, or "" if git lacks it. A branch or a tag of that name does not count.
func (l *local) byHash(ctx context.Context, name string) (git.Commit, error) {
	if !commitHash().MatchString(name) {
		return "", nil
	}
	commit, err := l.repo.Resolve(ctx, name)
	if !strings.HasPrefix(string(commit), name) {
		return "", err
	}
	return commit, nil
}

// obtain is byHash, but a full clone fetches what it lacks: a job may have been checked out before that was pushed.
func (l *local) obtain(ctx context.Context, name string) (git.Commit, error) {
	commit, err := l.byHash(ctx, name)
	if err != nil || commit != "" || !commitHash().MatchString(name) || len(name) != len(l.commit) {
		return commit, err
	}
	shallow, err := l.repo.Shallow(ctx)
	if err != nil || shallow || !l.repo.Fetch(ctx, name) {
		return "", err
	}
	return l.byHash(ctx, name)
}

// standIn returns what to compare with when the last release is lost: the newest earlier one that git has, or else
// what a first release is compared with. The report keeps the lost one's name, and says that it could not be had.
func (r *reporter) standIn(ctx context.Context, brief api.ReportBrief) (from baseline, _ error) {
	earlier, err := goodReleases(ctx, r.server, brief.Environment, brief.Baseline)
	if err != nil {
		return from, err
	}
	for _, name := range earlier {
		commit, err := r.byHash(ctx, name)
		if err != nil {
			return from, err
		}
		if commit != "" && commit != r.content {
			from = baseline{commit: commit, words: api.ShortRevision(name) + ", an earlier release"}
			break
		}
	}
	if from.commit == "" {
		from, err = r.baseline(ctx, api.ReportBrief{Environment: brief.Environment})
	}
	from.name = brief.Baseline
	r.console.warn("Git does not have the last release in %s (%s), and cannot fetch it. The release is one change, and a reviewer must check that it loses nothing.",
		brief.Environment, api.ShortRevision(brief.Baseline))
	return from, err
}

// compareWithoutRelease fills in a report whose baseline is lost.
func (r *reporter) compareWithoutRelease(ctx context.Context, brief api.ReportBrief, report *api.NewReport) (err error) {
	r.from, err = r.standIn(ctx, brief)
	if err != nil {
		return err
	}
	report.Changed, err = r.changedPaths(ctx)
	if err != nil {
		return err
	}
	good, err := r.byHash(ctx, brief.LastGood)
	if err != nil {
		return err
	}
	report.Ancestry = &record.Ancestry{Since: brief.LastGood, Unknown: true}
	report.Ancestry.Refused, err = r.refused(ctx, good, brief, nil)
	return err
}

// ancestry says which released commits the revision lacks, and which refused revisions it brings in.
func (r *reporter) ancestry(ctx context.Context, brief api.ReportBrief, listed []api.NewChange) (a *record.Ancestry, err error) {
	a = &record.Ancestry{}
	since := r.from.commit
	if r.from.name == brief.Baseline && brief.LastGood != brief.Baseline { // the last release was withdrawn
		a.Since = brief.LastGood
		since, err = r.obtain(ctx, brief.LastGood)
		a.Unknown = since == "" && a.Since != ""
	} else if since != "" {
		a.Since = r.from.name
	}
	if err == nil && since != "" {
		a.Unknown, err = r.cutOffFrom(ctx, since)
	}
	if err == nil && since != "" && !a.Unknown {
		a.Lacks, err = r.repo.Lacking(ctx, since, r.commit)
		a.LacksLeftOut = max(len(a.Lacks)-record.MostLacking, 0)
		a.Lacks = a.Lacks[:len(a.Lacks)-a.LacksLeftOut]
	}
	if err != nil {
		return nil, err
	}
	if brief.Environment != "" && brief.Baseline == "" { // a first release brings all history
		since = ""
	}
	a.Refused, err = r.refused(ctx, since, brief, listed)
	return a, err
}

// cutOffFrom reports whether a shallow clone lacks the history that joins the revision to a commit.
func (l *local) cutOffFrom(ctx context.Context, other git.Commit) (bool, error) {
	fork, err := l.repo.MergeBase(ctx, other, l.commit)
	if err != nil || fork != "" {
		return false, err
	}
	return l.repo.Shallow(ctx)
}

func (r *reporter) refused(ctx context.Context, since git.Commit, brief api.ReportBrief, listed []api.NewChange) ([]record.Brought, error) {
	brought, err := r.repo.Brought(ctx, since, r.commit, brief.Refused)
	for i, b := range brought {
		if !slices.ContainsFunc(listed, func(c api.NewChange) bool { return c.ID == b.Change }) {
			brought[i].Change = ""
		}
	}
	return brought, err
}
