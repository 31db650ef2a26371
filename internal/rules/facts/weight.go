package facts

import (
	"slices"
	"time"

	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// Grade returns the grade of a producer's evidence for a check of some method, in an environment. It is never
// stored, because a later submission may list the producer as an author.
func (r *Revision) Grade(producer access.Member, method contract.Method, environment string) access.Grade {
	switch {
	case r.WrittenBy(producer.Actor):
		return access.SelfReported
	case method == contract.Review:
		return producer.AttestationGrade(environment)
	default:
		return producer.VerifierGrade(environment)
	}
}

// Reach lists the environments in which evidence can apply.
func (p *Project) Reach(evidence *record.Evidence) []string {
	if evidence.Environment != "" {
		return []string{evidence.Environment}
	}
	return p.Policy.Names
}

// EvidenceGrade returns the highest grade that evidence has in any of some environments.
func (r *Revision) EvidenceGrade(evidence *record.Evidence, environments ...string) access.Grade {
	method := contract.Test
	if r.Attests(evidence) {
		method = contract.Review
	}
	grade := access.SelfReported
	for _, environment := range environments {
		grade = grade.Higher(r.importedGrade(evidence, r.capped(evidence, r.Grade(producer(evidence), method, environment), environment), environment))
	}
	return grade
}

// Attests reports whether evidence speaks to a review check.
func (r *Revision) Attests(evidence *record.Evidence) bool {
	return slices.ContainsFunc(r.Readings, func(reading *record.Reading) bool { return reading.Evidence == evidence.ID && reading.Attests })
}

func producer(evidence *record.Evidence) access.Member {
	return access.Member{Actor: evidence.By, Rights: evidence.Rights}
}

// MayClassify reports whether someone may classify an upload's failures in an environment. They must be
// a reviewer who did not write every change, or an independent verifier whose grade is at least the upload's.
func (r *Revision) MayClassify(classifier access.Member, evidence *record.Evidence, environment string) bool {
	return r.MayVouch(environment, classifier.Actor) && r.trusted(classifier, evidence, environment)
}

func (r *Revision) trusted(classifier access.Member, evidence *record.Evidence, environment string) bool {
	if r.project.Records.Discredited(classifier) {
		return false
	}
	own := classifier.VerifierGrade(environment)
	return len(classifier.Rights.In(environment, access.Reviewer)) > 0 ||
		own != access.SelfReported && own.Meets(r.EvidenceGrade(evidence, environment))
}

// classified holds the classifications of one upload that count in one environment, the weakest first:
// machines' before people's, and older before newer.
type classified []*record.Classification

func (r *Revision) classified(evidence *record.Evidence, environment string) classified {
	var machines, people classified
	for _, c := range r.Classifications {
		switch {
		case c.Evidence != evidence.ID || !r.trusted(access.Member{Actor: c.By, Rights: c.Rights}, evidence, environment):
		case c.Class.SetsAside() && !r.Seconded(c, environment):
			// An author cannot set a failure aside. Their other classifications still count, or a submitter
			// could silence a reviewer by listing them as an author.
		case c.By.Kind == access.Person:
			people = append(people, c)
		default:
			machines = append(machines, c)
		}
	}
	return append(machines, people...)
}

// Seconded reports whether a classification that sets a failure aside has, for each change, the word of someone
// who did not write it: its own maker's, or that of others who have said the same since the last objection.
func (r *Revision) Seconded(c *record.Classification, environment string) bool {
	if r.Vouched(environment, c.By) {
		return true
	}
	evidence, agrees := record.Find(r.Evidence, c.Evidence), map[string]*access.Actor{}
	for _, other := range r.Classifications {
		if other.Evidence != c.Evidence || other.Entry > c.Entry || !r.trusted(access.Member{Actor: other.By, Rights: other.Rights}, evidence, environment) {
			continue
		}
		covers := len(other.Cases) == 0 || len(c.Cases) > 0 && !slices.ContainsFunc(c.Cases, func(name string) bool { return !slices.Contains(other.Cases, name) })
		if !other.Class.SetsAside() {
			clear(agrees) // an objection stands until it is answered anew
		} else if covers {
			agrees[other.By.ID] = &other.By
		}
	}
	var people []access.Actor
	for _, person := range agrees {
		people = append(people, *person)
	}
	return r.MayVouch(environment, c.By) && r.Vouched(environment, people...)
}

// setAside reports whether a case's failure is set aside or, for no name, the upload as a whole.
func (v classified) setAside(name string) bool {
	for _, c := range slices.Backward(v) {
		if len(c.Cases) == 0 || slices.Contains(c.Cases, name) {
			return c.Class.SetsAside()
		}
	}
	return false
}

// stands reports whether someone gave a cause by which a case's failure stands.
func (v classified) stands(name string) bool {
	covers := func(c *record.Classification) bool { return len(c.Cases) == 0 || slices.Contains(c.Cases, name) }
	return slices.ContainsFunc(v, covers) && !v.setAside(name)
}

// SetAside reports whether some of an upload is set aside, in any environment.
func (r *Revision) SetAside(evidence *record.Evidence) bool {
	return slices.ContainsFunc(r.project.Reach(evidence), func(environment string) bool {
		v := r.classified(evidence, environment)
		return v.setAside("") || slices.ContainsFunc(v, func(c *record.Classification) bool { return slices.ContainsFunc(c.Cases, v.setAside) })
	})
}

// weigher turns one upload's stored results into the gate's, for one environment.
type weigher struct {
	evidence   *record.Evidence
	classified classified
	flakes     flakes
	at         time.Time // from when its age counts
	void       bool
	author     bool
	otherJob   bool
	// setAsideAtOrigin is set for a coverage report that was set aside where it was imported from.
	setAsideAtOrigin bool
	// attested and verified are the producer's grades, authorship aside.
	attested, verified access.Grade
}

func (r *Revision) weigher(evidence *record.Evidence, environment string) weigher {
	return r.imported(r.signed(weigher{
		evidence:   evidence,
		classified: r.classified(evidence, environment),
		flakes:     r.flakes(evidence, environment),
		void:       r.project.Records.Discredited(producer(evidence)),
		author:     r.WrittenBy(evidence.By),
		otherJob:   producer(evidence).RanElsewhere(),
		attested:   producer(evidence).AttestationGrade(environment),
		verified:   producer(evidence).VerifierGrade(environment),
	}, environment), environment)
}

// weigh applies the upload's grade and classifications to one result. It returns false if the gate should not see it.
// Of a compromised producer's result only the passes are dropped: to revoke a token must not clear a failure.
func (w *weigher) weigh(stored *record.Result, method contract.Method) (gate.Result, bool) {
	e := w.evidence
	result := gate.Result{
		Evidence: e.ID, Grade: w.verified, At: w.at, Artifacts: stored.Artifacts,
		Check: stored.Digest, Assumptions: e.Assumptions, Environment: e.Environment, Attributes: stored.Attributes,
		ValidUntil: stored.ValidUntil, Variant: e.Variant, Shard: e.Shard, Job: e.Job.Name,
		Passed: stored.Passed, Flaky: stored.Flaky, CutShort: stored.CutShort, Silent: stored.Silent,
		Excused: w.classified.setAside(""), Void: w.void, OtherJob: w.otherJob,
	}
	if method == contract.Mutation {
		result.Score = stored.Figure
	} else if stored.Figure.Unit != "" {
		result.Coverage = &gate.Coverage{Files: stored.Coverage, Grade: w.verified}
		result.Excused = result.Excused || w.setAsideAtOrigin
	}
	if method == contract.Review {
		result.Grade = w.attested
	}
	result.Doubt, result.Premises = stored.Doubt, stored.Premises
	if method == contract.Judgment {
		// A person who names an evaluator is only passing on a model's verdict.
		result.Judge = contract.Judge{Evaluator: stored.Evaluator, Rubric: stored.Rubric}
		result.ByMachine = e.By.Kind != access.Person || stored.Evaluator != "" || e.Imported != nil
	}
	for _, name := range stored.Failed {
		switch marked, isMarked := w.flakes[name]; {
		case w.classified.setAside(name):
			result.SetAside = append(result.SetAside, name)
		case w.flakes.has(name):
			result.Retried = append(result.Retried, name)
		default:
			result.Failed = append(result.Failed, name)
			if isMarked {
				result.Marked = append(result.Marked, marked)
			}
		}
	}
	// A run that was cut short keeps its producer's grade, so that listing them as an author does not clear the hold.
	// Its passes are dropped instead.
	if w.author && !stored.CutShort {
		result.Grade = access.SelfReported
	}
	if w.void || w.author && stored.CutShort || method == contract.Review && importerCannotAttest(e) {
		result.Passed, result.Flaky = nil, nil
	}
	return result, !w.void || len(stored.Failed) > 0 || stored.CutShort || len(stored.Coverage) > 0
}

// Outranks reports whether an upload's producer now has a higher grade, in some environment, than on earlier evidence.
func (r *Revision) Outranks(upload, earlier *record.Evidence) bool {
	now, then := producer(upload), producer(earlier)
	return slices.ContainsFunc(r.project.Reach(upload), func(environment string) bool {
		return !then.VerifierGrade(environment).Meets(now.VerifierGrade(environment)) ||
			r.Attests(earlier) && !then.AttestationGrade(environment).Meets(now.AttestationGrade(environment))
	})
}
