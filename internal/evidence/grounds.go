package evidence

import (
	"unicode/utf8"

	"assent/internal/base/validate"
)

// MaxGrounds is how many axioms, and how many premises, one result may list.
const MaxGrounds = 100

// Grounds is what a result says about how it was reached.
type Grounds struct {
	// Procedure is what was done, and Boundary where it was observed.
	Procedure string `json:"procedure,omitempty"`
	Boundary  string `json:"boundary,omitempty"`

	// Evaluator is the model or program that judged, and Rubric names what it judged by.
	Evaluator string `json:"evaluator,omitempty"`
	Rubric    string `json:"rubric,omitempty"`

	Proposition string   `json:"proposition,omitempty"`
	Checker     string   `json:"checker,omitempty"`
	Axioms      []string `json:"axioms,omitempty"`
	// Premises are the ids of the checks, in the same contract, that the result takes to hold.
	Premises []string `json:"premises,omitempty"`
}

func (f *File) madeBy(tool string) {
	if tool != "" {
		f.Tools = addNote(f.Tools, shorten(tool, 100))
	}
}

// ground reads a field of a result's grounds, and refuses any other.
func (r assentReader) ground(g *Grounds, key string) (err error) {
	switch key {
	case "procedure":
		g.Procedure, err = r.words()
	case "boundary":
		g.Boundary, err = r.words()
	case "evaluator":
		g.Evaluator, err = r.name()
	case "rubric":
		g.Rubric, err = r.name()
	case "proposition":
		g.Proposition, err = r.words()
	case "checker":
		g.Checker, err = r.words()
	case "axioms":
		g.Axioms, err = r.names()
	case "premises":
		g.Premises, err = r.names()
	default:
		err = r.otherField(key, "A result has contract, check, verdict, summary, url, valid_until, cases, artifacts, observed, "+
			"procedure, boundary, evaluator, rubric, proposition, checker, axioms and premises.")
	}
	return err
}

// words reads text that only people read, and keeps its start.
func (r assentReader) words() (string, error) {
	text, err := r.text()
	return shorten(text, maxMessage), err
}

// name reads text that a rule compares, and which therefore cannot be cut.
func (r assentReader) name() (string, error) {
	text, err := r.text()
	if utf8.RuneCountInString(text) > validate.MaxLine {
		return "", r.invalid("This may be at most %d characters long. Give a name, a version or a digest.", validate.MaxLine)
	}
	return text, err
}

func (r assentReader) names() (names []string, err error) {
	err = r.entryList(func() error {
		name, err := r.name()
		switch {
		case err != nil:
			return err
		case name == "":
			return r.invalid("This is empty. Give a name, or leave the item out.")
		case len(names) == MaxGrounds:
			return r.invalid("This list may have at most %d items.", MaxGrounds)
		}
		names = append(names, name)
		return nil
	})
	return names, err
}
