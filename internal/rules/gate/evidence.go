package gate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// evidenceShort gives a reason for each check of a `must` obligation that is not satisfied.
func evidenceShort(t *evaluator) (reasons []reason.Reason) {
	for i := range t.tallies {
		c := &t.tallies[i]
		if c.status == Satisfied || c.faulted || c.check.Strength == contract.Should {
			continue
		}
		r := c.reason(t.Environment.Name)
		c.explainMarks(&r, t.now)
		reasons = append(reasons, r)
		// A waiver of the premise must not carry a proof that nobody trusted has checked.
		if c.status == reason.PremiseOpen && !c.enough(c.required) {
			granted := *c
			granted.judge()
			reasons = append(reasons, granted.reason(t.Environment.Name))
		}
	}
	return reasons
}

// about starts a reason that concerns the check.
func (c *tally) about(code reason.Code) reason.Reason {
	return reason.Reason{Code: code, Contract: c.contract.Key, Version: c.contract.Version, Obligation: c.check.Obligation, Check: c.check.ID}
}

func (c *tally) reason(environment string) reason.Reason {
	r := c.about(c.status)
	r.ClearedBy, r.Remedy = access.Verifier, "Run the checks on this revision, and post the report."
	if c.check.Method == contract.Review {
		r.ClearedBy, r.Remedy = access.Requester, "If you did not write the change, check it yourself and record what you found. A reviewer who did not write it may do so too."
	}
	if c.check.Method == contract.Data {
		r.Remedy = "Run the tool on this revision, and post its JSON with --check " + c.contract.Key + "/" + c.check.ID + "."
	}
	facts := []string{c.check.Digest}
	quote := "“" + c.check.Statement + "”"
	switch c.status {
	case reason.EvidenceViolated:
		r.Message = fmt.Sprintf("This commitment is not kept: %s What failed: %s.", quote, listed(names(c.neverPassed())))
		r.ClearedBy, r.Remedy = access.Implementer, "Mend it in a new revision. If the fault lies outside the change, a reviewer can classify the failure, and the check is run again."
		r.Evidence, facts = sources(c.failed), append(facts, spelled(c.failed)...)
	case reason.EvidenceConflict:
		r.Message = fmt.Sprintf("The evidence disagrees about this commitment: %s What both failed and passed: %s.", quote, listed(names(c.failed)))
		r.ClearedBy, r.Remedy = access.Reviewer, "Find out why it failed, and classify the failure. Passing on a retry does not explain it, unless the test is marked as flaky."
		r.Evidence, facts = sources(c.failed), append(facts, spelled(c.failed)...)
	case reason.EvidenceGradeLow:
		r.Message = fmt.Sprintf("%s is all that shows this commitment kept, and %s asks for more: %s", gradeWords[c.grade], environment, quote)
		facts = append(facts, string(c.grade), string(c.required))
		if c.check.Method != contract.Review {
			r.Remedy = fmt.Sprintf("Have a verifier of grade %s, who did not write the change, run the checks and post the report.", c.required)
		}
	case reason.EvidenceUnresolved:
		gaps, more := c.gaps(&r)
		r.Message = fmt.Sprintf("The evidence does not settle this commitment: %s %s", quote, strings.Join(gaps, " "))
		facts = append(facts, more...)
	case reason.EvidenceStale:
		r.Message = fmt.Sprintf("The evidence for this commitment does not apply, because %s: %s", misfitWords[c.misfit], quote)
		facts = append(facts, strconv.Itoa(int(c.misfit)))
		if c.misfit == outdated {
			r.Message += fmt.Sprintf(" The assessor said: “%.300s”", c.check.Retest)
		}
		if c.misfit == otherJudge {
			r.Remedy = "Have it judged by the evaluator and rubric that the check names, or have the requester accept the new ones in the check."
		}
	case reason.PremiseOpen:
		facts = append(facts, c.openPremises(&r)...)
	default:
		r.Message = "Nothing shows yet that this commitment is kept: " + quote
		if c.check.OldTests != nil {
			r.Remedy = c.check.OldTests.remedy()
		} else if len(c.check.Sought) > 0 {
			r.Message += " No test that ran counts for it. It needs one with a name like " + listed(c.check.Sought) + "."
			r.Remedy = "Have the test added, or run it if it exists, and post the report."
		}
	}
	if c.check.Method == contract.Coverage {
		facts = append(facts, c.explainCoverage(&r, quote)...)
	}
	if c.check.Method == contract.Mutation {
		c.explainMutation(&r, quote)
	}
	if c.check.Method == contract.Provenance {
		facts = append(facts, c.explainProvenance(&r)...)
	}
	facts = append(facts, c.explainReuse(&r)...)
	if on := c.refutedOnSameTree(); on != "" {
		r.Message += fmt.Sprintf(" Someone found that on revision %s, which has the same files.", record.ShortRevision(on))
	}
	if c.contract.FileDeleted && c.status == reason.EvidenceMissing {
		r.Message = fmt.Sprintf("The file of “%s” was deleted, as when work is reverted, but this is still promised: %s", c.contract.Title, quote)
		r.FileDeleted, r.ClearedBy = true, access.Requester
		r.Remedy = "If the request is no longer wanted, retire it. Otherwise have the work put back, with its file and its checks."
	}
	if c.check.PerEnvironment && r.ClearedBy == access.Verifier {
		r.Remedy += " The upload must name the environment " + environment + "."
	}
	return identified(r, facts...)
}

