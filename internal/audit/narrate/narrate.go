// Package narrate says what a record means in one sentence: who did what, and to what. It also names the page of that
// subject. Sentences are made when the ledger is read and are never stored, so records of any release have one.
package narrate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assent/internal/base/text"
	"assent/internal/model/record"
)

// Context is what sentences say besides their own records. Whatever it lacks is named in general words.
type Context struct {
	Records   map[string]record.Record // by id
	Policies  map[int]*record.Policy   // by version
	Revisions map[string]Revision
	Titles    map[string][]Title // by a contract's key, oldest first
	// Names holds people's names by email, for searches. No sentence uses them, since they can change.
	Names map[string]string
}

// Title is that of one version of a contract.
type Title struct {
	Entry   int64
	Version int
	Text    string
}

// Revision is what was submitted for a revision.
type Revision struct {
	Subject   string
	Candidate string
	Authors   []string
}

// Uses lists what a sentence looked up in its context, whether or not that was there.
type Uses struct {
	Records, Revisions, Contracts []string
	Policies                      []int
}

// Line is a record in words.
type Line struct {
	Sentence string
	// Page is the path of its subject's page, within the project.
	Page []string
	Uses Uses
}

// Tell returns a record's line. Only the record itself decides which other records it uses, so a caller loads a whole
// context in two steps: the records and policies that an empty one lacks, and then the revisions and contracts.
func (c Context) Tell(rec record.Record) Line {
	t := &teller{Context: c, head: rec.Head()}
	for _, tell := range []func(record.Record) phrase{t.ofRequests, t.ofEvidence, t.ofGate, t.ofReleases, t.ofRuns, t.ofSetUp} {
		if d := tell(rec); d.words != "" {
			return Line{sentence(short(rec.Head().By.Name) + " " + d.words), d.page, t.uses}
		}
	}
	return Line{}
}

// A phrase is a sentence without its actor. It is empty for a record of another group of kinds.
type phrase struct {
	words string
	page  []string
}

// A subject is something that a sentence is about, with its page.
type subject struct {
	name string
	page []string
}

func (s subject) String() string { return s.name }

func (s subject) phrase(format string, args ...any) phrase {
	return phrase{fmt.Sprintf(format, args...), s.page}
}

func at(page ...string) subject { return subject{page: page} }

// saying adds someone's words, if there are any.
func (d phrase) saying(words string) phrase {
	if strings.TrimSpace(words) != "" {
		d.words += ": " + quote(words)
	}
	return d
}

type teller struct {
	Context
	head *record.Header // of the record that is told
	uses Uses
}

// whose names the maker of another record, as its owner.
func (t *teller) whose(rec record.Record) string {
	by := rec.Head().By
	return either(by.ID != "" && by.ID == t.head.By.ID, "their own", short(by.Name)+"'s")
}

func (t *teller) record(id string) record.Record {
	if id == "" {
		return nil
	}
	t.uses.Records = append(t.uses.Records, id)
	return t.Records[id]
}

// find returns a record of the context, or an empty one.
func find[T any, R interface {
	*T
	record.Record
}](t *teller, id string) R {
	if found, ok := t.record(id).(R); ok {
		return found
	}
	return new(T)
}

func (t *teller) revision(id string) subject {
	t.uses.Revisions = append(t.uses.Revisions, id)
	known := t.Revisions[id]
	s := subject{"revision " + exact(record.ShortRevision(id)), []string{"candidates", known.Candidate}}
	if known.Subject != "" {
		s.name = quote(known.Subject) + " (" + exact(record.ShortRevision(id)) + ")"
	}
	return s
}

// contract goes by the title that it had at the time, so that no later proposal changes how the past reads.
func (t *teller) contract(key string) subject {
	return subject{t.title(key, func(v Title) bool { return v.Entry <= t.head.Entry }), []string{"contracts", key}}
}

func (t *teller) version(key string, number int) subject {
	title := t.title(key, func(v Title) bool { return v.Version == number })
	return subject{fmt.Sprintf("version %d of %s", number, title), []string{"contracts", key, "versions", fmt.Sprint(number)}}
}

// title quotes the last of a contract's titles that fits, or else its key.
func (t *teller) title(key string, fits func(Title) bool) string {
	t.uses.Contracts = append(t.uses.Contracts, key)
	for _, v := range slices.Backward(t.Titles[key]) {
		if fits(v) {
			return quote(v.Text)
		}
	}
	return quote(key)
}

const mostLetters = 200

func short(words string) string { return text.Short(words, mostLetters) }

func quote(words string) string { return "“" + short(words) + "”" }

// exact is short for a text in which each character counts, such as a command.
func exact(words string) string { return short(text.Line(text.Short(words, mostLetters))) }

// sentence ends the words with a full stop, and spells out what could turn their direction round.
func sentence(words string) string {
	var out strings.Builder
	for _, r := range words {
		if unicode.Is(unicode.Bidi_Control, r) {
			out.WriteString("<" + text.Code(r) + ">")
		} else {
			out.WriteRune(r)
		}
	}
	if last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(words, "”")); !strings.ContainsRune(".?!…", last) {
		out.WriteString(".")
	}
	return out.String()
}

// few lists the first few names, and counts the rest.
func few(names []string) string {
	const most = 4
	var listed []string
	for _, name := range names[:min(len(names), most)] {
		listed = append(listed, short(name))
	}
	if len(names) > most {
		listed = append(listed, fmt.Sprintf("%d more", len(names)-most))
	}
	if last := len(listed) - 1; last > 0 {
		return strings.Join(listed[:last], ", ") + " and " + listed[last]
	}
	return strings.Join(listed, "")
}

// among is few after some words, or nothing if there are no names.
func among(words string, names []string) string { return when(len(names) > 0, words+few(names)) }

func when(holds bool, words string) string { return either(holds, words, "") }

func either(holds bool, yes, no string) string {
	if holds {
		return yes
	}
	return no
}

func spaced[T ~string](word T) string { return strings.ReplaceAll(string(word), "_", " ") }
