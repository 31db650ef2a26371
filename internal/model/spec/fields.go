package spec

import (
	"slices"
	"strings"

	"assent/internal/base/document"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/action"
	"assent/internal/model/contract"
)

// field is a value in YAML or JSON. The zero field stands for one that is absent.
type field document.Node

// hasDataMark reports whether a text has a word by which one of the formats that readData reads is known.
func hasDataMark(text string) bool {
	text = keyName(text)
	marks := []string{"definition_id", "contract_id", "package_id", "commitments", "objective", "entrypoint"}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

// readData reads the formats in YAML or JSON that are not Assent's own.
func readData(f *file) (*Spec, error) {
	if !f.mayBeData() || !hasDataMark(f.text) {
		return nil, nil
	}
	root, ok := parseFields(f.text)
	switch {
	case !ok && surelyData().MatchString(f.text) && f.front == "":
		_, err := document.Tree(f.text)
		return nil, err
	case !ok || root.has("obligations"):
		return nil, nil
	case root.isManifest():
		return nil, problem.New(problem.Invalid, "This is a package manifest, which describes a candidate and is no contract. "+
			`Give its folder to "assent contract lint", or to "assent submit --package".`)
	case root.has("definition_id") || root.has("operation") && root.has("commitments"):
		return readDefinition(root)
	case root.has("contract_id") || root.has("objective") && root.has("output_contract"):
		return readCommand(root)
	}
	return nil, nil
}

// surelyData tells a broken file of these formats from Markdown, so that its fault is named.
var surelyData = lazyregexp.Regexp(`(?im)\A(?:\s|//[^\n]*\n)*\{\s*"|^definition[_-]id:`)

var keyOpens = lazyregexp.Regexp(`\A(?:\s|(?:#|//)[^\n]*\n|---)*(?:\{|["']?[\w-]+["']?[ \t]*:)`)

func (f *file) mayBeData() bool { return keyOpens().MatchString(f.text) }

func parseFields(text string) (field, bool) {
	root, err := document.Tree(text)
	return field(root), err == nil && root.IsMapping
}

func (f *file) frontFields() (field, error) {
	root, err := document.Tree(strings.Repeat("\n", f.frontLine-1) + f.front)
	if err != nil {
		return field{}, err
	}
	return field(root), field(root).distinct()
}

// name is the field's key, whatever its letter case and whether it has - or _.
func (f field) name() string { return keyName(f.Key) }

func keyName(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "-", "_")
}

// distinct refuses two keys that are read as one, since the second would be lost.
func (f field) distinct() error {
	seen := map[string]bool{}
	for _, child := range f.children() {
		if f.IsMapping && seen[child.name()] {
			return problem.Line(child.Line, "the field %.120q is given twice", child.Key)
		}
		seen[child.name()] = true
		if err := child.distinct(); err != nil {
			return err
		}
	}
	return nil
}

func (f field) children() []field {
	return lists.Map(f.Children, func(child document.Node) field { return field(child) })
}

func (f field) get(name string) field {
	return field(lists.Find(f.Children, func(child document.Node) bool { return field(child).name() == name }))
}

func (f field) has(name string) bool { return f.get(name).Line > 0 }

// items returns a list's entries that say something. A single value is a list of one.
func (f field) items() []field {
	items := f.children()
	if len(items) == 0 {
		items = []field{{Text: f.Text, Line: f.Line}}
	}
	return slices.DeleteFunc(items, func(item field) bool { return item.entry() == "" })
}

func (f field) entries() []string {
	entries := []string{}
	for _, item := range f.items() {
		entries = append(entries, item.entry())
	}
	return entries
}

// words writes a value on one line. The order of a mapping's entries does not change it.
func (f field) words() string {
	if len(f.Children) == 0 {
		return oneLine(f.Text)
	}
	parts := f.entries()
	if !f.IsMapping {
		return strings.Join(parts, ", ")
	}
	slices.Sort(parts)
	return strings.Join(parts, "; ")
}