// refutedOnSameTree returns a revision with the same files whose failure counts against the check, or "".
func (c *tally) refutedOnSameTree() string {
	for i := range c.check.Results {
		r := &c.check.Results[i]
		if r.SameTree && slices.ContainsFunc(c.failed, func(failed testCase) bool { return failed.evidence == r.Evidence }) {
			return r.AttestedOn
		}
	}
	return ""
}

var gradeWords = map[access.Grade]string{
	access.SelfReported:    "A report that is not independent",
	access.SeparateContext: "A second opinion",
}

var misfitWords = map[mismatch]string{
	otherWording:     "the commitment, its check or an answer has changed since",
	otherEnvironment: "it was gathered in another environment",
	noEnvironment:    "it does not say in which environment it was gathered",
	otherAttributes:  "the environment has changed since",
	otherAssumptions: "it was gathered with another model or other tools",
	otherJudge:       "it comes from another evaluator or rubric than was agreed",
	expired:          "it has expired",
	outdated:         "an assessment has since asked for a new run",
}

// gaps says what an unresolved check lacks, as sentences and as the facts that they state.
func (c *tally) gaps(r *reason.Reason) (sentences, facts []string) {
	for _, short := range c.cutShort(c.required) {
		r.Evidence = append(r.Evidence, short.Evidence)
		switch {
		case short.Doubt != nil:
			sentences = append(sentences, short.Doubt.Sentence())
			r.ClearedBy, r.Remedy = access.Reviewer, doubtRemedies[short.Doubt.Kind]
		case short.CutShort:
			sentences = append(sentences, "A run broke off, or could not decide.")
			r.ClearedBy, r.Remedy = access.Reviewer, "Find out why the run broke off and classify it. Then the checks are run again. Or test a new revision."
		default:
			sentences = append(sentences, fmt.Sprintf("A run has %d parts, and not all of them have reported whole, from a source as trusted as the rest.", short.Shard.Of))
		}
	}
	r.Evidence, sentences = validate.Set(r.Evidence), validate.Set(sentences)
	facts = append(facts, r.Evidence...)
	if waiting := c.notRerun(c.required); len(waiting) > 0 {
		sentences = append(sentences, fmt.Sprintf("A failure was set aside, but this has yet to pass: %s.", listed(names(waiting))))
		facts = append(facts, spelled(waiting)...)
		if c.check.Method == contract.Test && slices.ContainsFunc(waiting, func(aside testCase) bool { return aside.name == c.check.ID }) {
			r.Remedy = "What failed was a result for the whole check, in Assent's JSON. Have the same tool run again, and post its result."
		}
	}
	explained := len(sentences) > 0
	for _, variant := range c.tooFew(c.required) {
		count := c.passes(variant, c.required)
		facts = append(facts, variant, strconv.Itoa(count))
		if c.check.Method == contract.Coverage || c.check.Method == contract.Mutation {
			if !explained || variant != "" {
				sentences = append(sentences, c.unmeasured(variant)...)
			}
			continue
		}
		if variant != "" {
			variant = " for " + variant
		}
		if !explained || variant != "" {
			sentences = append(sentences, fmt.Sprintf("Passing cases%s: %d of the %d needed.", variant, count, max(c.check.MinCases, 1)))
		}
	}
	if c.check.OldTests != nil && !explained {
		var why string
		why, r.Remedy = c.check.OldTests.explain()
		r.ClearedBy, sentences = access.Implementer, append(sentences, why)
	}
	return sentences, facts
}

