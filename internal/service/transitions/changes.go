package transitions

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/model/spec"
	"assent/internal/rules/facts"
	"assent/internal/service"
	"assent/internal/service/candidates"
)

// Commits and authors are named by submitters, so a prefix keeps them from passing for a record.
func commitItem(id string) string   { return "commit " + id }
func authorItem(name string) string { return "author " + name }

func newSnapshot() record.ReviewSnapshot {
	return record.ReviewSnapshot{Contracts: map[string]record.SeenVersion{}, Items: map[string]bool{}}
}

func seenVersion(history *contract.History, version int) record.SeenVersion {
	seen := record.SeenVersion{Version: version, Clauses: map[string]string{}}
	for _, clause := range history.Clauses(version) {
		if clause.Kind != contract.RemovalClause {
			seen.Clauses[clause.ID] = clause.Digest
		}
	}
	return seen
}

func seeSubmissions(snapshot record.ReviewSnapshot, submissions ...*record.Submission) {
	for _, submission := range submissions {
		snapshot.Items[commitItem(submission.Revision)] = true
		for _, commit := range submission.Commits {
			snapshot.Items[commitItem(commit.ID)] = true
		}
		for _, author := range submission.Authors {
			snapshot.Items[authorItem(author)] = true
		}
	}
}

// comparedAt returns the entry before which to look for the release that the transition replaces.
func (s State) comparedAt(tx *service.Tx) int64 {
	if own := releaseOf(s.revision(tx), s.ID); own != nil {
		return own.Entry
	}
	if s.Status != record.Held {
		return s.Entry
	}
	return math.MaxInt64
}

// sinceRelease compares the transition with the release that it would replace, or that it did.
func (s State) sinceRelease(ctx context.Context, tx *service.Tx) (api.SinceRelease, error) {
	revision := s.revision(tx)
	rows, err := tx.Q.ListLastRelease(ctx, tx.Key, s.Environment, s.comparedAt(tx))
	if err != nil {
		return api.SinceRelease{}, err
	}
	var out api.SinceRelease
	then := newSnapshot()
	for _, row := range rows {
		seeSubmissions(then, row.Submission)
		out.Subject = cmp.Or(out.Subject, row.Submission.Subject)
	}
	if len(rows) == 0 {
		out.Changes = s.changes(tx, then)
	} else {
		last := rows[0].Release
		last.Entry = rows[0].Entry
		if err := tx.LoadContracts(ctx, rows[0].Retired...); err != nil {
			return out, err
		}
		origin := last
		if last.Rollback != nil {
			row, err := tx.Q.GetRelease(ctx, tx.Key, last.Origin())
			if err != nil {
				return out, err
			}
			origin = row.Record
			origin.Entry = row.Entry
		}
		seeRelease(then, tx, revision, last, origin)
		out.Changes = s.changes(tx, then)
		out.Since, out.Release, out.Revision = &last.At, last.ID, last.Revision
	}
	if out.Revision != revision.Name {
		out.CommitsLeftOut = revision.CommitsLeftOut()
	}
	return out, nil
}

// seeRelease adds the versions that stood once a release was admitted, and the evidence that it had.
// For a rollback, the versions are those of its origin.
func seeRelease(snapshot record.ReviewSnapshot, tx *service.Tx, revision *facts.Revision, last, origin *record.Release) {
	for _, history := range tx.Contracts() {
		stood := 0
		for _, p := range history.Promises {
			if p.Standing && p.Environment == last.Environment && (p.Entry < origin.Entry || p.Release == origin.ID) {
				stood = max(stood, p.Version)
			}
		}
		retired := history.Retired() && history.Retirement.Entry < last.Entry
		if stood > 0 && !retired && history.Definition(stood).Governs(last.Environment) {
			snapshot.Contracts[history.Key] = seenVersion(history, stood)
		}
	}
	for _, upload := range revision.Evidence {
		snapshot.Items[upload.ID] = last.Revision == revision.Name && upload.Entry < last.Entry
	}
}

