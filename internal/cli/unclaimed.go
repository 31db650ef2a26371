package cli

import (
	"context"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/cli/client"
	"assent/internal/model/access"
)

// warnUnclaimed warns an implementer whose candidate would ship without a contract that they proposed for it.
// The submission stands even if that cannot be told.
func (l *local) warnUnclaimed(ctx context.Context, console *Console, server *client.Client, candidate api.Candidate) (warned bool) {
	missing, err := l.unclaimed(ctx, server, candidate)
	if err != nil {
		console.warn("Could not check for accepted contracts that this does not claim: %v", err)
	}
	if missing != "" {
		console.warn("Proposed by you and accepted, but not claimed: %s. If this work is for one of them, pull the contract, commit its file and submit again. "+
			"Otherwise the work ships without being checked against it.", missing)
	}
	return missing != ""
}

// unclaimed names the first few accepted, unreleased versions that the caller proposed and a candidate does not claim.
func (l *local) unclaimed(ctx context.Context, server *client.Client, candidate api.Candidate) (string, error) {
	const mostNamed = 5
	project, err := l.project(ctx, server)
	if err != nil || !slices.Contains(project.Roles, access.Implementer) {
		return "", err
	}
	reply, err := server.Unclaimed(ctx, candidate.Revision, api.Paging{Limit: mostNamed})
	if err != nil {
		return "", err
	}
	missing := some(lists.Map(reply.Value.Items, func(c api.ContractSummary) string { return fmt.Sprintf("%s@%d", c.Key, c.Version) }))
	if reply.Value.Next != nil {
		missing += " and more"
	}
	return missing, nil
}
