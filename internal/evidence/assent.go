package evidence

import (
	"net/url"
	"slices"
	"strings"
	"time"
)

// assentReader reads Assent's own format, for tools that have no standard one.
type assentReader struct {
	*jsonDocument
	file *File
}

func readAssent(data []byte) (*File, error) {
	r := assentReader{newJSONDocument(data), &File{Format: Assent}}
	if err := r.object(r.topField); err != nil {
		return nil, err
	}
	if len(r.file.Statements) == 0 {
		refusal := unreadable(1, "This list is missing or empty: the file must give at least one result.")
		refusal.Field = "results"
		return nil, refusal
	}
	if err := r.end(); err != nil {
		return nil, err
	}
	return r.file, nil
}

func (r assentReader) topField(key string) error {
	switch {
	case key == "results":
		return r.list(r.statement)
	case key == "grade":
		return r.ignoreGrade()
	case !strings.HasPrefix(key, "x-"):
		r.file.Warnings = addNote(r.file.Warnings, "The unknown field "+quote(key)+" was ignored.")
	}
	return r.skip()
}

func (r assentReader) statement() error {
	if len(r.file.Statements) == maxResults {
		return tooManyResults()
	}
	var s Statement
	err := r.object(func(key string) (err error) {
		switch key {
		case "contract":
			s.Contract, err = r.text()
		case "check":
			s.Check, err = r.text()
		case "verdict":
			s.Verdict, err = oneOf(r, Satisfies, Violates, Unresolved)
		case "summary":
			s.Summary, err = r.text()
		case "url":
			s.URL, err = r.link()
		case "valid_until":
			s.ValidUntil, err = r.moment()
		case "cases":
			err = r.entryList(func() error { return r.caseOf(&s) })
		case "observed":
			s.Observed, err = r.observed()
		case "artifacts":
			s.Artifacts, err = r.names()
		case "grade":
			err = r.ignoreGrade()
		default:
			err = r.ground(&s.Grounds, key)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case s.Contract == "":
		return r.missing("contract")
	case s.Check == "":
		return r.missing("check")
	case s.Verdict == "":
		return r.missing("verdict")
	}
	r.file.Statements = append(r.file.Statements, s)
	return nil
}

func (r assentReader) caseOf(s *Statement) error {
	var c Case
	err := r.object(func(key string) (err error) {
		switch key {
		case "name":
			c.Name, err = r.text()
		case "status":
			c.Status, err = oneOf(r, Passed, Failed, Skipped)
		default:
			err = r.otherField(key, "A case has name and status.")
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case c.Name == "":
		return r.missing("name")
	case c.Status == "":
		return r.missing("status")
	}
	s.Cases = append(s.Cases, c)
	return nil
}

func (r assentReader) ignoreGrade() error {
	r.file.Warnings = addNote(r.file.Warnings, `The field "grade" was ignored: a grade comes from who uploads the evidence, never from the file.`)
	return r.skip()
}

// otherField refuses a field that may be a misspelling of one that would have told of a failure.
func (r assentReader) otherField(key, known string) error {
	if strings.HasPrefix(key, "x-") {
		return r.skip()
	}
	return r.invalid("This field is unknown. %s Start a field of your own with x-.", known)
}

func (r assentReader) link() (string, error) {
	text, err := r.text()
	if err != nil || text == "" {
		return "", err
	}
	if link, err := url.Parse(text); err != nil || link.Hostname() == "" || (link.Scheme != "http" && link.Scheme != "https") {
		return "", r.invalid("%s is not a web address. Give one that starts with https:// or http://.", quote(text))
	}
	return text, nil
}

func (r assentReader) moment() (*time.Time, error) {
	text, err := r.text()
	if err != nil || text == "" {
		return nil, err
	}
	// RFC 3339 allows a space for the T, and Python and SQL print one.
	moment, err := time.Parse(time.RFC3339, strings.Replace(text, " ", "T", 1))
	moment = moment.UTC()
	if err != nil || moment.Year() < 1 || moment.Year() > 9999 {
		return nil, r.invalid("%s is not an RFC 3339 time with a zone. Write it like 2027-01-01T00:00:00Z.", quote(text))
	}
	return &moment, nil
}

func oneOf[T ~string](r assentReader, a, b, c T) (T, error) {
	text, err := r.text()
	if err == nil && !slices.Contains([]T{a, b, c}, T(text)) {
		err = r.invalid("This must be %s, %s or %s, not %s.", a, b, c, quote(text))
	}
	return T(text), err
}
