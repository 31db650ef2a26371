package spec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
)

const untitled = "Untitled specification"

const genericWords = `(?:(?:bugfix|feature|product|software) )?(?:requirements?|spec|specification)(?: (?:document|specification))?|untitled specification|要件定義書|要件文書|需求文档`

var (
	// genericTitle says only what kind of document a file is, and genericPart does so beside a name.
	genericTitle = lazyregexp.Regexp(`(?i)^(?:` + genericWords + `)?$`)
	genericPart  = lazyregexp.Regexp(`(?i)^(?:bugfix )?requirements document ?[:–—-] ?| ?[:–—-] (?:bugfix )?requirements document$`)
)

// nameFeature replaces a title that names no feature by the opening words of the intent, until NameAfter knows better.
func (s *Spec) nameFeature() {
	const longest = 10
	s.Document.Title = genericPart().ReplaceAllString(s.Document.Title, "")
	s.unnamed = genericTitle().MatchString(s.Document.Title)
	if !s.unnamed {
		return
	}
	first, _, _ := strings.Cut(plain(s.Document.Intent), ". ")
	words := strings.Fields(strings.TrimSuffix(first, "."))
	if len(words) > longest {
		words = append(words[:longest-1], words[longest-1]+"…")
	}
	s.Document.Title = cmp.Or(excerpt(strings.Join(words, " ")), s.Document.Title, untitled)
}

// NameAfter gives a spec whose title names no feature, such as "Requirements Document", that of its key or folder.
func (s *Spec) NameAfter(feature string) {
	words := oneLine(strings.NewReplacer("-", " ", "_", " ").Replace(feature))
	if s.unnamed && !genericTitle().MatchString(words) {
		s.Document.Title = capital(words)
	}
}

// titleOver returns the title of a contract that had one before. A spec that names no feature leaves it.
func (s *Spec) titleOver(before string) string {
	if s.unnamed && !genericTitle().MatchString(before) {
		return before
	}
	return s.Document.Title
}

// NamedByFolder reports whether every feature's file has this name.
func NamedByFolder(base string) bool {
	return slices.Contains([]string{"spec.md", "requirements.md", "bugfix.md", "index.md", "index.prose.md", "skill.md"}, strings.ToLower(base))
}

// FeatureOf returns the name that a file's path, with slashes, gives its feature, or nothing.
func FeatureOf(file string) string {
	folder, base := path.Split(file)
	if NamedByFolder(base) {
		return strings.Trim(path.Base(folder), "./")
	}
	return strings.TrimSuffix(base, path.Ext(base))
}
