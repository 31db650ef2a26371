package work

import (
	"fmt"

	"assent/internal/api"
	"assent/internal/model/contract"
)

// NeedsReply reports whether an open question waits for the agent, and not for its answer.
func NeedsReply(q api.Question) bool {
	// Only its asker can explain a question, or for a model those who build.
	toExplain := q.Unsure != nil && (q.CanWithdraw.Allowed || q.ByModel)
	return q.Status == contract.Open && (toExplain || q.WithBuilders || len(unreplied(q.Discussion)) > 0)
}

// StopsWaiting reports whether there is no use in waiting longer for a question's answer.
func StopsWaiting(q api.Question) bool { return q.Status != contract.Open || NeedsReply(q) }

// Heard returns what requesters wrote about a question, and have no reply to.
func Heard(q api.Question) (all []Said) {
	if q.Unsure != nil && q.Unsure.Comment != "" {
		all = append(all, Said{By: q.Unsure.By.Name, Text: q.Unsure.Comment})
	}
	return append(all, unreplied(q.Discussion)...)
}

// AfterQuestion says what to do about a question as it stands.
func (n Names) AfterQuestion(q api.Question) string {
	switch {
	case q.Status == contract.Open && q.Unsure != nil:
		return fmt.Sprintf("The requester is not sure. Explain with %s on this question, then use %s. Or use %s, and ask another way.", n.Comment, n.WaitForAnswer, n.Withdraw)
	case NeedsReply(q):
		return fmt.Sprintf("The requester waits for you. Reply with %s on this question.", n.Comment)
	case q.Status == contract.Open:
		return fmt.Sprintf("A requester answers it at its url. Use %s.", n.WaitForAnswer)
	case q.Answer != nil && q.Answer.Proposed > 0:
		return fmt.Sprintf("The answer reworded the contract, in version %d. Use %s, then %s.", q.Answer.Proposed, n.Pull, n.WaitForAcceptance)
	case q.Answer != nil:
		return fmt.Sprintf("If the contract does not yet say what was answered, use %s. Then use %s.", n.Propose, n.WaitForAcceptance)
	}
	return fmt.Sprintf("It is %s, and holds nothing up. Use %s to see what is left.", q.Status, n.Inbox)
}
