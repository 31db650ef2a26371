package evidence

import (
	"cmp"
	"strings"
)

// outcome is a Status with its Flaky mark, ordered from best to worst.
type outcome uint8

const (
	passed outcome = iota
	flaky
	skipped
	failed
)

var statusOfOutcome = [...]Status{passed: Passed, flaky: Passed, skipped: Skipped, failed: Failed}

// caseList holds cases packed until their number is known. A Case is larger than a short testcase
// element, so a growing []Case would take several times the size of the file.
type caseList struct {
	packed []packedCase
	names  strings.Builder // every name, end to end
	texts  []string        // classes and messages
}

type packedCase struct {
	nameEnd        int32 // an offset in names
	class, message int32 // places in texts, from 1; 0 is the empty string
	outcome        outcome
	merged         bool // into an earlier attempt
}

// add appends a case and returns its index, for settle.
func (l *caseList) add(class, name string) int {
	l.names.WriteString(name)
	added := packedCase{nameEnd: int32(l.names.Len())}
	if previous := last(l.packed); previous != nil && l.text(previous.class) == class {
		added.class = previous.class
	} else {
		added.class = l.keep(class)
	}
	l.packed = append(l.packed, added)
	return len(l.packed) - 1
}

func (l *caseList) settle(index int, how outcome, message string) {
	l.packed[index].outcome, l.packed[index].message = how, l.keep(message)
}

func (l *caseList) keep(text string) int32 {
	if text == "" {
		return 0
	}
	l.texts = append(l.texts, text)
	return int32(len(l.texts))
}

func (l *caseList) text(place int32) string {
	if place == 0 {
		return ""
	}
	return l.texts[place-1]
}

type caseName struct{ class, name string }

func (l *caseList) name(index int) caseName {
	var start int32
	if index > 0 {
		start = l.packed[index-1].nameEnd
	}
	c := l.packed[index]
	return caseName{l.text(c.class), l.names.String()[start:c.nameEnd]}
}

// mergeAttempts makes one case of those in a range that share a name. The worst attempt decides, and a pass is flaky.
func (l *caseList) mergeAttempts(from, to int) {
	firsts := map[caseName]*packedCase{}
	for i := from; i < to; i++ {
		attempt, name := &l.packed[i], l.name(i)
		first := firsts[name]
		if first == nil {
			firsts[name] = attempt
			continue
		}
		first.outcome = max(first.outcome, attempt.outcome, flaky)
		first.message = cmp.Or(first.message, attempt.message)
		attempt.merged = true
	}
}

func (l *caseList) all() []Case {
	cases := make([]Case, 0, len(l.packed))
	for i, c := range l.packed {
		if c.merged {
			continue
		}
		name := l.name(i)
		cases = append(cases, Case{
			Class:   name.class,
			Name:    name.name,
			Status:  statusOfOutcome[c.outcome],
			Flaky:   c.outcome == flaky,
			Message: l.text(c.message),
		})
	}
	return cases
}
