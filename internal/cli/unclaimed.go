package cli

import (
	"context"
	"fmt"
	"slices"

	"assent/internal/api"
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
	if len(missing) > 0 {
		console.warn("Proposed by you and accepted, but not claimed: %s. If this work is for one of them, pull the contract, commit its file and submit again. "+
			"Otherwise the work ships without being checked against it.", some(missing))
	}
	return len(missing) > 0
}

// unclaimed lists the accepted, unreleased versions that the caller proposed and a candidate does not claim.
func (l *local) unclaimed(ctx context.Context, server *client.Client, candidate api.Candidate) (missing []string, _ error) {
	project, err := l.project(ctx, server)
	if err != nil || !slices.Contains(project.Roles, access.Implementer) {
		return nil, err
	}
	me, err := server.Me(ctx)
	if err != nil {
		return nil, err
	}
	for cursor := new(""); cursor != nil; {
		page, err := server.Contracts(ctx, api.Paging{Cursor: *cursor})
		if err != nil {
			return missing, err
		}
		for _, c := range page.Value.Items {
			claimed := slices.ContainsFunc(candidate.Claims, func(claim api.Claim) bool { return claim.Contract == c.Key && claim.Version >= c.Version })
			if claimed || !c.Accepted || c.Retired != nil || len(c.StandingIn) > 0 {
				continue
			}
			mine, err := proposedBy(ctx, server, c, me.Value.Who)
			if err != nil {
				return missing, err
			}
			if mine {
				missing = append(missing, fmt.Sprintf("%s@%d", c.Key, c.Version))
			}
		}
		cursor = page.Value.Next
	}
	return missing, nil
}

// proposedBy also looks at the earlier versions since the last release, because a requester's answer or edit makes a new one.
func proposedBy(ctx context.Context, server *client.Client, latest api.ContractSummary, who api.Who) (bool, error) {
	if latest.By == who || latest.Version == 1 {
		return latest.By == who, nil
	}
	reply, err := server.Contract(ctx, latest.Key)
	if err != nil {
		return false, err
	}
	var proposed, released int
	for _, v := range reply.Value.Versions {
		if v.By == who {
			proposed = max(proposed, v.Version)
		}
		if len(v.StandingIn) > 0 {
			released = max(released, v.Version)
		}
	}
	return proposed > released, nil
}
