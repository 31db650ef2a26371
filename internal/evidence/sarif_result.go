package evidence

import "strings"

// sarifResult is a finding, and what it refers to elsewhere in its run.
type sarifResult struct {
	finding    *Finding
	rule       sarifReference
	places     []sarifPlace
	invocation int
}

// sarifReference names a rule. An index that is absent is -1.
type sarifReference struct {
	id, guid         string
	index, extension int
	component        string // a name or a guid
}

func newSARIFReference() sarifReference { return sarifReference{index: -1, extension: -1} }

// sarifPlace is an artifactLocation.
type sarifPlace struct {
	uri, base string
	index     int
}

func (r *sarifReader) result() error {
	var (
		result      = sarifResult{finding: &Finding{}, rule: newSARIFReference(), invocation: -1}
		kind, state string
	)
	err := r.fields(func(key string) error {
		switch key {
		case "kind":
			return r.words(&kind)
		case "baselineState":
			return r.words(&state)
		default:
			return r.resultField(&result, key)
		}
	})
	switch {
	case kind == "open" || kind == "review":
		r.run.undecided = true
	case kind != "pass" && kind != "informational" && kind != "notApplicable" && state != "absent":
		r.run.add(result)
	}
	return err
}

func (r *sarifReader) resultField(result *sarifResult, key string) error {
	switch key {
	case "ruleId":
		return r.words(&result.rule.id)
	case "ruleIndex":
		return r.whole(&result.rule.index)
	case "rule":
		return r.reference(&result.rule)
	case "level":
		return r.level(&result.finding.Level)
	case "message":
		return r.message(&result.finding.Message)
	case "locations":
		return r.list(func() error { return r.location(result) })
	case "suppressions":
		return r.suppressions(&result.finding.Suppressed)
	case "properties":
		return r.securitySeverity(&result.finding.Severity)
	case "provenance":
		return r.only("invocationIndex", func() error { return r.whole(&result.invocation) })
	default:
		return r.skip()
	}
}

func (r *sarifReader) reference(to *sarifReference) error {
	return r.fields(func(key string) error {
		switch key {
		case "id":
			return r.words(&to.id)
		case "guid":
			return r.words(&to.guid)
		case "index":
			return r.whole(&to.index)
		case "toolComponent":
			return r.fields(func(key string) error {
				switch key {
				case "index":
					return r.whole(&to.extension)
				case "name", "guid":
					return r.words(&to.component)
				default:
					return r.skip()
				}
			})
		default:
			return r.skip()
		}
	})
}

// suppressions suppress a result only if none of them is under review or rejected.
func (r *sarifReader) suppressions(suppressed *bool) error {
	var some, disputed bool
	err := r.list(func() error {
		var status string
		some = some || !r.null()
		err := r.only("status", func() error { return r.words(&status) })
		disputed = disputed || status != "" && !strings.EqualFold(status, "accepted")
		return err
	})
	*suppressed = some && !disputed
	return err
}

func (r *sarifReader) location(result *sarifResult) error {
	place, line := sarifPlace{index: -1}, 0
	err := r.only("physicalLocation", func() error {
		return r.fields(func(key string) error {
			switch key {
			case "artifactLocation":
				return r.place(&place)
			case "region":
				return r.only("startLine", func() error { return r.whole(&line) })
			default:
				return r.skip()
			}
		})
	})
	if place.uri == "" {
		place.base = "" // the artifact has its own
	}
	if place.uri != "" || place.index >= 0 {
		if len(result.places) == 0 {
			result.finding.Line = int32(max(line, 0))
		}
		result.places = append(result.places, place)
		if len(result.places) > 1 && err == nil {
			err = r.countEntry()
		}
	}
	return err
}

func (r *sarifReader) place(into *sarifPlace) error {
	return r.fields(func(key string) error {
		switch key {
		case "uri":
			return r.words(&into.uri)
		case "uriBaseId":
			return r.words(&into.base)
		case "index":
			return r.whole(&into.index)
		default:
			return r.skip()
		}
	})
}