// entry is words, after the key if there is one.
func (f field) entry() string {
	words := f.words()
	switch {
	case f.Key == "" || words == "":
		return words
	case len(f.Children) > 1:
		words = "(" + words + ")"
	}
	return keyWords(f.name()) + ": " + words
}

func (f field) without(names ...string) field {
	f.Children = slices.DeleteFunc(slices.Clone(f.Children), func(child document.Node) bool {
		return slices.Contains(names, field(child).name())
	})
	return f
}

// unknown returns the entries that say something, and are neither known nor marked x-.
func (f field) unknown(known ...string) []field {
	return slices.DeleteFunc(f.without(known...).children(), func(child field) bool {
		return child.words() == "" || strings.HasPrefix(child.name(), "x_") && !demands(child.words())
	})
}

func keyWords(name string) string { return strings.ReplaceAll(name, "_", " ") }

func capital(text string) string {
	if text != "" && text[0] >= 'a' && text[0] <= 'z' {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

func (s *Spec) askUnknown(fields []field) {
	for _, f := range fields {
		s.ask(Question{
			Text: "What does this field require? “" + excerpt(f.Key+": "+f.words()) + "”",
			Why:  "Assent does not know the field, so nothing would check it.",
			Line: f.Line,
		})
	}
}

// askDemands asks about a MUST or SHALL in fields that make no obligation.
func (s *Spec) askDemands(from field, names ...string) {
	for _, name := range names {
		for _, item := range from.get(name).items() {
			s.askStrays([]block{{text: item.entry(), line: item.Line}})
		}
	}
}

var mandatory = lazyregexp.Regexp(`(?i)(?:\b|_)(?:must|shall|mandatory|require[sd]?|requirements?|obligations?|constraints?|forbid(?:den|s)?|prohibit(?:ed|s)?)(?:\b|_)`)

// askFront asks about front matter that reads as a demand. Tools keep all sorts of notes there.
func (s *Spec) askFront(front field, known ...string) {
	s.askDemands(front, known...)
	s.askUnknown(slices.DeleteFunc(front.unknown(known...), func(f field) bool {
		return !demands(f.words()) && !mandatory().MatchString(f.entry())
	}))
}

func namedID(group, name string) string {
	id := []rune(group + "." + slug(name))
	if len(id) > validate.MaxName {
		return string(id[:validate.MaxName-9]) + "-" + fingerprint(string(id))
	}
	return string(id)
}

// wordedID makes an id of a statement that has no name. No neighbour can change it.
func wordedID(group, statement string) string {
	words := strings.SplitN(slug(statement), "-", 5)
	return namedID(group, strings.Join(words[:min(len(words), 4)], "-")+"-"+fingerprint(strings.ToLower(statement))[:6])
}

// promise adds an obligation, unless the file has already said the very same.
func (s *Spec) promise(o contract.Obligation, line int) error {
	if len(s.Document.Obligations) > validate.MaxList {
		return s.withinLimits()
	}
	if _, repeated := s.Lines[o.ID]; repeated && slices.ContainsFunc(s.Document.Obligations, func(other contract.Obligation) bool {
		return other.ID == o.ID && strings.EqualFold(other.Statement, o.Statement) && other.Detail == o.Detail
	}) {
		return nil
	}
	return s.add(o, line)
}

func bans(operations []string) []action.Ban {
	bans := []action.Ban{}
	for _, operation := range validate.Set(operations) {
		bans = append(bans, action.Ban{Operation: excerpt(operation)})
	}
	return bans
}

// set never returns nil, so that a list which the file has emptied is emptied in the contract.
func set(items []string) []string { return append([]string{}, validate.Set(items)...) }

// promising refuses a file of a known format that promises nothing.
func (s *Spec) promising(format string) (*Spec, error) {
	if len(s.Document.Obligations) == 0 {
		return nil, problem.New(problem.Invalid, "This reads as %s, but no requirement was found in it. Assent reads %s.", format, formats)
	}
	return s, nil
}
