package facts

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"assent/internal/base/glob"
	"assent/internal/base/lists"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

// Revision is what the records of one revision add up to. It does not see records that are added after it is made.
type Revision struct {
	*record.Revision
	Name string
	// Subject and URL are the first that were given, so that they stay as reviewers and rules saw them.
	Subject, URL string

	project  *Project
	claims   map[string]int // the latest version named
	named    map[record.Claim]bool
	authors  map[string]bool
	keeps    map[string][]keep               // by contract
	atForge  map[string]bool                 // see authorsAtForge
	included map[string]map[string]inclusion // by environment, as far as worked out
}

// A keep is a version that the revision keeps, with the entry of the submission that says so.
type keep struct {
	entry   int64
	version int
}

// Revision returns a revision, which is empty if nobody has submitted it.
func (p *Project) Revision(name string) *Revision {
	r := &Revision{Revision: cmp.Or(p.Records.Revisions[name], &record.Revision{}), Name: name,
		project: p, claims: map[string]int{}, named: map[record.Claim]bool{}, authors: map[string]bool{}}
	for _, submission := range r.Submissions {
		r.Subject, r.URL = cmp.Or(r.Subject, submission.Subject), cmp.Or(r.URL, submission.URL)
		for _, claim := range submission.Claims {
			if !r.struck(claim) {
				r.claims[claim.Contract] = max(r.claims[claim.Contract], claim.Version)
				r.named[claim] = true
			}
		}
		for _, author := range submission.Authors {
			r.authors[author] = true
		}
	}
	for _, strike := range r.Strikes {
		delete(r.authors, strike.Author)
	}
	return r
}

// Project returns the project whose records the revision is read with.
func (r *Revision) Project() *Project { return r.project }

func (r *Revision) struck(claim record.Claim) bool {
	return slices.ContainsFunc(r.Strikes, func(s *record.Strike) bool { return s.Claim != nil && *s.Claim == claim })
}

// Adds reports whether a submission says anything that the revision's others have not.
func (r *Revision) Adds(s *record.Submission) bool {
	return len(r.Submissions) == 0 || len(s.Commits) > 0 || s.CommitsLeftOut > r.CommitsLeftOut() ||
		s.Subject != "" && r.Subject == "" || s.URL != "" && r.URL == "" || s.Tree != "" && r.Tree() == "" || r.Links().Or(s.Links) != r.Links() ||
		slices.ContainsFunc(s.Deleted, func(key string) bool { return r.Deletion(key) == nil }) ||
		slices.ContainsFunc(s.Reverted, func(key string) bool { return !r.reverts(key) }) ||
		slices.ContainsFunc(s.Fixes, func(id string) bool { return !slices.Contains(r.Fixes(), id) }) ||
		slices.ContainsFunc(s.Claims, func(c record.Claim) bool { return !r.named[c] && !r.struck(c) }) ||
		slices.ContainsFunc(s.Keeps, func(c record.Claim) bool { return r.kept(c.Contract, math.MaxInt64) < c.Version }) ||
		slices.ContainsFunc(s.Authors, func(author string) bool {
			return !r.authors[author] && !slices.ContainsFunc(r.Strikes, func(s *record.Strike) bool { return s.Author == author })
		})
}

// Deletion returns the submission which says that a contract's file was deleted, or nil. That changes who is asked
// to act, and never what governs, so anyone's word will do.
func (r *Revision) Deletion(key string) *record.Submission {
	for _, submission := range r.Submissions {
		if slices.Contains(submission.Deleted, key) {
			return submission
		}
	}
	return nil
}

// Claim returns the version of a contract that the revision claims, or 0.
func (r *Revision) Claim(key string) int { return r.claims[key] }

// Claims returns each contract that the revision claims, at the latest version named.
func (r *Revision) Claims() []record.Claim {
	return lists.Map(slices.Sorted(maps.Keys(r.claims)), func(key string) record.Claim { return record.Claim{Contract: key, Version: r.claims[key]} })
}

// Authors returns the emails of the revision's authors, and the ids of the implementers among them.
func (r *Revision) Authors() []string { return slices.Sorted(maps.Keys(r.authors)) }

// Submitter returns the actor with the given id who submitted the revision, if one did.
func (r *Revision) Submitter(id string) (access.Actor, bool) {
	for _, submission := range r.Submissions {
		if submission.By.ID == id {
			return submission.By, true
		}
	}
	return access.Actor{}, false
}

// WrittenBy reports whether an actor is one of the revision's authors.
func (r *Revision) WrittenBy(actor access.Actor) bool {
	return slices.ContainsFunc(r.project.names(actor), func(name string) bool { return r.authors[name] || r.authorsAtForge()[name] })
}

