package forges

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"assent/internal/api"
	"assent/internal/infra/forge"
	"assent/internal/model/access"
	"assent/internal/model/reason"
	"assent/internal/rules/gate"
)

func held(reasons ...reason.Reason) verdict {
	v := verdict{checked: true}
	v.Outcome, v.Reasons, v.Next, v.Revision, v.URL = gate.BranchHeld, reasons, []access.Role{access.Requester}, strings.Repeat("ab", 20), "https://assent.example/x"
	return v
}

func TestUsersTextShowsAsTypedAndDoesNothing(t *testing.T) {
	t.Parallel()
	acts := regexp.MustCompile(`(?i)[@#!~%$&^]\w|gh-\d|://|www\.\w|:\w+:|^/`)
	for _, typed := range []string{
		"The export rule holds.", "@ann and @acme/team", "fixes #1, closes acme/shop#2, GH-3 and !4", "/merge", "/close\n/approve", "~bug %next &5 $6",
		"see https://example.com/a/b/issues/1 or www.example.com or ann@example.com", "[x](https://example.com) ![y](z) <img src=x> <!-- c",
		"2*3*4 and __init__ | `code` \\ &amp; &#64;ann", "# Heading", "1. item", "- item", "> quote", "---", ":+1: :smile: $x$ ~~gone~~",
	} {
		var page bytes.Buffer
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte("- "+inert(typed)), &page); err != nil {
			t.Fatal(err)
		}
		inner := strings.TrimSuffix(strings.TrimPrefix(page.String(), "<ul>\n<li>"), "</li>\n</ul>\n")
		shown := html.UnescapeString(inner)
		if got := strings.ReplaceAll(shown, "\u2060", ""); got != strings.Join(strings.Fields(typed), " ") || strings.Contains(inner, "<") {
			t.Errorf("%q shows as %q", typed, page.String())
		}
		if found := acts.FindString(shown); found != "" {
			t.Errorf("%q still has %q", typed, found)
		}
	}
}

func TestAPublicCommentHasCountsAndShowsAReviewerNothing(t *testing.T) {
	t.Parallel()
	v := held(reason.Reason{Code: reason.QuestionOpen, ClearedBy: access.Requester, Message: "Is the secret price final?"})
	v.requesters = []string{"Secret Sam"}
	v.Commitments = []gate.Commitment{{Statement: "The secret holds.", Accepted: true, Status: gate.Satisfied}, {Statement: "Another secret."}}
	v.NeedsReview = []reason.Reason{{ID: "1", Code: reason.ControlPlaneChanged, Message: "It alters secret.yml.", Paths: []string{"secret.yml"}}}
	v.weaker = []api.ChangedCommitment{{Change: api.Dropped, Statement: "An old secret."}}

	body, shown := v.comment(false)
	if strings.Contains(strings.ToLower(body+v.status().Description), "secret") || len(shown) > 0 || !strings.Contains(body, "1 of 2") || !strings.Contains(body, v.URL) {
		t.Errorf("it shows %v, in:\n%s", shown, body)
	}
	if !strings.Contains(body, "will need an approval there too") {
		t.Errorf("it does not say that the look is left for Assent:\n%s", body)
	}
	body, shown = v.comment(true)
	if strings.Count(strings.ToLower(body), "secret") != 6 || len(shown) != 1 || !strings.Contains(body, "Waiting for Secret Sam to answer") {
		t.Errorf("with words it shows %v, in:\n%s", shown, body)
	}
}

func TestEvidenceThatAnAnswerOutdatedAsksForARerun(t *testing.T) {
	t.Parallel()
	for code, want := range map[reason.Code]string{reason.EvidenceStale: "a rerun of its job", reason.EvidenceMissing: "checks to run"} {
		v := held(reason.Reason{Code: reason.ClauseUnaccepted, ClearedBy: access.Requester}, reason.Reason{Code: code, ClearedBy: access.Verifier})
		v.Next = append(v.Next, access.Verifier)
		if got := v.status().Description; got != "Waiting for a requester to accept its commitments, and for "+want+"." {
			t.Errorf("%s: %s", code, got)
		}
	}
}

func TestAHoldSaysHowAndWhereItIsCleared(t *testing.T) {
	t.Parallel()
	conflict := reason.Reason{Code: reason.EvidenceConflict, ClearedBy: access.Reviewer, Message: "It failed and passed.", Remedy: "Classify the failure."}
	v := held(conflict, conflict)
	v.Next = []access.Role{access.Reviewer}
	body, _ := v.comment(true)
	if strings.Count(body, "For the reviewer: Classify the failure.") != 1 || v.status().Description != "Waiting for a reviewer to act in Assent." {
		t.Errorf("the status is %q, and the comment:\n%s", v.status().Description, body)
	}
}

func TestALongCommentFitsAndCountsAsShownOnlyWhatIsInIt(t *testing.T) {
	t.Parallel()
	v, long := held(), strings.Repeat("@#é", 400)
	v.requesters = []string{long, long, long}
	for i := range 1000 {
		v.Reasons = append(v.Reasons, reason.Reason{Code: reason.QuestionOpen, Message: long})
		v.Commitments = append(v.Commitments, gate.Commitment{Statement: long, Accepted: i%2 == 0, Status: gate.Satisfied})
		name := fmt.Sprintf("case%dx%s", i, strings.Repeat("y", 300))
		v.NeedsReview = append(v.NeedsReview, reason.Reason{ID: name, Code: reason.CasesVanished, Message: "Tests have gone.", Cases: []string{name}})
	}
	body, shown := v.comment(true)
	if len(body) > 65_536 || len(shown) == 0 || len(shown) != strings.Count(body, "Tests have gone.") || !strings.Contains(body, shown[len(shown)-1].ID) {
		t.Errorf("%d bytes show %d reasons", len(body), len(shown))
	}
}

func TestEveryStatusFitsAndOnlyAReadyBranchPasses(t *testing.T) {
	t.Parallel()
	everyone, rejected, ready := held(), held(reason.Reason{Code: reason.EvidenceViolated}), held()
	everyone.Reasons = []reason.Reason{{Code: reason.EvidenceStale, ClearedBy: access.Verifier}}
	everyone.Next, rejected.Outcome, ready.Outcome = access.Roles(), gate.BranchRejected, gate.BranchReady
	for _, row := range []struct {
		verdict
		state   forge.State
		routine bool
	}{
		{verdict{}, forge.Pending, true}, {verdict{fromFork: true}, forge.Pending, false},
		{everyone, forge.Pending, false}, {rejected, forge.Failure, false}, {ready, forge.Success, true},
	} {
		if status := row.status(); status.State != row.state || len(status.Description) > 140 || row.verdict.routine() != row.routine {
			t.Errorf("want %s and routine %t, got %+v", row.state, row.routine, status)
		}
	}
}
