package pages_test

import (
	"encoding/csv"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/reason"
)

func TestTheReleaseLogHasARowForEachReleaseWithItsExceptions(t *testing.T) {
	p := ParallelProject(t)
	table := func(query string) (rows []map[string]string) {
		reply := Get[api.None](p.Reviewer, "/releases.csv?"+query)
		reply.Require(http.StatusOK)
		lines, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(reply.Body), "\uFEFF"))).ReadAll()
		NoError(t, err)
		for _, line := range lines[1:] {
			row := map[string]string{}
			for i, column := range lines[0] {
				row[column] = line[i]
			}
			rows = append(rows, row)
		}
		return rows
	}

	// The first reviewer turns out to be an author, so only the second one's approval counts.
	first := p.Tested(Promising("totals"))
	p.SetPolicy(PolicyWith("approvals: 2"))
	p.Reviewer.Approve(p.CI.Request(first, Production).OK()).OK()
	p.Agent.Submit(api.NewCandidate{Revision: first.Revision, Subject: "=Add totals", Authors: []string{p.Email("reviewer")}}).OK()
	second, third := p.Member("second", access.Reviewer), p.Member("third", access.Reviewer)
	second.Approve(p.CI.Request(first, Production).OK()).OK()
	p.CI.Deploy(third.Approve(p.CI.Request(first, Production).OK()).Admitted().Release, api.Succeeded).OK()

	p.SetPolicy(PolicyWith())
	waived := second.Waive(p.CI.Request(p.Submit(Orders), Production).OK(), reason.EvidenceMissing).Admitted()
	p.CI.Deploy(waived.Release, api.Failed).OK()
	p.CI.RollBack("").Admitted()
	p.Member("oncall", access.Deployer).Override(p.CI.Request(p.Submit(Orders), Production).OK()).OK()
	bypass := Post[api.RevisionDeployment](p.CI, "/deployments", api.NewRevisionDeployment{Environment: Production, Revision: FreshRevision(), Outcome: api.Succeeded}).OK()

	rows := table("environment=" + Production)
	WantList(t, "the exceptions", Pluck(rows, func(row map[string]string) string { return row["exceptions"] }), "without_gate", "override", "rollback", "waiver\nwithdrawn", "")
	plain := rows[4]
	WantList(t, "the first", []string{plain["revision"], plain["subject"]}, first.Revision, "'=Add totals")
	WantText(t, "its authors", plain["authors"], p.Email("reviewer"))
	WantText(t, "its approvals", plain["approvals"], p.Email("second")+") in Assent", p.Email("third"))
	WantTrue(t, "an author's approval is not among them", !strings.Contains(plain["approvals"], p.Email("reviewer")))
	WantText(t, "the rest", plain["requests"]+plain["evidence"]+plain["deployments"], Orders+"@1", "satisfies", "succeeded, by")
	WantText(t, "the waiver", rows[3]["waivers"]+rows[3]["deployments"], p.Email("second"), "I checked this by hand.", "failed, by")
	WantText(t, "the override", rows[1]["override"], p.Email("oncall"), "Nobody can place an order.")
	WantEqual(t, "what went round the gate", rows[0]["revision"], bypass.Revision)

	at := url.QueryEscape(bypass.At.Format(time.RFC3339Nano))
	for query, want := range map[string]int{"since=" + at: 1, "before=" + at: 4, "environment=staging": 0} {
		WantEqual(t, query, len(table(query)), want)
	}
	Get[api.None](p.Reviewer, "/releases.csv?environment=prod").Invalid("environment")
	part := Get[api.List[api.LoggedRelease]](p.Reviewer, "/release-log?limit=2").OK()
	WantEqual(t, "the rest of the list", len(ListOf[api.LoggedRelease](p.Reviewer, "/release-log?cursor="+*part.Next)), 3)
	WantText(t, "the page", p.Reviewer.SignIn().Open(p.Path("release-log")).Text(), "Without the gate", "Overridden", "Waived", "Rollback", "Withdrawn", "=Add totals")
}
