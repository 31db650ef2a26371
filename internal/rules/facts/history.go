package facts

import (
	"maps"
	"slices"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/base/validate"
	"assent/internal/model/record"
	"assent/internal/model/scope"
	"assent/internal/rules/gate"
	"assent/internal/rules/revindex"
)

// history describes the changes of a release to the gate, with the claims of each.
func (r *Revision) history(candidate *record.Candidate, environment string, changes []change) *gate.History {
	claimed := map[string]GoverningVersion{}
	for _, g := range r.Governing(environment) {
		if g.Claimed {
			claimed[g.Key] = g
		}
	}
	stray := r.strayClaims(environment, claimed)
	head := changes[len(changes)-1]
	asks := digest.Of(candidate.Capabilities) + digest.OfPairs(candidate.Assumptions)
	history, used := &gate.History{Changes: []gate.Change{}}, map[string]bool{}
	released := r.releasedBefore(environment)
	for i, c := range ours(changes) {
		claims := slices.DeleteFunc(slices.Clone(c.Contracts), func(key string) bool { return claimed[key].History == nil })
		// A claim that no change accounts for was made on the revision itself. It also binds what the same people wrote under no claim.
		if c.ID == head.ID || len(claims) == 0 && slices.ContainsFunc(c.Authors, func(a string) bool { return slices.Contains(head.Authors, a) }) {
			claims = validate.Set(slices.AppendSeq(claims, maps.Keys(stray)))
		}
		described := gate.Change{
			ID: c.ID, Subject: c.Subject, Authors: r.unstruck(c.Authors), Claims: claims,
			Digest: digest.Of([]string{c.ID, c.touched, asks})[len(digest.Prefix):][:32],
		}
		scoped := !slices.ContainsFunc(claims, func(key string) bool { return claimed[key].Definition(claimed[key].Number).Scope == nil })
		for _, key := range claims {
			g := claimed[key]
			isNew, standing := g.IsNew(g.Number, environment, r.Name), g.Standing(environment)
			if isNew && !used[key] || scoped && (isNew || standing > 0 && g.Number >= standing) {
				described.Accounted = !bringsHistory(released, i)
			}
			used[key] = true
		}
		history.Changes = append(history.Changes, described)
	}
	history.Touching = r.touching(environment, changes)
	return history
}

// strayClaims returns those of some claims that no change accounts for. A commit that was tested before its parent was
// released, as in a merge queue, has inherited the parent's claims, so that release's changes account for those too.
func (r *Revision) strayClaims(environment string, claimed map[string]GoverningVersion) map[string]GoverningVersion {
	stray := maps.Clone(claimed)
	for _, c := range r.trustedChanges(environment) {
		for _, key := range c.Contracts {
			delete(stray, key)
		}
	}
	last := r.lastOther(environment)
	if last == nil {
		return stray
	}
	for _, c := range r.project.Revision(last.Revision).trustedChanges(environment) {
		for _, key := range c.Contracts {
			if r.claimBefore(key, last.Entry) == r.claims[key] {
				delete(stray, key)
			}
		}
	}
	return stray
}

// touching finds, for each check whose files some change alters, those of this service's changes that do.
func (r *Revision) touching(environment string, changes []change) map[string][]int {
	if len(changes) == 1 && !changes[0].foreign || slices.ContainsFunc(r.Reports, func(report *record.Report) bool { return len(report.Unresolved) > 0 }) {
		return nil
	}
	patterns := map[string][]string{}
	for _, g := range r.Governing(environment) {
		for _, check := range g.Checks() {
			if reusable(check) {
				patterns[check.Contract+"/"+check.ID] = check.DependsOn
			}
		}
	}
	return r.project.once([]string{"touching", changesKey(changes), digest.Of(patterns)}, func() PathWork {
		touching := map[string][]int{}
		for name, some := range patterns {
			touches, index := scope.Touches(some), 0
			for _, c := range changes {
				switch touched := touches(c.paths); {
				case touched && c.foreign:
					touching[name] = append([]int{}, touching[name]...)
				case touched:
					touching[name] = append(touching[name], index)
				}
				if !c.foreign {
					index++
				}
			}
		}
		return PathWork{touching: touching}
	}).touching
}

// changesKey identifies some changes with their paths.
func changesKey(changes []change) string {
	var key strings.Builder
	for _, c := range changes {
		key.WriteString(c.ID + c.kept)
		if c.foreign {
			key.WriteString(" foreign ")
		}
	}
	return key.String()
}

// carriedApprovals returns the approvals of this release's changes that were given on an earlier release which
// it contains. None comes from a revision that was released here, or that a reviewer has rejected.
func (r *Revision) carriedApprovals(f *gate.Facts, changes []change, across revindex.Index, authors Authorship) (approvals []gate.Approval) {
	environment, indexes := f.Environment.Name, changeIndexes(f.History)
	for _, c := range changes {
		if c.ID == r.Name || len(across.Find(revindex.Verdicts(c.ID))) == 0 {
			continue
		}
		earlier := r.project.Records.Revisions[c.ID]
		standing := slices.DeleteFunc(slices.Clone(earlier.Reviews), func(review *record.Review) bool {
			return review.Environment != environment || earlier.Retracted(review.ID)
		})
		if slices.ContainsFunc(standing, func(review *record.Review) bool { return review.Decision != record.Approve }) ||
			slices.ContainsFunc(earlier.Releases, func(release *record.Release) bool { return release.Environment == environment }) {
			continue
		}
		for _, review := range standing {
			approval := r.approval(f, review, indexes, authors)
			approval.From, approval.Saw, approval.Waives, approval.WroteRefused = c.ID, nil, nil, nil
			approval.Bindings = f.Bindings
			approval.Bindings.Policy = review.Bindings.Policy
			// Whoever wrote all of that revision by its own records, as an agent's owner does, approved none of it.
			if len(approval.Covers) > 0 && !r.project.Revision(c.ID).wroteEveryChange(environment, review) {
				approvals = append(approvals, approval)
			}
		}
	}
	return approvals
}

func (r *Revision) wroteEveryChange(environment string, review *record.Review) bool {
	return !r.project.Policy.Environment(environment).SelfReview && !r.MayVouch(environment, review.By)
}

// changeIndexes finds each change by its digest.
func changeIndexes(history *gate.History) map[string]int {
	if history == nil {
		return nil
	}
	indexes := make(map[string]int, len(history.Changes))
	for i, c := range history.Changes {
		indexes[c.Digest] = i
	}
	return indexes
}

// Approval returns an approving review as the gate takes it with some facts.
func (r *Revision) Approval(f *gate.Facts, review *record.Review) gate.Approval {
	return r.approval(f, review, changeIndexes(f.History), r.AuthorshipIn(f.Environment.Name, review.Transition))
}

func (r *Revision) approval(f *gate.Facts, review *record.Review, indexes map[string]int, authors Authorship) gate.Approval {
	a := gate.Approval{
		Review: review.ID, Person: review.By.ID, At: review.At,
		Validity: r.project.validity(review.Rights), Bindings: review.Bindings, Saw: review.Saw, Waives: review.Waives,
		Areas: r.project.areas(&f.Environment, review.Rights),
	}
	a.Author, a.Wrote = authors.of(review.By)
	a.WroteRefused = r.wroteRefused(f, review.By)
	if indexes != nil {
		a.Name, a.Email = review.By.Name, review.By.Email
	}
	for _, seen := range review.Changes {
		if i, ok := indexes[seen]; ok {
			a.Covers = append(a.Covers, i)
		}
	}
	slices.Sort(a.Covers)
	return a
}
