package facts

import (
	"slices"

	"assent/internal/base/lists"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/effect"
)

// Library returns the contracts in the set, for following includes.
func (p *Project) Library() contract.Library { return p.Contract }

// An inclusion is a version that governs because another includes it.
type inclusion struct {
	version int
	// byClaim is set if a claim includes it, and not only what is standing.
	byClaim bool
	// diverged is another branch's version that is claimed, standing or included as well, or 0.
	diverged int
}

// inclusions returns what is included, by key, given the version of each contract that governs in its own right.
func (r *Revision) inclusions(own func(*contract.History) int) map[string]inclusion {
	histories := r.project.Contracts()
	if !slices.ContainsFunc(histories, (*contract.History).Composed) {
		return nil
	}
	var roots, claimed []contract.Part
	for _, history := range histories {
		if version := own(history); version > 0 {
			roots = append(roots, contract.Part{History: history, Number: version})
			if r.claims[history.Key] > 0 {
				claimed = append(claimed, roots[len(roots)-1])
			}
		}
	}
	if !slices.ContainsFunc(roots, func(root contract.Part) bool { return len(root.Doc().Includes) > 0 }) {
		return nil
	}
	composition, included := r.project.Library().Compose(roots...), map[string]inclusion{}
	for _, part := range composition.Included(roots...) {
		included[part.Key] = inclusion{version: part.Number, diverged: composition.Diverged(part.Key)}
	}
	for _, part := range composition.Included(claimed...) {
		included[part.Key] = inclusion{version: part.Number, byClaim: true, diverged: composition.Diverged(part.Key)}
	}
	return included
}

// includedIn returns what governs the revision in an environment by being included.
func (r *Revision) includedIn(environment string) map[string]inclusion {
	included, done := r.included[environment]
	if !done {
		included = r.inclusions(func(history *contract.History) int { return r.inOwnRight(history, environment) })
		if r.included == nil {
			r.included = map[string]map[string]inclusion{}
		}
		r.included[environment] = included
	}
	return included
}

func (r *Revision) governing(history *contract.History, environment string) int {
	return max(r.inOwnRight(history, environment), r.includedIn(environment)[history.Key].version)
}

func (p *Project) parts(claims []record.Claim) (parts []contract.Part) {
	for _, claim := range claims {
		parts = append(parts, contract.Part{History: p.Contract(claim.Contract), Number: claim.Version})
	}
	return parts
}

// Kept returns the versions that a run keeps: those it was started on, and then what they include.
func (p *Project) Kept(run *record.Run) []record.Claim {
	return lists.Map(p.keptTerms(run), func(terms effect.Terms) record.Claim {
		return record.Claim{Contract: terms.Contract, Version: terms.Version}
	})
}

// keptTerms returns the terms that a run keeps. Included ones permit only if each version on the way
// to them is accepted too, and of their scope only what is protected counts.
func (p *Project) keptTerms(run *record.Run) (kept []effect.Terms) {
	for _, part := range p.Library().Kept(p.parts(run.Claims)...) {
		terms := effect.TermsOf(part.History, part.Number)
		if !part.Root {
			terms.Accepted = part.Permits
			if terms.Scope != nil {
				terms.Protected, terms.Scope = terms.Scope.Protected, nil
			}
		}
		kept = append(kept, terms)
	}
	return kept
}
