package evidence

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"assent/internal/base/problem"
)

// maxStepsTold is the number of a certificate's steps whose words are kept.
const maxStepsTold = 50

// Certificate is what an AgentSkeptic outcome certificate says beyond its one case, which is its workflow.
type Certificate struct {
	// Route lists the toolId of every step, by seq.
	Route []string
	Observations
}

// Observations are a certificate's words for people.
type Observations struct {
	Headline string `json:"headline,omitempty"`
	// Preview is set if the tool guessed what to expect, and was not told.
	Preview bool `json:"preview,omitempty"`
	// Steps holds the first few of Count.
	Steps []Step `json:"steps,omitempty"`
	Count int    `json:"count"`
}

// Step is one call of a tool, and what was found afterwards.
type Step struct {
	Tool     string `json:"tool,omitempty"`
	Expected string `json:"expected,omitempty"`
	Observed string `json:"observed,omitempty"`
}

type placed[T any] struct {
	seq  float64
	item T
}

// inOrder sorts by seq, and keeps the file's order among equals.
func inOrder[T any](list []placed[T]) []T {
	slices.SortStableFunc(list, func(a, b placed[T]) int { return cmp.Compare(a.seq, b.seq) })
	items := make([]T, len(list))
	for i := range list {
		items[i] = list[i].item
	}
	return items
}

type certificateReader struct {
	assentReader
	Observations
	workflow, relation string
	details            []string
	route              []placed[string]
	told               []placed[Step]
}

// readCertificate decides from stateRelation alone: releaseCriticalVerdict covers only some steps,
// and can say trusted where the state does not match.
func readCertificate(data []byte) (*File, error) {
	r := &certificateReader{assentReader: assentReader{newJSONDocument(data), &File{Format: OutcomeCertificate, Tools: []string{"AgentSkeptic"}}}}
	if err := r.object(r.topField); err != nil {
		return nil, err
	}
	if err := r.end(); err != nil {
		return nil, err
	}
	if r.workflow == "" {
		return nil, &problem.Error{Code: problem.Invalid, Field: "workflowId", Line: 1, Message: "This field is required of an outcome certificate."}
	}
	outcome := Case{Name: r.workflow, Status: Passed}
	why := shorten(strings.TrimSpace(r.Headline+"\n"+strings.Join(r.details, "\n")), maxMessage)
	switch r.relation {
	case "matches_expectations":
	case "does_not_match":
		outcome.Status, outcome.Message = Failed, why
	default:
		outcome.Status, r.file.Broken = Skipped, []string{cmp.Or(why, "The state could not be established.")}
	}
	if r.Preview {
		r.file.Warnings = addNote(r.file.Warnings, "This certificate is a quick preview, whose expectations were guessed. AgentSkeptic advises against releasing on one.")
	}
	r.Steps, r.Count = inOrder(r.told), len(r.route)
	r.file.Cases, r.file.Certificate = []Case{outcome}, &Certificate{Route: inOrder(r.route), Observations: r.Observations}
	return r.file, nil
}

func (r *certificateReader) topField(key string) (err error) {
	switch key {
	case "workflowId":
		r.workflow, err = r.words()
	case "stateRelation":
		r.relation, err = oneOf(r.assentReader, "matches_expectations", "does_not_match", "not_established")
	case "runKind":
		var kind string
		kind, err = r.text()
		r.Preview = kind == "quick_preview"
	case "explanation":
		err = r.object(r.explanation)
	case "results":
		err = r.invalid("An outcome certificate has no such field. Post results in a file of their own.")
	case "steps":
		err = r.entryList(r.step)
	default:
		err = r.skip()
	}
	return err
}

func (r *certificateReader) explanation(key string) (err error) {
	switch key {
	case "headline":
		r.Headline, err = r.words()
		return err
	case "details":
		return r.list(func() error { return r.object(r.detail) })
	default:
		return r.skip()
	}
}

func (r *certificateReader) detail(key string) error {
	if key != "message" {
		return r.skip()
	}
	message, err := r.words()
	r.details = addNote(r.details, message)
	return err
}

func (r *certificateReader) step() error {
	var step Step
	seq, telling := -1.0, len(r.told) < maxStepsTold
	err := r.object(func(key string) (err error) {
		switch {
		case key == "seq":
			seq, err = r.seq()
		case key == "toolId":
			step.Tool, err = r.words()
		case key == "expectedOutcome" && telling:
			step.Expected, err = r.words()
		case key == "observedOutcome" && telling:
			step.Observed, err = r.words()
		default:
			err = r.skip()
		}
		return err
	})
	if err != nil {
		return err
	}
	if seq < 0 {
		return r.missing("seq")
	}
	r.route = append(r.route, placed[string]{seq, step.Tool})
	if telling {
		r.told = append(r.told, placed[Step]{seq, step})
	}
	return nil
}

func (r *certificateReader) seq() (float64, error) {
	token, err := r.next()
	if err != nil {
		return 0, err
	}
	if token.Kind() == '0' {
		if seq, err := strconv.ParseFloat(token.String(), 64); err == nil && seq >= 0 {
			return seq, nil
		}
	}
	return 0, r.invalid("This must be a number, 0 or more.")
}