// Newest returns the candidate that was made last, or nil.
func (r *Revision) Newest() *record.Candidate {
	if len(r.Candidates) == 0 {
		return nil
	}
	return r.Candidates[len(r.Candidates)-1]
}

// GoverningVersion is a version that governs a revision.
type GoverningVersion struct {
	*contract.History
	Number  int
	Claimed bool
	// Own is the version that is claimed or standing, or 0 if the contract is only included.
	Own int
}

// Governing returns the versions that govern the revision in any of the environments, by key.
func (r *Revision) Governing(environments ...string) []GoverningVersion {
	var versions []GoverningVersion
	for _, history := range r.project.Contracts() {
		var seen []int
		for _, environment := range environments {
			if version := r.governing(history, environment); version > 0 && !slices.Contains(seen, version) {
				own := r.inOwnRight(history, environment)
				versions, seen = append(versions, GoverningVersion{history, version, own > 0 && r.claims[history.Key] > 0, own}), append(seen, version)
			}
		}
	}
	return versions
}

// inOwnRight returns the version of a contract that governs in an environment because it is claimed or standing, or 0.
// A claim on an unaccepted version also governs wherever an earlier claim did, so that proposing a version for
// fewer environments cannot drop the checks in the others.
func (r *Revision) inOwnRight(history *contract.History, environment string) int {
	claim := r.claims[history.Key]
	if claim == 0 && history.Standing(environment) == 0 {
		return history.Governing(r.keptIn(history.Key, environment), environment)
	}
	if version := history.Governing(claim, environment); version > 0 || claim == 0 || history.Retired() || history.Current(claim, environment) {
		return version
	}
	for earlier := range r.named {
		if earlier.Contract == history.Key && history.Definition(earlier.Version).Governs(environment) {
			return claim
		}
	}
	return 0
}

// kept returns the newest version of a contract that the submissions before an entry say the revision keeps, or 0.
func (r *Revision) kept(key string, before int64) (version int) {
	if r.keeps == nil {
		r.keeps = r.keepsByContract()
	}
	for _, k := range r.keeps[key] {
		if k.entry < before {
			version = max(version, k.version)
		}
	}
	return version
}

func (r *Revision) keepsByContract() map[string][]keep {
	keeps := map[string][]keep{}
	for _, submission := range r.Submissions {
		for _, c := range submission.Keeps {
			if !r.struck(c) {
				keeps[c.Contract] = append(keeps[c.Contract], keep{submission.Entry, c.Version})
			}
		}
	}
	return keeps
}

// keptIn is kept, counting only the submissions before the revision's first release to an environment.
func (r *Revision) keptIn(key, environment string) int {
	before := int64(math.MaxInt64)
	if i := slices.IndexFunc(r.Releases, func(release *record.Release) bool { return release.Environment == environment }); i >= 0 {
		before = r.Releases[i].Entry
	}
	return r.kept(key, before)
}

// Check is a check of a governing version.
type Check struct {
	*contract.Check
	Contract   string
	Obligation *contract.Obligation
	// Digest is that of the check, and Clause that of its obligation.
	Digest, Clause string
	version        *contract.Definition
}

// MinPercent returns the check's minimum of coverage or of caught mutants, or 0.
func (c Check) MinPercent() float64 { return *cmp.Or(c.Minimum, new(0.0)) }

// Mentioning returns the test of whether a case's name mentions what the check asks for.
func (c Check) Mentioning() func(glob.Words) bool { return c.version.Mentioning(*c.Check) }

// Checks returns the checks of the version's obligations, in the document's order.
func (g GoverningVersion) Checks() []Check {
	clauses := g.Clauses(g.Number)
	checks := make([]Check, 0, len(clauses))
	for _, clause := range clauses {
		for i, digest := range clause.Checks {
			checks = append(checks, Check{&clause.Obligation.Checks[i], g.Key, clause.Obligation, digest, clause.Digest, g.Definition(g.Number)})
		}
	}
	return checks
}

// Commits returns the revision itself, then the commits that its submissions list. No rule reads them.
func (r *Revision) Commits() []record.Commit {
	commits := []record.Commit{{ID: r.Name, Subject: r.Subject}}
	for _, submission := range r.Submissions {
		commits = append(commits, submission.Commits...)
	}
	return commits
}

// CommitsLeftOut returns the most commits that any submission had no room to list.
func (r *Revision) CommitsLeftOut() (most int) {
	for _, submission := range r.Submissions {
		most = max(most, submission.CommitsLeftOut)
	}
	return most
}