func (t *evaluator) checkStates() []CheckState {
	const most = 20
	states := make([]CheckState, len(t.tallies))
	for i := range t.tallies {
		c, s := &t.tallies[i], &states[i]
		*s = CheckState{
			Contract: c.contract.Key, Obligation: c.check.Obligation, Statement: c.check.Statement, Strength: c.check.Strength,
			Check: c.check.ID, Method: c.check.Method, Digest: c.check.Digest, Status: c.status, Grade: c.grade,
			Totals: c.totals(), Failed: first(names(c.failed), most), SetAside: first(names(c.setAside), most),
		}
		s.ToRun, s.VariantsToRun = c.toRun()
		if s.ToRun {
			s.NotReused = c.bar
		}
		s.Reused = c.reused()
		if len(c.check.Controls) > 0 {
			s.Control = t.controls(c.check, t.now).control()
		}
		s.Flaky = names(c.retried)
		own, sameTree := false, c.refutedOnSameTree()
		for _, r := range c.whole {
			s.Flaky = append(s.Flaky, r.Flaky...)
			s.AttestedOn = max(s.AttestedOn, r.AttestedOn)
			own = own || r.AttestedOn == "" && len(r.Passed) > 0 && r.Grade.Meets(c.required)
			if r.SameTree && len(r.Passed) > 0 && (sameTree == "" || r.Grade.Meets(c.required)) {
				sameTree = r.AttestedOn
			}
		}
		if len(s.Flaky) > 0 {
			s.Flaky = first(validate.Set(s.Flaky), most)
		}
		if own {
			s.AttestedOn = ""
		} else if sameTree != "" {
			s.AttestedOn, s.SameTree = sameTree, true
		}
	}
	return states
}

func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }

func describe(cases []testCase, words func(testCase) string) []string {
	if len(cases) == 0 {
		return nil
	}
	described := make([]string, len(cases))
	for i, c := range cases {
		described[i] = words(c)
	}
	slices.Sort(described)
	return slices.Compact(described)
}

func names(cases []testCase) []string {
	return describe(cases, func(c testCase) string {
		if c.variant != "" {
			return c.name + " (" + c.variant + ")"
		}
		return c.name
	})
}

func sources(cases []testCase) []string {
	return describe(cases, func(c testCase) string { return c.evidence })
}

func spelled(cases []testCase) []string {
	return describe(cases, func(c testCase) string { return c.evidence + " " + c.name })
}

// listed names the first few cases, each cut to a length that a sentence can bear.
func listed(names []string) string { return listedOf(names, len(names)) }

// mostListed is how many things a sentence names.
const mostListed = 3

// listedOf names the first of some things, and counts the rest of a total.
func listedOf(names []string, total int) string {
	shown := slices.Clone(first(names, mostListed))
	for i, name := range shown {
		shown[i] = fmt.Sprintf("%.200s", name)
	}
	if total > len(shown) {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), total-len(shown))
	}
	return strings.Join(shown, ", ")
}
