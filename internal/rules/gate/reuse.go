package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assent/internal/base/validate"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
)

// Reuse is what other revisions with the same inputs have on a check that names the files it depends on.
type Reuse struct {
	// Inputs is the digest of those files, if the revision's reports settle it.
	Inputs string `json:"inputs,omitempty"`
	// AsReleased is set if the environment's last release, of another revision, had the same.
	AsReleased bool `json:"as_released,omitempty"`
	// Bar is set if the records alone rule reuse out. Then there are no sources.
	Bar Bar `json:"bar,omitzero"`
	// Sources are earlier revisions with a report that counts, the nearest first.
	Sources []Source `json:"sources,omitempty"`
	// Doubted are revisions, earlier or later, of whose coverage some part is below the minimum by itself.
	Doubted []Source `json:"doubted,omitempty"`
}

// Source is another revision's own results for a check, and for all that they rest on.
type Source struct {
	Revision string   `json:"revision"`
	Results  []Result `json:"results"`
	Premises []Check  `json:"premises,omitempty"`
}

// Bar says why a check's evidence cannot be reused, and on which revision the cause lies.
type Bar struct {
	Cause    Cause  `json:"cause"`
	Revision string `json:"revision,omitempty"`
	Detail   string `json:"detail,omitempty"`
	Sentence string `json:"sentence,omitempty"`
}

// Cause is a kind of bar.
type Cause string

// The causes, in the order in which they are looked for.
const (
	NoReport       Cause = "no_report"
	Unresolved     Cause = "unresolved"
	NoInputs       Cause = "no_inputs"
	InputsDisputed Cause = "inputs_disputed"
	FailedThere    Cause = "failure"
	ImpactThere    Cause = "impact"
	TooMuchTrouble Cause = "too_much_trouble"
	NoSource       Cause = "no_source"
	SourceUnproven Cause = "source_unreported"
	SourceShort    Cause = "source_unsatisfied"
	OwnResults     Cause = "own_results"
)

var causeWords = map[Cause]string{
	NoReport:       "no report of what this revision changes counts here",
	Unresolved:     "a report of what this revision changes is incomplete",
	NoInputs:       "no report that counts covers the files that the check now depends on",
	InputsDisputed: "the reports disagree about the files that the check depends on",
	FailedThere:    "the check failed on the same files",
	ImpactThere:    "an impact was raised on the same files, and nobody has found that the evidence stands",
	TooMuchTrouble: "too many revisions with the same files have had a failure or an impact to look at them all",
	NoSource:       "there is none for this check on these files",
	SourceUnproven: "the earlier run on the same files has no report that counts here",
	SourceShort:    "the earlier run on the same files is not enough here",
	OwnResults:     "this revision has results of its own, and only those count",
}

// worded adds the sentence, with the revision and any detail.
func (b Bar) worded() *Bar {
	b.Sentence = "Earlier evidence is not reused, because " + causeWords[b.Cause]
	if b.Revision != "" {
		b.Sentence += " (revision " + record.ShortRevision(b.Revision) + ")"
	}
	if b.Detail != "" {
		b.Sentence += fmt.Sprintf(": %.300s", b.Detail)
	}
	b.Sentence = strings.TrimSuffix(b.Sentence, ".") + "."
	return &b
}

// SameInputs is the rule by which results are reused.
const SameInputs = "same_inputs"

// Reused says where a check's results came from, and by which rule.
type Reused struct {
	Rule     string   `json:"rule"`
	Revision string   `json:"revision"`
	Inputs   string   `json:"inputs"`
	Evidence []string `json:"evidence"`
}

// reuse finds out whether a check could take an earlier revision's results, and takes them if none
// of its own counts. They are then judged as its own would be.
func (c *tally) reuse(t *evaluator) {
	source, bar := t.source(c)
	c.reusable = source != nil
	switch {
	case c.speaksForItself():
		c.bar = Bar{Cause: OwnResults}.worded()
	case source == nil:
		c.bar = bar
	default:
		*c = t.tally(c.contract, c.check.with(source.Results))
		c.reusable, c.source = true, source
	}
}

