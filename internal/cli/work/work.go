// Package work tells an agent what requesters want of it, and what it can do next. The MCP tools and
// the commands share it, so that both say the same. It decides nothing: every state is the server's.
package work

import (
	"slices"

	"assent/internal/api"
)

// Names says what each step is called where the agent works: a tool's name, or a command.
type Names struct {
	Inbox, Comment, Propose, Pull, WaitForAcceptance, Ask, WaitForAnswer, Withdraw, Submit, PostEvidence, ReadGate string
	// ProposesFile is set if Propose takes a file of the checkout, and so needs no base.
	ProposesFile bool
}

// Said is a person's own words.
type Said struct {
	By   string `json:"by"`
	Text string `json:"text"`
	// Clauses are the ids of those that were declined with these words.
	Clauses []string `json:"declined,omitempty"`
}

// declines gives each reason for a decline once, with all the clauses that it was given for.
func declines(version api.Contract) (all []Said) {
	for _, clause := range version.Clauses {
		if clause.Declined == nil || clause.Accepted {
			continue
		}
		by, text := clause.Declined.By.Name, clause.Declined.Comment
		i := slices.IndexFunc(all, func(said Said) bool { return said.By == by && said.Text == text })
		if i < 0 {
			i = len(all)
			all = append(all, Said{By: by, Text: text})
		}
		all[i].Clauses = append(all[i].Clauses, clause.ID)
	}
	return all
}

// unreplied returns the comments with which a discussion ends, as far back as they are for those who build.
func unreplied(discussion api.Discussion) (all []Said) {
	for _, comment := range slices.Backward(discussion.Comments) {
		if !comment.ToBuilders && !comment.Unsure {
			break
		}
		if comment.ToBuilders && comment.Erased == nil {
			all = append(all, Said{By: comment.By.Name, Text: comment.Text})
		}
	}
	slices.Reverse(all)
	return all
}
