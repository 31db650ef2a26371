package cli

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/cli/client"
	"assent/internal/evidence"
)

// reportFailedInputs posts a report on a revision that has none, if a check with depends_on has just failed there.
// Only a report says which files the check failed on, and so keeps an earlier pass on the same files from being reused.
// The evidence is stored by then, so an error is only a warning.
func (l *local) reportFailedInputs(ctx context.Context, console *Console, server *client.Client, candidate api.Candidate, posted []api.Evidence) {
	failed := failedChecks(posted)
	if len(failed) == 0 || candidate.SnapshotOf != "" || l.comparable() != nil {
		return
	}
	if err := l.reportOnce(ctx, console, server, candidate.ID, failed); err != nil {
		console.warn("No report of the change was posted, so this failure may not prevent the reuse of an earlier pass. %v", err)
	}
}

func (l *local) reportOnce(ctx context.Context, console *Console, server *client.Client, candidate string, failed []string) error {
	brief, err := briefFor(ctx, server, candidate, "")
	if err != nil || !brief.CanReport.Allowed || !slices.ContainsFunc(failed, func(check string) bool { return len(brief.DependsOn[check]) > 0 }) {
		return err
	}
	reports, err := server.Reports(ctx, candidate)
	if err != nil || len(reports.Value.Items) > 0 {
		return err
	}
	_, err = l.reporter(ctx, console, server).post(ctx, candidate, "")
	return err
}

// failedChecks names the checks that some evidence fails, as contract/check. Coverage that falls short by itself is among them.
func failedChecks(posted []api.Evidence) (names []string) {
	for _, upload := range posted {
		for _, result := range upload.Results {
			short := result.Figure.Of() > 0 && result.Verdict != evidence.Satisfies
			if !upload.Control && (result.Verdict == evidence.Violates || short) {
				names = append(names, result.Contract+"/"+result.Check)
			}
		}
	}
	return names
}
