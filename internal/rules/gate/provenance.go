package gate

import (
	"maps"
	"slices"
	"strings"

	"assent/internal/evidence"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// coversArtifacts reports whether a provenance check's passes at a grade are about every artifact
// that is to be released, and there is one. A check of any other method needs none.
func (c *tally) coversArtifacts(grade access.Grade) bool {
	return c.check.Method != contract.Provenance || len(c.artifacts) > 0 && len(c.unattested(grade)) == 0
}

// unattested returns the names of the artifacts that no pass at a grade is about.
func (c *tally) unattested(grade access.Grade) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.artifacts)), func(name string) bool {
		digest := evidence.ArtifactDigest(c.artifacts[name])
		return slices.ContainsFunc(c.whole, func(r *Result) bool {
			_, found := slices.BinarySearch(r.Artifacts, digest)
			return found && len(r.Passed) > 0 && r.Grade.Meets(grade)
		})
	})
}

// explainProvenance words a reason about a provenance check, and returns the further facts that it states.
func (c *tally) explainProvenance(r *reason.Reason) (facts []string) {
	const post = "Post the attestation that the build made of each artifact."
	switch missing := c.unattested(access.SelfReported); {
	case c.status == reason.EvidenceMissing:
		r.Remedy = post + " Then ask for the release with its artifacts named."
	case c.status == reason.EvidenceGradeLow:
		r.Remedy += " An attestation that a registered signer of that grade has signed counts too."
	case c.status != reason.EvidenceUnresolved || len(c.whole) == 0:
	case len(c.artifacts) == 0:
		r.Message = strings.TrimSpace(r.Message) + " How it was built is on record, but no artifact is named yet to compare that with."
		if r.ClearedBy == access.Verifier {
			r.ClearedBy, r.Remedy = access.Deployer, "Ask for the release with what was built named as its artifacts: on the command line, by --artifact NAME=DIGEST."
		}
		return []string{"no artifact"}
	case len(missing) > 0:
		r.Message = strings.TrimSpace(r.Message) + " What is on record is about other artifacts than this release's: " + listed(missing) + "."
		if r.ClearedBy == access.Verifier {
			r.Remedy = post + " If the release names the wrong ones, ask for it again with the right ones."
		}
		for _, name := range missing {
			facts = append(facts, name, c.artifacts[name])
		}
	}
	return facts
}
