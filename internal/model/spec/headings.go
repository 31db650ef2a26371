package spec

import (
	"slices"
	"strings"
	"unicode"
)

// role is what a heading is to OpenSpec or Kiro.
type role int

const (
	other    role = iota
	named         // Requirement: Name
	numbered      // Requirement 1
	scenario
	criteria
	added
	modified
	removed
	renames
)

// heading is a block's part in the format. What is no heading has the role other.
type heading struct {
	role         role
	number, name string
}

func (h heading) isRequirement() bool { return h.role == named || h.role == numbered }
func (h heading) isPart() bool        { return h.role == scenario || h.role == criteria }
func (h heading) isDelta() bool       { return h.role >= added }

// The formats' keywords, as their users translate them. Other languages are known by their shape.
var (
	requirementWords = []string{"requirement", "req", "requisito", "requerimiento", "exigence", "anforderung", "vereiste",
		"wymaganie", "gereksinim", "требование", "вимога", "要件", "要求", "需求", "요구사항", "요구 사항", "yêu cầu"}
	scenarioWords = []string{"scenario", "scénario", "escenario", "cenário", "szenario", "сценарий", "シナリオ", "场景", "場景", "情境", "시나리오"}
	deltaWords    = [][]string{
		{"added", "新增", "追加", "추가"},
		{"modified", "修改", "変更", "수정"},
		{"removed", "移除", "删除", "刪除", "削除", "삭제"},
		{"renamed", "重命名", "名称変更"},
	}
)

// cutWord drops the first of the words that opens the text, in any letter case.
func cutWord(text string, words []string) (string, bool) {
	for _, word := range words {
		if len(text) < len(word) || !strings.EqualFold(text[:len(word)], word) {
			continue
		}
		if rest := text[len(word):]; rest == "" || !latin(rest[0]) || unicode.IsDigit(rune(rest[0])) {
			return strings.TrimSpace(rest), true
		}
	}
	return text, false
}

// undecorated drops an emoji or a section's number from the start of a heading.
func undecorated(text string) string {
	return strings.TrimLeftFunc(plain(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

func classify(text string) heading {
	text = undecorated(text)
	if rest, ok := cutWord(text, requirementWords); ok {
		return afterKeyword(rest)
	}
	if rest, ok := cutWord(text, scenarioWords); ok {
		return heading{role: scenario, name: strings.TrimLeft(rest, ":： ")}
	}
	if strings.EqualFold(strings.TrimRight(text, ":"), "acceptance criteria") {
		return heading{role: criteria}
	}
	for i, words := range deltaWords {
		if rest, ok := cutWord(text, words); ok {
			rest = strings.ToLower(rest)
			if rest == "" || slices.ContainsFunc(requirementWords, func(word string) bool { return strings.Contains(rest, word) }) {
				return heading{role: added + role(i)}
			}
		}
	}
	return heading{}
}

// afterKeyword reads what follows the word for a requirement: a number, a name, or both.
func afterKeyword(rest string) heading {
	rest = strings.TrimLeft(rest, "#- ")
	if name := strings.TrimLeft(rest, ":： "); name != rest && name != "" {
		return heading{role: named, name: name}
	}
	name := strings.TrimLeftFunc(rest, func(r rune) bool {
		return unicode.IsDigit(r) || r == '.' || r == '-' || (r < unicode.MaxASCII && unicode.IsLetter(r))
	})
	number := rest[:len(rest)-len(name)]
	if !strings.ContainsFunc(number, unicode.IsDigit) {
		return heading{}
	}
	return heading{role: numbered, number: number, name: strings.TrimLeft(name, ":：.-–— ")}
}

// headings classifies every block. If no keyword is known, and byShape is set, it goes by shape.
func headings(blocks []block, byShape bool) []heading {
	all := make([]heading, len(blocks))
	for i, b := range blocks {
		if b.level > 0 {
			all[i] = classify(b.text)
		}
	}
	if !byShape || slices.ContainsFunc(all, heading.isRequirement) {
		return all
	}
	level := 0
	for i, b := range blocks {
		if b.level > 1 && b.label == nil && all[i].role == other && (level == 0 || b.level == level) {
			all[i] = shapeOf(blocks[i:])
			if all[i].isRequirement() {
				level = b.level
			}
		}
	}
	return all
}

// shapeOf takes "Word 1" for Kiro's heading if a subheading with a list follows, and "Word: Name"
// for OpenSpec's if a subheading of the same shape does.
func shapeOf(blocks []block) heading {
	if planHeading().MatchString(undecorated(blocks[0].text)) {
		return heading{}
	}
	h, body := afterAnyWord(blocks[0].text), under(blocks)
	for i, b := range body {
		switch {
		case b.level == 0:
		case h.role == named && afterAnyWord(b.text).role == named,
			h.role == numbered && i+1 < len(body) && body[i+1].item:
			return h
		}
	}
	return heading{}
}

func afterAnyWord(text string) heading {
	return afterKeyword(strings.TrimLeftFunc(undecorated(text), func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsMark(r) || r == ' '
	}))
}
