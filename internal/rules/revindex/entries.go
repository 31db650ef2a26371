package revindex

import (
	"slices"
	"strings"

	"assent/internal/base/lists"
	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// OfRecord returns the entries that a new record adds. The set must hold all of its revision, and the writer that
// revision's lock: an entry for reuse needs a report and a result, and is added by whichever comes second.
func OfRecord(records *record.Set, rec record.Record) []Entry {
	switch r := rec.(type) {
	case *record.Reading:
		revision := records.Revisions[r.Revision]
		return committed(ofReadings(revision, r), onTree(revision, r), forReuse(revision, []*record.Reading{r}, nil))
	case *record.Submission:
		if r.Tree == "" {
			return nil
		}
		revision := records.Revisions[r.Revision]
		return committed(onTree(revision, revision.Readings...))
	case *record.Impact:
		return committed(forReuse(records.Revisions[r.Revision], nil, []*record.Impact{r}))
	case *record.Report:
		revision := records.Revisions[r.Revision]
		return committed(forReuse(revision, revision.Readings, revision.Impacts))
	case *record.Review:
		return ofReviews(r)
	case *record.Withdrawal:
		return ofWithdrawals(r)
	case *record.Problem:
		return ofBroken(r.Broken, r.Entry)
	case *record.ProblemStep:
		return ofBroken(r.Broken, r.Entry)
	case *record.Release:
		revision := records.Revisions[r.Revision]
		return committed(ofReadings(revision, revision.Readings...), ofReleases(r), ofLoans(revision, r))
	default:
		return nil
	}
}

// OfRevision returns the entries that all of a revision's records have added.
func OfRevision(revision *record.Revision) []Entry {
	return committed(ofReadings(revision, revision.Readings...), onTree(revision, revision.Readings...),
		ofReleases(revision.Releases...), ofLoans(revision, revision.Releases...), ofReviews(revision.Reviews...),
		ofWithdrawals(revision.Withdrawals...), forReuse(revision, revision.Readings, revision.Impacts))
}

// committed joins entries of one revision. A snapshot has none: uncommitted work counts for or against no other revision.
func committed(lists ...[]Entry) []Entry {
	entries := slices.Concat(lists...)
	if len(entries) > 0 && record.SnapshotOf(entries[0].Revision) != "" {
		return nil
	}
	return entries
}

// ReadAcrossRevisions reports whether a reading is loaded with any revision that a lookup finds.
func ReadAcrossRevisions(reading *record.Reading) bool { return reading.Attests || reading.Control }

// Submitted returns the ledger entry of a revision's first candidate, by which revisions are ordered.
func Submitted(revision *record.Revision) int64 { return revision.Candidates[0].Entry }

// ofReadings positions an attestation or a control by when its revision was submitted, so that nothing posted
// later can push it out of a revision's window. A failure counts against all revisions, and goes by when it was posted.
func ofReadings(revision *record.Revision, readings ...*record.Reading) (entries []Entry) {
	for _, reading := range readings {
		if !ReadAcrossRevisions(reading) {
			continue
		}
		for _, result := range reading.Results {
			add := func(kind string, position int64) {
				entries = append(entries, Entry{key(kind, result.Contract, result.Digest), reading.Revision, position})
			}
			switch {
			case reading.Control && len(result.Passed)+len(result.Failed) > 0:
				add(controlled, Submitted(revision))
			case reading.Attests && result.Verdict == evidence.Violates:
				add(refuted, reading.Entry)
			case reading.Attests && result.Verdict == evidence.Satisfies && len(revision.Releases) > 0:
				add(attested, Submitted(revision))
			}
		}
	}
	return entries
}

// onTree files people's attestations under the revision's tree, once that is known.
func onTree(revision *record.Revision, readings ...*record.Reading) (entries []Entry) {
	tree, kinds := revision.Tree(), map[evidence.Verdict]string{evidence.Satisfies: treePassed, evidence.Violates: treeFailed}
	for _, reading := range readings {
		if tree == "" || !reading.Attests || reading.Control || record.Find(revision.Evidence, reading.Evidence).By.Kind != access.Person {
			continue
		}
		for _, result := range reading.Results {
			if kind := kinds[result.Verdict]; kind != "" {
				entries = append(entries, Entry{key(kind, result.Contract, result.Digest, tree), reading.Revision, Submitted(revision)})
			}
		}
	}
	return entries
}

// ofLoans lets later revisions find an attestation that a release took from another commit with the same tree.
func ofLoans(revision *record.Revision, releases ...*record.Release) (entries []Entry) {
	for _, release := range releases {
		for _, loan := range release.SameTree {
			entries = append(entries,
				Entry{key(attested, loan.Contract, loan.Digest), release.Revision, Submitted(revision)},
				Entry{key(lent, loan.Contract, loan.Digest), loan.Revision, Submitted(revision)})
		}
	}
	return entries
}

func ofReleases(releases ...*record.Release) []Entry {
	return lists.Map(releases, func(release *record.Release) Entry {
		return Entry{key(released, release.Environment), release.Revision, release.Entry}
	})
}

func ofReviews(reviews ...*record.Review) (entries []Entry) {
	for _, review := range reviews {
		switch {
		case review.Revision == "": // an effect's
		case review.Decision == record.Reject:
			entries = append(entries, ofRefusal(review.Revision, review.Entry)...)
		case len(review.Changes) > 0:
			entries = append(entries, Entry{key(judged, review.Revision), review.Revision, review.Entry})
		}
	}
	return entries
}

func ofWithdrawals(withdrawals ...*record.Withdrawal) (entries []Entry) {
	for _, withdrawal := range withdrawals {
		entries = append(entries, ofRefusal(withdrawal.Revision, withdrawal.Entry)...)
	}
	return entries
}

// ofContract returns the entries that a contract's problems have added.
func ofContract(contract *record.Contract) (entries []Entry) {
	for _, problem := range contract.Problems {
		entries = append(entries, ofBroken(problem.Broken, problem.Entry)...)
	}
	for _, step := range contract.ProblemSteps {
		entries = append(entries, ofBroken(step.Broken, step.Entry)...)
	}
	return entries
}

func ofBroken(revisions []string, position int64) []Entry {
	return lists.Map(revisions, func(revision string) Entry { return Entry{key(broken, revision), revision, position} })
}

func ofRefusal(revision string, position int64) []Entry {
	return []Entry{{key(judged, revision), revision, position}, {RefusalsKey, revision, position}}
}

// forReuse pairs some of a revision's readings and impacts with the inputs in all its reports, whether or not those count.
func forReuse(revision *record.Revision, readings []*record.Reading, impacts []*record.Impact) (entries []Entry) {
	added := map[string]bool{}
	add := func(prefix, inputs string) {
		if key := key(prefix, inputs); inputs != "" && !added[key] {
			added[key] = true
			entries = append(entries, Entry{key, revision.Candidates[0].Revision, Submitted(revision)})
		}
	}
	for _, report := range revision.Reports {
		if len(report.Inputs) == 0 {
			continue
		}
		for _, reading := range readings {
			if reading.Control {
				continue
			}
			for i := range reading.Results {
				result := &reading.Results[i]
				inputs := report.Inputs[result.Contract+"/"+result.Check]
				if inputs == "" {
					continue
				}
				if len(result.Passed)+len(result.Coverage) > 0 {
					add(key(passed, result.Contract, result.Digest), inputs)
				}
				// Coverage below the minimum may fail the check or not, depending on the revision's other reports.
				if len(result.Failed) > 0 || len(result.Coverage) > 0 && result.Verdict != evidence.Satisfies {
					add(key(failed, result.Contract, result.Check), inputs)
				}
			}
		}
		for _, impact := range impacts {
			for name, inputs := range report.Inputs {
				if check, ok := strings.CutPrefix(name, impact.Contract+"/"); ok {
					add(key(impacted, impact.Contract, check, impact.Obligation), inputs)
				}
			}
		}
	}
	return entries
}
