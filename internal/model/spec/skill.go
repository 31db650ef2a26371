package spec

import (
	"cmp"
	"slices"
	"strings"

	"assent/internal/base/document"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
)

// Skill is the format of a SKILL.md, and of its package manifest.
const Skill Format = "skill"

var (
	skillName        = lazyregexp.Regexp(`(?im)^["']?name["']?[ \t]*:`)
	listsRequirement = lazyregexp.Regexp(`(?i)^\W*(?:(?:FR|NFR|SC)-\d|requirement(?::| \d))`)
	skillDescription = lazyregexp.Regexp(`(?im)^["']?description["']?[ \t]*:`)
)

// readSkill makes an obligation of each section of a skill's instructions.
func readSkill(f *file) (*Spec, error) {
	if !skillName().MatchString(f.front) || !skillDescription().MatchString(f.front) {
		return nil, nil
	}
	// A list of requirements may have the same front matter.
	if slices.ContainsFunc(f.outline(), func(b block) bool { return !b.fenced && listsRequirement().MatchString(b.text) }) {
		return nil, nil
	}
	front, err := f.frontFields()
	if err != nil {
		return nil, err
	}
	s := newSpec(Skill, cmp.Or(f.title(), front.get("name").words(), "Skill"))
	s.Document.Intent = front.get("description").words()
	s.askFront(front, "name", "description", "license", "compatibility", "allowed_tools")
	if front.has("allowed_tools") {
		s.Warnings = append(s.Warnings, "The skill's allowed-tools grant nothing here. Only a contract's accepted effects do.")
	}
	blocks := f.outline()
	if f.title() != "" {
		i := slices.IndexFunc(blocks, func(b block) bool { return b.level > 0 })
		s.askStrays(blocks[i : i+1])
		blocks = slices.Delete(slices.Clone(blocks), i, i+1)
	}
	var path []block
	for len(blocks) > 0 && len(s.Lines) <= validate.MaxList {
		heading := blocks[0]
		if heading.level > 0 {
			path = append(slices.DeleteFunc(path, func(b block) bool { return b.level >= heading.level }), heading)
			blocks = blocks[1:]
		}
		end := slices.IndexFunc(blocks, func(b block) bool { return b.level > 0 })
		if end < 0 {
			end = len(blocks)
		}
		if !slices.ContainsFunc(blocks[:end], func(b block) bool { return !b.fenced }) {
			s.askStrays([]block{heading})
		} else {
			o := instructions(path, blocks[:end])
			if err := s.promiseAgain(o, entry{blocks: []block{heading}}); err != nil {
				return nil, err
			}
			s.askMarkersOf(o.ID, blocks[:end])
			s.take(path...)
			s.take(blocks[:end]...)
		}
		blocks = blocks[end:]
	}
	if len(s.Lines) > 0 {
		s.askUnclosed(f)
	}
	s.takeTitle(f)
	s.keepFields(frontMatter, front.without("name", "description").children()...)
	s.keepRest(f.outline())
	return s.promising("a SKILL.md")
}

func instructions(path, blocks []block) contract.Obligation {
	o := contract.Obligation{ID: "instructions", Statement: "The skill's opening instructions are followed.", Detail: render(blocks), Origin: contract.FromSource}
	if len(path) > 0 {
		names := lists.Map(path, func(heading block) string { return excerpt(plain(heading.text)) })
		name := strings.Join(names, ": ")
		o.ID, o.Statement = namedID(o.ID, name), "The skill's instructions under “"+name+"” are followed."
	}
	return o
}

func (f field) isManifest() bool {
	return f.has("package_id") || strings.EqualFold(f.get("entrypoint").Text, "SKILL.md")
}

var manifestMark = lazyregexp.Regexp(`(?im)(?:^|")(?:package[_-]id"?[ \t]*:|entrypoint"?[ \t]*:[ \t"']*SKILL\.md)`)

// ReadManifest reads what a skill's package manifest gives a candidate. It returns nil for any other file.
func ReadManifest(data []byte) (*Spec, error) {
	f, err := open(data)
	if err != nil {
		return nil, err
	}
	root, ok := parseFields(f.text)
	if !ok && manifestMark().MatchString(f.text) {
		_, err := document.Tree(f.text)
		return nil, err
	}
	if !ok || !root.isManifest() {
		return nil, nil
	}
	s := newSpec(Skill, root.get("package_id").words())
	s.Capabilities, s.Assumptions = set(root.get("requires").entries()), map[string]string{}
	assumed := root.get("execution_assumptions")
	if !assumed.IsMapping && assumed.words() != "" {
		return nil, problem.Line(assumed.Line, "execution_assumptions must give a value for each name, like model: large-2")
	}
	for _, a := range assumed.children() {
		s.Assumptions[a.Key] = a.words()
	}
	if effects := root.get("requested_effects").words(); effects != "" {
		s.Warnings = append(s.Warnings, "The package requests effects ("+excerpt(effects)+"). Only a contract's accepted effects allow them.")
	}
	labels := []string{"package_id", "name", "description", "version", "implementation", "definition", "entrypoint", "profile", "checks", "admission_policy", "requested_effects"}
	s.askDemands(root, labels...)
	s.askUnknown(root.unknown(append(labels, "requires", "execution_assumptions")...))
	return s, validate.First(root.distinct(), validate.Each("requires", s.Capabilities, validate.Line), validate.Pairs("execution_assumptions", s.Assumptions))
}
