package views

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"assent/internal/api"
	"assent/internal/base/text"
	"assent/internal/service"
)

// releaseLogPart is how many releases are read at a time, each with its revision's records.
const releaseLogPart = 200

var releaseLogColumns = []string{
	"time", "environment", "revision", "subject", "exceptions", "requests", "authors", "approvals", "evidence",
	"waivers", "override", "rollback", "withdrawn", "deployments", "artifacts", "url",
}

// ReleaseLogCSV gives the whole release log of a period as a table for a spreadsheet, newest first.
func (o Ops) ReleaseLogCSV(ctx context.Context, caller service.Caller, in api.ExportReleaseLog) (api.File, error) {
	ask := api.ListReleaseLog{ReleaseLogFilter: in.ReleaseLogFilter}
	ask.InProject, ask.Limit = in.InProject, releaseLogPart
	return csvFile(in.Project+"-releases.csv", releaseLogColumns, func(cursor string) (api.List[api.LoggedRelease], error) {
		ask.Cursor = cursor
		return o.ReleaseLog(ctx, caller, ask)
	}, releaseCells)
}

func releaseCells(r api.LoggedRelease) []string {
	evidence := service.Map(r.Evidence, func(e api.LoggedEvidence) string {
		return fmt.Sprintf("%s from %s: %s", cmp.Or(e.Name, e.ID), whoCell(e.By), e.Verdict)
	})
	evidence = append(evidence, service.Map(r.ReusedFrom, func(revision string) string { return "reused from " + revision })...)
	override := ""
	if r.Override != nil {
		override = waiverCell(*r.Override)
	}
	return []string{
		timeCell(r.At), r.Environment, r.Revision, r.Subject,
		listCell(r.Exceptions, func(e api.ReleaseException) string { return string(e) }),
		listCell(r.Requests, func(c api.Claim) string { return fmt.Sprintf("%s (%s)", c.Title, c.Claim) }),
		listCell(r.Authors, strings.TrimSpace),
		listCell(r.Approvals, func(a api.LoggedApproval) string { return whoCell(a.By) + " " + a.Where }),
		listCell(evidence, strings.TrimSpace),
		listCell(r.Waivers, waiverCell), override, noteCell(r.Rollback), noteCell(r.Withdrawn),
		listCell(r.Deployments, func(d api.Deployment) string {
			return fmt.Sprintf("%s, by %s", d.Outcome, noteCell(&api.Note{Act: d.Act, Comment: d.Comment}))
		}),
		listCell(slices.Sorted(maps.Keys(r.Artifacts)), func(name string) string { return name + "=" + r.Artifacts[name] }),
		r.URL,
	}
}

// listCell puts each item on one line, so that nobody's words can pass for another item.
func listCell[T any](items []T, words func(T) string) string {
	const mostLetters = 2000
	return strings.Join(service.Map(items, func(item T) string { return text.Short(words(item), mostLetters) }), "\n")
}

func timeCell(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func whoCell(who api.Who) string {
	if who.Email == "" || who.Email == who.Name {
		return who.Name
	}
	return who.Name + " (" + who.Email + ")"
}

func noteCell(n *api.Note) string {
	if n == nil {
		return ""
	}
	said := whoCell(n.By) + " at " + timeCell(n.At)
	if n.Comment != "" {
		said += ": “" + n.Comment + "”"
	}
	return said
}

func waiverCell(w api.LoggedWaiver) string {
	return noteCell(&w.Note) + " In spite of: " + strings.Join(w.Reasons, " ")
}
