package handlers

import (
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/service/candidates"
	"assent/web/reviewer"
)

const candidatePath = projectPath + "/candidates/{id}"

func candidateRoutes(ops candidates.Ops) []Route {
	const evidence = projectPath + "/evidence/{id}"
	return []Route{
		get(projectPath+"/candidates", "List the candidates", ops.Candidates, reviewer.CandidatesPage),
		post(projectPath+"/candidates", "Submit a candidate", ops.Submit, func(_ api.NewCandidate, c api.Candidate) pageResult {
			return goTo(c.Page, "The revision is submitted. Next, post evidence about it.")
		}),
		post(candidatePath+"/strikes", "Strike a mistaken author or claim", ops.Strike, func(_ api.NewStrike, c api.Candidate) pageResult {
			return goTo(c.Page, "It is struck from this revision, and your reason is recorded.")
		}),

		get(candidatePath+"/evidence", "List the evidence about a candidate's revision", ops.EvidenceOf, reviewer.EvidenceListPage),
		post(candidatePath+"/evidence", "Post a file of evidence", ops.Upload, func(_ api.Upload, e api.Evidence) pageResult {
			return goTo(e.URL, strings.Join(append([]string{"The evidence is stored."}, e.Warnings...), " "))
		}),
		post(candidatePath+"/test-runs", "Post a zip of reports, which count together or not at all", ops.UploadRuns, afterRuns),
		post(candidatePath+"/attestations", "Attest a review check", ops.Attest, func(in api.NewAttestation, _ api.Evidence) pageResult {
			return goBack(api.ProjectPath(in.Project, "candidates", in.ID), "What you found is recorded, as evidence about this very revision.")
		}),
		get(evidence, "Read an upload, with its results", ops.Evidence, reviewer.EvidencePage),
		download(evidence+"/file", "Download the file that was posted", ops.File),
		shownFile(evidence+"/attachments/{attachment}", "Get a file that came with a report", ops.Attachment),
		get(evidence+"/classifications", "List an upload's classifications", ops.Classifications, reviewer.ClassificationsPage),
		post(evidence+"/classifications", "Classify a failure", ops.Classify, func(in api.NewClassification, c api.Classification) pageResult {
			page := api.ProjectPath(in.Project, "evidence", in.ID)
			if c.SetsAside {
				return goBack(page, "The failure is set aside, and stays visible. What failed counts only by a pass in another run.")
			}
			return goBack(page, "The cause is recorded. The failure still counts.")
		}),
	}
}

// afterRuns leads to the one report, or to the list of several, and gives the first few warnings once each.
func afterRuns(in api.UploadRuns, stored api.List[api.Evidence]) pageResult {
	const mostWarnings = 3
	page, notice := stored.Items[0].URL, []string{"The evidence is stored."}
	if len(stored.Items) > 1 {
		page = api.ProjectPath(in.Project, "candidates", in.ID, "evidence")
	}
	for _, report := range stored.Items {
		for _, warning := range report.Warnings {
			if len(notice) <= mostWarnings && !slices.Contains(notice, warning) {
				notice = append(notice, warning)
			}
		}
	}
	return goTo(page, strings.Join(notice, " "))
}
