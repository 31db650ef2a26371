package gate

import (
	"slices"

	"assent/internal/model/contract"
)

// RulesVersion is stored with each decision. It rises when the same records could give another
// outcome or other reason ids, and the version before it then gets a row in earlierRules.
const RulesVersion = 4

// earlierRules says how each released version differs from the next. The rules themselves only know today's.
// To replay an old decision, today's facts are passed back through these rows, the newest first, and each
// takes out what its version did not look at.
var earlierRules = map[int]func(*Facts){
	3: func(f *Facts) {
		f.Unmatched = nil
		f.Older, f.Refusals, f.Rollback = nil, nil, nil
		f.ExactNames = true
		f.Environment.WatchCases = new(f.Environment.WatchCases != nil && *f.Environment.WatchCases)
		if f.Diff.Lack == LacksSinceEarlier {
			f.Diff.Lack = ""
		}
		f.Diff.Expected = false
		for i, c := range f.Contracts {
			if c.StalePin {
				f.Contracts[i].SupersededBy = 0
			}
			f.Contracts[i].Checks = slices.Clone(c.Checks)
			for j, check := range c.Checks {
				if check.Method == contract.Analysis {
					f.Contracts[i].Checks[j].Released = nil
				}
			}
		}
	},
}

// KnowsRules reports whether decisions under a version of the rules can be replayed.
func KnowsRules(version int) bool { return version == RulesVersion || earlierRules[version] != nil }

// HasFirstControlPlane reports whether a version of the rules guarded only the files that release 1.0.0 did.
// The facts keep too few paths to work that out afterwards, so they must be built with that list.
func HasFirstControlPlane(version int) bool { return version <= 3 }

// Under returns the facts as a known version of the rules saw them.
func (f *Facts) Under(version int) *Facts {
	then := *f
	then.Contracts = slices.Clone(f.Contracts)
	for then.Version > version {
		then.Version--
		earlierRules[then.Version](&then)
	}
	return &then
}
