package cli

import (
	"cmp"
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/cli/client"
	"assent/internal/cli/work"
	"assent/internal/model/record"
)

// examineQuietly is examineFor with its notes in the result.
func examineQuietly(ctx context.Context, console *Console, server *client.Client, id string) (out work.Examined, err error) {
	notes := console.captureNotes(func(quiet *Console) { out, err = examineFor(ctx, quiet, server, id) })
	out.Notes = notes
	return out, err
}

// examineFor finds what an agent asks the gate about: a candidate or, with no id, the checkout as it is.
// It reports a snapshot that is on disk as "assent check" does, so that it can be judged as a branch.
func examineFor(ctx context.Context, console *Console, server *client.Client, id string) (out work.Examined, _ error) {
	if id != "" {
		found, err := server.Candidate(ctx, id)
		if err != nil {
			return out, err
		}
		out.Candidate = found.Value
		if record.SnapshotOf(out.Revision) == "" {
			return out, nil
		}
	}
	commit, err := Source{Revision: record.SnapshotOf(out.Revision)}.load(ctx, console)
	if err != nil {
		return out, err
	}
	here, done, err := commit.withWork(ctx, console)
	if err != nil {
		return out, err
	}
	defer done()
	if id != "" && here.revision != out.Revision {
		console.warn("The files have changed since this snapshot. Leave out the candidate to ask about them as they are now.")
		return out, nil
	}
	prepared, err := here.prepareForAgent(ctx, console, server)
	if err != nil {
		return out, err
	}
	if id == "" {
		out.Candidate, err = prepared.withCommitsClaims(ctx, server, api.NewCandidate{})
	}
	if err != nil || record.SnapshotOf(here.revision) == "" {
		return out, err
	}
	main, err := here.repo.DefaultBranch(ctx)
	if err != nil {
		return out, err
	}
	// On the main branch itself, the uncommitted work is the whole change.
	base, err := here.mergeBase(ctx, cmp.Or(pullRequestBase(), main, string(here.commit)))
	if err != nil {
		return out, err
	}
	out.Base = string(base.fork)
	return out, prepared.postBranchReport(ctx, console, server, out.ID, base)
}

// withCommitsClaims submits the revision. A snapshot also claims the contracts and the fixes that its commit does.
func (s *submission) withCommitsClaims(ctx context.Context, server *client.Client, in api.NewCandidate) (none api.Candidate, _ error) {
	if commit := record.SnapshotOf(s.revision); commit != "" {
		earlier, err := server.Candidates(ctx, commit)
		if err != nil {
			return none, err
		}
		if len(earlier.Value.Items) > 0 {
			ofCommit := earlier.Value.Items[0]
			in.Contracts, in.Fixes = slices.Concat(in.Contracts, ofCommit.Contracts), slices.Concat(in.Fixes, ofCommit.Fixes)
		}
	}
	reply, err := s.send(ctx, server, in)
	if err != nil {
		return none, err
	}
	return reply.Value, nil
}