// speaksForItself reports whether the revision has results that come before any reuse. Passes below the
// required grade do not: they count for nothing, and an author who runs the tests must be no worse off.
func (c *tally) speaksForItself() bool {
	return c.status == reason.EvidenceViolated || c.excused || len(c.failed)+len(c.setAside) > 0 ||
		slices.ContainsFunc(slices.Concat(c.whole, c.short), func(r *Result) bool { return r.CutShort || r.Grade.Meets(c.required) })
}

func (c Check) with(results []Result) *Check {
	c.Results = results
	return &c
}

// source returns the nearest revision on which a check is satisfied now, or why there is none.
func (t *evaluator) source(c *tally) (*Source, *Bar) {
	reuse := c.check.Reuse
	if reuse.Bar.Cause != "" {
		return nil, reuse.Bar.worded()
	}
	for _, other := range reuse.Doubted {
		if there := t.tally(c.contract, c.check.with(other.Results)); there.status == reason.EvidenceViolated {
			return nil, Bar{Cause: FailedThere, Revision: other.Revision}.worded()
		}
	}
	var nearest *Bar
	for i := range reuse.Sources {
		source := &reuse.Sources[i]
		there := []tally{t.tally(c.contract, c.check.with(source.Results))}
		for j := range source.Premises {
			there = append(there, t.tally(c.contract, &source.Premises[j]))
		}
		settlePremises(there)
		if there[0].status == Satisfied {
			return source, nil
		}
		if nearest == nil {
			nearest = Bar{Cause: SourceShort, Revision: source.Revision, Detail: there[0].lack()}.worded()
		}
	}
	return nil, cmp.Or(nearest, Bar{Cause: NoSource}.worded())
}

// lack says in a few words why a source's results are not enough.
func (c *tally) lack() string {
	switch c.status {
	case reason.EvidenceStale:
		return misfitWords[c.misfit]
	case reason.EvidenceGradeLow:
		return "its source is not trusted enough"
	case reason.PremiseOpen:
		return "it rests on a condition that was not established there"
	case reason.EvidenceMissing:
		return "it no longer counts"
	default:
		return "it does not settle the check"
	}
}

// explainReuse adds to a reason why nothing was reused. A waiver of evidence that is merely missing
// does not cover a failure or an impact that comes to light on the same files.
func (c *tally) explainReuse(r *reason.Reason) (facts []string) {
	if needed, _ := c.toRun(); !needed || c.bar == nil {
		return nil
	}
	r.Message += " " + c.bar.Sentence
	if c.bar.Cause == FailedThere || c.bar.Cause == ImpactThere {
		return []string{string(c.bar.Cause)}
	}
	return nil
}

func (c *tally) reused() *Reused {
	if c.source == nil {
		return nil
	}
	reused := &Reused{Rule: SameInputs, Revision: c.source.Revision, Inputs: c.check.Reuse.Inputs}
	for _, r := range c.whole {
		reused.Evidence = append(reused.Evidence, r.Evidence)
	}
	reused.Evidence = validate.Set(reused.Evidence)
	return reused
}

// toRun reports whether running the check would bring it nearer to being satisfied, and in which variants.
func (c *tally) toRun() (needed bool, variants []string) {
	if !slices.Contains([]reason.Code{reason.EvidenceMissing, reason.EvidenceStale, reason.EvidenceGradeLow, reason.EvidenceUnresolved}, c.status) {
		return false, nil
	}
	if len(c.check.Variants) == 0 {
		return true, nil
	}
	lacking := c.tooFew(c.required)
	for _, r := range c.cutShort(c.required) {
		lacking = append(lacking, r.Variant)
	}
	for _, aside := range c.notRerun(c.required) {
		lacking = append(lacking, aside.variant)
	}
	if len(lacking) == 0 {
		return true, c.check.Variants
	}
	return true, validate.Set(lacking)
}

// standsOnAttestation reports whether what was attested on earlier revisions is enough by itself.
func (c *tally) standsOnAttestation() bool {
	if c.check.Method != contract.Review || c.status != Satisfied {
		return false
	}
	earlier := *c
	earlier.whole = slices.DeleteFunc(slices.Clone(c.whole), func(r *Result) bool { return r.AttestedOn == "" })
	return earlier.enough(c.required)
}
