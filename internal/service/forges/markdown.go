package forges

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/text"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

// marker starts Assent's comment, so that it can be found again.
const marker = "<!-- assent -->"

// Each part of a comment has so many bytes, which together stay under GitHub's 65,536.
const (
	reasonsBytes     = 6_000
	problemsBytes    = 4_000
	looksBytes       = 30_000
	commitmentsBytes = 20_000
	mostCharacters   = 600 // of one text
)

// comment returns the comment's Markdown, and the reasons that it shows in full to a reviewer. Without words it has only counts.
func (v verdict) comment(words bool) (body string, shown []record.Look) {
	parts := []string{marker + "\n### " + v.headline(words)}
	switch {
	case !v.checked && v.fromFork:
		parts = append(parts, "This pull request comes from a fork, whose jobs cannot sign in to Assent. **A maintainer must** read the change, push its commits "+
			"to a branch of this repository, and open a pull request from that branch. The status then turns on both.")
	case !v.checked:
		parts = append(parts, "It waits for a job to run `assent check`. If that job cannot sign in, a maintainer must run it.")
	case words:
		var looks string
		looks, shown = v.looks()
		parts = append(parts, v.reasons(), v.commitments(), v.problems(), looks)
	default:
		parts = append(parts, v.counts())
	}
	parts = append(parts, fmt.Sprintf("[Open in Assent](<%s>) · This is about commit `%s`, and is kept up to date.", v.URL, api.ShortRevision(v.Revision)))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"), shown
}

func (v verdict) headline(words bool) string {
	requesters := "a requester"
	if words && len(v.requesters) > 0 {
		requesters = inert(strings.Join(v.requesters, " or "))
	}
	switch {
	case !v.checked:
		return "⏳ Assent has not checked this commit"
	case v.Outcome == gate.BranchRejected:
		return "❌ It would be rejected: " + v.rejection()
	case v.Outcome == gate.BranchHeld:
		return "⏳ Waiting for " + v.waitsFor(requesters)
	default:
		return "✅ Ready to merge"
	}
}

func (v verdict) counts() string {
	kept := lists.Filter(v.Commitments, isKept)
	counts := fmt.Sprintf("Commitments accepted and passed: %d of %d. Things for a reviewer to look at: %d.", len(kept), len(v.Commitments), v.toLookAt())
	counts += " This repository is public, so the words are only in Assent."
	if slices.ContainsFunc(v.NeedsReview, func(r reason.Reason) bool { return r.Code.TakesApproval() }) {
		counts += " A review here does not cover what is not shown, so the release will need an approval there too."
	}
	return counts
}

func isKept(c gate.Commitment) bool { return c.Accepted && c.Status == gate.Satisfied }

// reasons leaves out what the table of commitments says as well, and gives each way out once.
func (v verdict) reasons() string {
	var items []string
	advised := map[string]bool{"": true}
	for _, r := range v.Reasons {
		inTable := r.Obligation != "" && (r.Code == reason.EvidenceMissing && !r.FileDeleted || r.Code == reason.ClauseUnaccepted && r.ClearedBy == v.Next[0]) &&
			slices.ContainsFunc(v.Commitments, func(c gate.Commitment) bool { return c.Contract == r.Contract && c.Obligation == r.Obligation })
		if inTable {
			continue
		}
		item := "- " + inert(r.Message)
		if !advised[r.Remedy] {
			item += fmt.Sprintf("\n  - For the %s: %s", r.ClearedBy, inert(r.Remedy))
		}
		advised[r.Remedy] = true
		items = append(items, item)
	}
	list, _ := fitting("", items, reasonsBytes)
	return list
}

// problems leaves out those that the reviewer is asked to look at.
func (v verdict) problems() string {
	var items []string
	for _, p := range v.Problems {
		if !slices.ContainsFunc(v.NeedsReview, func(r reason.Reason) bool { return r.Problem == p.ID }) {
			items = append(items, "- "+inert(p.About)+" "+inert(p.Here))
		}
	}
	section, _ := fitting("#### Known problems\n\n", items, problemsBytes)
	return section
}