// governing returns the versions that govern the transition now.
func (s State) governing(tx *service.Tx) map[string]record.SeenVersion {
	versions := map[string]record.SeenVersion{}
	for _, g := range s.revision(tx).Governing(s.Environment) {
		versions[g.Key] = seenVersion(g.History, g.Number)
	}
	return versions
}

// changes returns what the transition has now, and a snapshot of it lacks.
func (s State) changes(tx *service.Tx, then record.ReviewSnapshot) api.Changes {
	revision := s.revision(tx)
	out := api.Changes{
		Commitments: changedCommitments(tx, then.Contracts, s.governing(tx)),
		Commits:     slices.DeleteFunc(revision.Commits(), func(c record.Commit) bool { return then.Items[commitItem(c.ID)] }),
		Evidence:    unseen(then, service.Map(revision.Evidence, func(e *record.Evidence) string { return e.ID })),
		Authors:     []string{},
	}
	slices.Reverse(out.Evidence)
	known := map[string]bool{} // one person can be an author under both their email and their id
	for _, author := range revision.Authors() {
		name := candidates.AuthorName(revision, author)
		known[name] = known[name] || then.Items[authorItem(author)]
	}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		if !known[name] {
			out.Authors = append(out.Authors, name)
		}
	}
	return out
}

func unseen(then record.ReviewSnapshot, ids []string) []string {
	return slices.DeleteFunc(ids, func(id string) bool { return then.Items[id] })
}

// changedCommitments puts first what takes most away.
func changedCommitments(tx *service.Tx, then, now map[string]record.SeenVersion) []api.ChangedCommitment {
	changed := []api.ChangedCommitment{}
	for _, key := range validate.Set(slices.AppendSeq(slices.Collect(maps.Keys(then)), maps.Keys(now))) {
		if history := tx.Contract(key); history != nil {
			changed = append(changed, changesIn(history, then[key], now[key])...)
		}
	}
	order := []api.Change{api.Dropped, api.Weakened, api.Altered, api.Added}
	slices.SortStableFunc(changed, func(a, b api.ChangedCommitment) int {
		return slices.Index(order, a.Change) - slices.Index(order, b.Change)
	})
	return changed
}

// changesIn compares two versions of a contract. Either may be the zero value, for none.
func changesIn(history *contract.History, then, now record.SeenVersion) (changed []api.ChangedCommitment) {
	version := cmp.Or(now.Version, then.Version)
	claim := api.Claim{Claim: record.Claim{Contract: history.Key, Version: version}, Title: history.Definition(version).Title}
	note := func(c api.ChangedCommitment) {
		c.Claim = claim
		c.Statement = spec.Readable(history, version, c.Obligation, c.Statement)
		c.Before = spec.Readable(history, version, c.Obligation, c.Before)
		if len(c.Weakenings) > 0 {
			c.Change = api.Weakened
		}
		changed = append(changed, c)
	}
	was, is := definitionOf(history, then), definitionOf(history, now)
	for _, o := range is.Obligations {
		if digest, had := then.Clauses[o.ID]; !had {
			note(api.ChangedCommitment{Change: api.Added, Obligation: o.ID, Statement: o.Statement})
		} else if digest != now.Clauses[o.ID] {
			c := api.ChangedCommitment{Change: api.Altered, Obligation: o.ID, Statement: o.Statement, Weakenings: is.WeakerThan(was, o.ID)}
			if before := was.Obligation(o.ID).Statement; before != o.Statement {
				c.Before = before
			}
			note(c)
		}
	}
	for _, o := range was.Obligations {
		if _, kept := now.Clauses[o.ID]; !kept {
			note(api.ChangedCommitment{Change: api.Dropped, Obligation: o.ID, Statement: o.Statement})
		}
	}
	if then.Version > 0 && now.Version > 0 && then.Clauses[contract.TermsID] != now.Clauses[contract.TermsID] {
		note(api.ChangedCommitment{Change: api.Altered, Weakenings: is.WeakerThan(was, contract.TermsID)})
	}
	return changed
}

func definitionOf(history *contract.History, seen record.SeenVersion) *contract.Definition {
	if seen.Version == 0 {
		return &contract.Definition{}
	}
	return history.Definition(seen.Version)
}
