package handlers

import (
	"assent/internal/api"
	"assent/internal/service/views"
	"assent/web/account"
	"assent/web/administrator"
	"assent/web/auditor"
	"assent/web/reviewer"
)

const (
	inboxPath   = "/inbox"
	projectPath = "/projects/{project}"
)

func viewRoutes(ops views.Ops) []Route {
	return []Route{
		get(inboxPath, "List what the caller can act on now", ops.Inbox, account.InboxPage),
		get(projectPath, "Read a project, with what is live, held and open in it", ops.Overview, reviewer.OverviewPage),
		get(projectPath+"/candidates/{id}", "Read a candidate, with the gate's answer in each environment", ops.Candidate, reviewer.CandidatePage),
		get(projectPath+"/candidates/{id}/lineage", "Trace a candidate from its requests to its releases", ops.Lineage, reviewer.LineagePage),
		download(projectPath+"/export", "Download all that the project has recorded, as a signed bundle in JSON Lines", ops.Export),
		get(projectPath+"/ledger", "List the project's records", ops.Entries, auditor.LedgerPage),
		download(projectPath+"/ledger.csv", "Download the project's records as a table", ops.EntriesCSV),
		get(projectPath+"/release-log", "List the releases of a period for an auditor, with deployments that went round the gate", ops.ReleaseLog, auditor.ReleaseLogPage),
		download(projectPath+"/releases.csv", "Download the release log as a table", ops.ReleaseLogCSV),
		get(projectPath+"/ledger/{id}", "Read any record by its id", ops.Entry, auditor.EntryPage),
		get(projectPath+"/ledger/{id}/proof", "Prove that a record is in the ledger's tree", ops.Inclusion, auditor.InclusionPage),
		get(projectPath+"/checkpoint", "Read a signed checkpoint of all that the project has recorded", ops.NewCheckpoint, auditor.CheckpointPage),
		get(projectPath+"/consistency", "Prove that the ledger was only appended to since a checkpoint", ops.Consistency, auditor.ConsistencyPage),
		get("/ledger/key", "Read the key that signs checkpoints, exports and receipts", ops.LedgerKey, auditor.LedgerKeyPage),
		get(projectPath+"/worth", "Read what the gate cost and what it stopped in a period", ops.Worth, reviewer.WorthPage),
		// Nothing is stored, so there is no page to redirect to.
		post(projectPath+"/policy/preview", "Find the recent decisions that a policy would have changed", ops.Preview,
			func(_ api.TryPolicy, out api.PolicyPreview) pageResult {
				return pageResult{page: administrator.PolicyPreviewPage(out)}
			}),
	}
}