// looks lists every file and test of each reason, since an approval here clears only what was shown.
func (v verdict) looks() (section string, shown []record.Look) {
	items := lists.Map(v.NeedsReview, func(r reason.Reason) string {
		item := "- " + inert(r.Message)
		names := slices.Concat(r.Paths, r.Cases)
		if slices.ContainsFunc(names, func(name string) bool { return !strings.Contains(item, inert(name)) }) {
			item += "\n  - " + strings.Join(lists.Map(names, inert), "\n  - ")
		}
		return item
	})
	for _, c := range v.weaker {
		items = append(items, "- "+weakening(c))
	}
	section, fit := fitting("#### For the reviewer to look at\n\n", items, looksBytes)
	for _, r := range v.NeedsReview[:min(fit, len(v.NeedsReview))] {
		if r.Code.TakesApproval() {
			shown = append(shown, record.Look{ID: r.ID, Code: r.Code, Paths: r.Paths})
		}
	}
	return section, shown
}

func weakening(c api.ChangedCommitment) string {
	if c.Change == api.Dropped {
		return "A commitment is dropped: “" + inert(c.Statement) + "”"
	}
	what := "A commitment is weakened: “" + inert(c.Statement) + "”"
	if c.Obligation == "" {
		what = "The terms of “" + inert(c.Title) + "” are weakened."
	}
	return what + " " + inert(strings.Join(lists.Map(c.Weakenings, func(w contract.Weakening) string { return w.Message }), " "))
}

// commitments lists first those that need something, and then those that the change brings.
func (v verdict) commitments() string {
	var open, brought, others []string
	for _, c := range v.Commitments {
		row := fmt.Sprintf("| %s | %s %s |", inert(c.Statement), commitmentSign(c), api.CommitmentState(c))
		switch {
		case !isKept(c):
			open = append(open, row)
		case slices.Contains(v.brings, c.Contract):
			brought = append(brought, row)
		default:
			others = append(others, row)
		}
	}
	const mostOpen = 10
	const header = "| Commitment | State |\n|:--|:--|\n"
	if len(others) <= mostOpen {
		table, _ := fitting(header, slices.Concat(open, brought, others), commitmentsBytes)
		return table
	}
	table, _ := fitting(header, slices.Concat(open, brought), commitmentsBytes/2)
	folded, _ := fitting(header, others, commitmentsBytes/2)
	return strings.TrimSpace(fmt.Sprintf("%s\n\n<details><summary>%s passed</summary>\n\n%s\n\n</details>", table, text.Count(len(others), "standing commitment"), folded))
}

func commitmentSign(c gate.Commitment) string {
	switch {
	case isKept(c):
		return "✅"
	case c.Status.Rejects():
		return "❌"
	default:
		return "⏳"
	}
}

// fitting puts as many lines under a start as fit in some bytes, counts the rest, and returns how many fit.
func fitting(start string, lines []string, bytes int) (joined string, fit int) {
	if len(lines) == 0 {
		return "", 0
	}
	for ; fit < len(lines) && len(lines[fit]) < bytes; fit++ {
		bytes -= len(lines[fit]) + 1
	}
	joined = start + strings.Join(lines[:fit], "\n")
	if fit < len(lines) {
		joined += fmt.Sprintf("\n\nAnd %d more, in Assent.", len(lines)-fit)
	}
	return joined, fit
}

// inert returns someone's words as Markdown that shows them and does nothing else. They stay on one line, which they
// never start, so they hold no quick action. Markup is escaped. A word joiner, which shows as nothing, follows each sign
// that could start a mention, a reference, an emoji or a link: forges look for those after they have read the escapes.
func inert(words string) string {
	const joiner = '\u2060'
	letters := []rune(text.Line(strings.Join(strings.Fields(words), " ")))
	if len(letters) > mostCharacters {
		letters = append(letters[:mostCharacters-1], '…')
	}
	var out strings.Builder
	if len(letters) > 0 && (unicode.IsDigit(letters[0]) || strings.ContainsRune("/-+=", letters[0])) {
		out.WriteRune(joiner) // or it could start a list within a list
	}
	for i, r := range letters {
		if strings.ContainsRune("\\`*_[]<>|~$&#", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		if i+1 == len(letters) || letters[i+1] == ' ' {
			continue
		}
		afterWWW := r == '.' && i >= 3 && strings.EqualFold(string(letters[i-3:i]), "www")
		if afterWWW || strings.ContainsRune("@#!~%$&^:", r) || r == '-' && unicode.IsDigit(letters[i+1]) {
			out.WriteRune(joiner)
		}
	}
	return out.String()
}
