package narrate

import (
	"fmt"
	"strings"

	"assent/internal/base/text"
	"assent/internal/evidence"
	"assent/internal/model/record"
)

var outcomes = map[record.Outcome]string{
	record.Retain: "the evidence still holds", record.Retest: "it must be tested again", record.NewTest: "it needs a new test",
	record.Repair: "it must be repaired", record.AskQuestion: "a requester must be asked",
}

func (t *teller) ofEvidence(rec record.Record) phrase {
	switch r := rec.(type) {
	case *record.Candidate:
		return at("candidates", r.ID).phrase("made %s a candidate for release%s", t.revision(r.Revision), among(", needing ", r.Capabilities))
	case *record.Submission:
		var requests []string
		for _, claim := range r.Claims {
			requests = append(requests, t.contract(claim.Contract).name)
		}
		return at("candidates", r.Candidate).phrase("submitted %s%s", t.revision(r.Revision), among(" for ", requests))
	case *record.Strike:
		revision := t.revision(r.Revision)
		if r.Claim != nil {
			return revision.phrase("struck %s off %s", t.version(r.Claim.Contract, r.Claim.Version), revision).saying(r.Reason)
		}
		return revision.phrase("struck %s off the authors of %s", t.author(r.Author), revision).saying(r.Reason)
	case *record.Report:
		return at("reports", r.ID).phrase("compared %s with %s: %s changed",
			t.revision(r.Revision), exact(record.ShortRevision(r.Baseline)), text.Count(r.Added+r.Modified+r.Deleted, "file"))
	case *record.Paths:
		var paths []string
		for _, change := range r.Changed {
			paths = append(paths, change.Path)
		}
		return at("reports", r.Report).phrase("listed the files that %s changes: %s", t.revision(r.Revision), either(len(paths) > 0, few(paths), "none"))
	case *record.Evidence:
		return at("evidence", r.ID).phrase("%s %s for %s%s",
			either(r.Imported != nil, "imported", "gave"), uploadName(r), t.revision(r.Revision), shows(r))
	case *record.Reading:
		return at("evidence", r.Evidence).phrase("had %s for %s matched to checks: %s",
			uploadName(find[record.Evidence](t, r.Evidence)), t.revision(r.Revision), tally(r.Results))
	case *record.Classification:
		return at("evidence", r.Evidence).phrase("gave “%s” as the cause of what failed in %s for %s%s", spaced(r.Class),
			uploadName(find[record.Evidence](t, r.Evidence)), t.revision(r.Revision), among(", in ", r.Cases)).saying(r.Reason)
	case *record.Mark:
		return at("flaky-tests").phrase("marked the test %s as flaky", quote(r.Case)).saying(r.Reason)
	case *record.Unmark:
		return at("flaky-tests").phrase("took the flaky mark off the test %s", quote(r.Case))
	case *record.Impact:
		return at("impacts", r.ID).phrase("said that %s may affect the commitment %s of %s", t.revision(r.Revision), r.Obligation, t.contract(r.Contract)).saying(r.Reason)
	case *record.Assessment:
		impact := find[record.Impact](t, r.Impact)
		return at("impacts", r.Impact).phrase("assessed how %s affects the commitment %s of %s, and found that %s",
			t.revision(r.Revision), impact.Obligation, t.contract(impact.Contract), outcomes[r.Outcome]).saying(r.Reason)
	default:
		return phrase{}
	}
}

// author names a token, which is an author under its id.
func (t *teller) author(name string) string {
	if strings.HasPrefix(name, "token_") && !strings.Contains(name, "@") {
		return "the token " + quote(find[record.Token](t, name).Name)
	}
	return short(name)
}

func uploadName(e *record.Evidence) string {
	if e.Name == "" {
		return either(e.Control, "a negative control", "evidence")
	}
	return either(e.Control, "the negative control ", "the evidence ") + quote(e.Name)
}

func shows(e *record.Evidence) string {
	switch {
	case e.Summary.Verdict == evidence.Violates:
		return ", with a failure"
	case e.CutShort:
		return ", from a run that was cut short"
	default:
		return ""
	}
}

func tally(results []record.Result) string {
	counts := map[evidence.Verdict]int{}
	for _, result := range results {
		if !result.Silent {
			counts[result.Verdict]++
		}
	}
	var parts []string
	for _, v := range []struct {
		verdict evidence.Verdict
		words   string
	}{{evidence.Violates, "failed"}, {evidence.Unresolved, "inconclusive"}, {evidence.Satisfies, "passed"}} {
		if counts[v.verdict] > 0 {
			parts = append(parts, fmt.Sprint(counts[v.verdict], " ", v.words))
		}
	}
	return either(len(parts) > 0, few(parts), "none matched")
}
