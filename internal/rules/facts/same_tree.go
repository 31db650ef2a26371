package facts

import (
	"slices"

	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/rules/revindex"
)

// treeLookups asks for the other commits with the revision's tree on which a person attested a check.
func (r *Revision) treeLookups(check Check) []revindex.Lookup {
	if check.Method != contract.Review {
		return nil
	}
	tree := r.Tree()
	if tree == "" {
		return nil
	}
	return []revindex.Lookup{revindex.TreeRefutations(tree, check.Contract, check.Digest), revindex.TreeAttestations(tree, check.Contract, check.Digest)}
}

// onSameTree returns what people attested about a check on other commits with the revision's tree. A failure always
// counts. A pass does unless the check wants one for every revision, or there are more failures than are looked at.
func (all results) onSameTree(check Check) (some []gate.Result) {
	r, lookups := all.revision, all.revision.treeLookups(check)
	if lookups == nil {
		return nil
	}
	refuted, attested := all.across.Find(lookups[0]), all.across.Find(lookups[1])
	passes := !check.EveryRevision && (len(refuted) <= revindex.Window || r.project.afterRelease)
	seen := map[string]bool{r.Name: true}
	for _, entry := range slices.Concat(refuted, attested) {
		if seen[entry.Revision] {
			continue
		}
		seen[entry.Revision] = true
		there := all.on(entry.Revision)
		some = append(some, there.lentTo(r, check, func(f found) bool {
			return f.Verdict == evidence.Violates ||
				f.Verdict == evidence.Satisfies && passes && !there.Unsettled(check.Contract, check.Obligation.ID)
		})...)
	}
	for i := range some {
		some[i].SameTree = true
	}
	return some
}

// lentTo returns some of people's attestations of a check, as they weigh for another commit with the same tree.
// That commit may have more authors, and an author's word is self-reported.
func (x resultsByCheck) lentTo(other *Revision, check Check, keep func(found) bool) []gate.Result {
	var lent []found
	for _, f := range x.results[checkKey{check.Contract, check.ID}] {
		if upload := f.weigher.evidence; f.Digest == check.Digest && upload.By.Kind == access.Person && upload.Imported == nil && keep(f) {
			there := *f.weigher // the upload's other results share it
			there.author = there.author || other.WrittenBy(upload.By)
			f.weigher = &there
			lent = append(lent, f)
		}
	}
	return attestedOn(weighed(lent, check.Method), x.Name)
}

// attestedElsewhere lists the checks that an evaluation takes as satisfied on another commit with the same tree.
func attestedElsewhere(e gate.Evaluation) (attested []record.SameTree) {
	for _, c := range e.Checks {
		if c.SameTree && c.Status == gate.Satisfied {
			attested = append(attested, record.SameTree{Contract: c.Contract, Digest: c.Digest, Revision: c.AttestedOn})
		}
	}
	return attested
}
