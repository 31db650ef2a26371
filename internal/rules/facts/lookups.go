package facts

import (
	"slices"

	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/revindex"
)

// takesAttestations reports whether an attestation on an earlier release can stand for a check. One
// that names its files is left to reuse, which requires those files to be the same.
func takesAttestations(check Check) bool {
	return check.Method == contract.Review && !check.EveryRevision && len(check.DependsOn) == 0
}

func mustTest(check Check) bool {
	return check.Method == contract.Test && check.Obligation.Strength != contract.Should
}

// Lookups says what the rules read of other revisions when they are asked about this one: the lookups
// in the index across revisions, and the environments whose last release it is compared with.
func (r *Revision) Lookups() (lookups []revindex.Lookup, compared []string) {
	if len(r.Candidates) == 0 {
		return nil, nil
	}
	if branch := r.asBranch(); branch != nil {
		lookups, compared = branch.Lookups()
	}
	policy := r.project.Policy
	controls := slices.ContainsFunc(policy.Names, func(name string) bool { return policy.Environment(name).NegativeControls })
	newTests := false
	for _, g := range r.Governing(policy.Names...) {
		broken := r.problemLookups(g.History)
		lookups = append(lookups, broken...)
		newTests = newTests || len(broken) > 0
		for _, check := range g.Checks() {
			newTests = newTests || check.NewTest && g.Claimed
			lookups = append(lookups, r.reuseLookups(check)...)
			lookups = append(lookups, r.treeLookups(check)...)
			if takesAttestations(check) {
				lookups = append(lookups, revindex.Attestations(r.Revision, check.Contract, check.Digest),
					revindex.Lenders(r.Revision, check.Contract, check.Digest), revindex.LastRefutation(check.Contract, check.Digest))
			} else if controls && mustTest(check) {
				lookups = append(lookups, revindex.Controls(r.Revision, check.Contract, check.Digest))
			}
		}
	}
	for _, name := range policy.Names {
		if newTests || policy.Environment(name).WatchesCases() || r.comparedWithRelease(name) {
			compared = append(compared, name)
		}
		if len(r.Reports) > 0 || policy.Environment(name).ExpectsReports() {
			lookups = append(lookups, r.releasesLookup(name))
		}
	}
	return append(lookups, r.verdictLookups()...), compared
}

// verdictLookups asks about each earlier revision that a report names, which may have been approved or refused.
func (r *Revision) verdictLookups() (lookups []revindex.Lookup) {
	seen := map[string]bool{r.Name: true}
	ask := func(revision string) {
		if !seen[revision] {
			seen[revision] = true
			lookups = append(lookups, revindex.Verdicts(revision))
		}
	}
	for _, report := range r.Reports {
		ask(report.Baseline)
		for _, c := range report.Changes {
			ask(c.ID)
		}
		if report.Ancestry != nil {
			for _, b := range report.Ancestry.Refused {
				ask(b.Revision)
			}
		}
	}
	return lookups
}

func (r *Revision) reuseLookups(check Check) []revindex.Lookup {
	if !reusable(check) {
		return nil
	}
	inputs := inputsOf(r.Reports, check)
	if len(inputs) != 1 {
		return nil
	}
	return []revindex.Lookup{
		revindex.Passes(r.Revision, check.Contract, check.Digest, inputs[0]),
		revindex.Failures(check.Contract, check.ID, inputs[0]),
		revindex.Impacts(check.Contract, check.ID, check.Obligation.ID, inputs[0]),
	}
}

// releasesLookup asks for enough of an environment's last releases to reach one of another revision.
func (r *Revision) releasesLookup(environment string) revindex.Lookup {
	own := 0
	for _, release := range r.Releases {
		if release.Environment == environment {
			own++
		}
	}
	return revindex.Releases(environment, own+1)
}

// ReadElsewhere reports whether the rules may read this revision's records when they are asked about another.
func (r *Revision) ReadElsewhere() bool { return len(revindex.OfRevision(r.Revision)) > 0 }

// lastRelease returns an environment's last release of another revision that was not withdrawn, or nil.
func (r *Revision) lastRelease(environment string) (last *record.Release) {
	for name, other := range r.project.Records.Revisions {
		for _, release := range other.Releases {
			if name != r.Name && release.Environment == environment && other.Withdrawal(release.ID) == nil && (last == nil || release.Entry > last.Entry) {
				last = release
			}
		}
	}
	return last
}

// readOfOthers lists the ledger entries of other revisions that the revision's facts are built from.
func (r *Revision) readOfOthers() (read []int64) {
	lookups, compared := r.Lookups()
	index := revindex.Build(r.project.Records)
	found := map[string]bool{} // whether all of the revision's readings are read
	for _, lookup := range lookups {
		for _, entry := range index.Find(lookup) {
			found[entry.Revision] = found[entry.Revision] || lookup.AllReadings
		}
	}
	for _, environment := range compared {
		if last := r.lastRelease(environment); last != nil {
			found[last.Revision] = true
			for _, reuse := range last.Reused {
				found[reuse.Revision] = true
			}
		}
	}
	delete(found, r.Name)
	for name, allReadings := range found {
		o := r.project.Records.Revisions[name]
		readings := slices.DeleteFunc(slices.Clone(o.Readings), func(reading *record.Reading) bool {
			return !allReadings && !revindex.ReadAcrossRevisions(reading)
		})
		read = slices.Concat(read, entries(o.Candidates), entries(o.Submissions), entries(o.Strikes), entries(o.Evidence),
			entries(readings), entries(o.Classifications), entries(o.Reports), entries(o.Releases), entries(o.Withdrawals), entries(o.Restorations),
			entries(o.Impacts), entries(o.Assessments), entries(o.Reviews), entries(o.Retractions), entries(o.PullRequests))
	}
	return read
}

func entries[R record.Record](records []R) []int64 {
	all := make([]int64, len(records))
	for i, rec := range records {
		all[i] = rec.Head().Entry
	}
	return all
}
