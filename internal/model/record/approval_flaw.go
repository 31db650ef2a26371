package record

// An ApprovalFlaw is why an approval that was given in Assent does not count.
type ApprovalFlaw string

// The flaws.
const (
	ApprovalByAuthor   ApprovalFlaw = "author"
	ApprovalByParty    ApprovalFlaw = "party"
	ApprovalOutdated   ApprovalFlaw = "outdated"
	ApprovalGrantEnded ApprovalFlaw = "grant_ended"
	ApprovalTooOld     ApprovalFlaw = "too_old"
	ApprovalUnseen     ApprovalFlaw = "unseen"
	ApprovalRepeated   ApprovalFlaw = "repeated"
)

var approvalFlaws = map[ApprovalFlaw]string{
	ApprovalByAuthor:   "its reviewer is one of the change's authors",
	ApprovalByParty:    "its reviewer asked for the action, or answers for whoever did",
	ApprovalOutdated:   "the commitments or the environment's policy have changed since",
	ApprovalGrantEnded: "its reviewer's grant has ended",
	ApprovalTooOld:     "it is too old",
	ApprovalUnseen:     "what needs approval has changed since",
	ApprovalRepeated:   "its reviewer approved again, and a person counts once",
}

// Because completes "It does not count, because".
func (f ApprovalFlaw) Because() string { return approvalFlaws[f] }

// KeepsUncounted reports whether the decision's rules listed the approvals that did not count.
func (d *Decision) KeepsUncounted() bool {
	const firstRules = 4
	return d.Rules >= firstRules
}
