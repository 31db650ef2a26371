package reason

// The codes for which an effect is denied. None can be waived. AuthorityLapsed, ClauseUnaccepted,
// ScopeViolation and RuleFailed also deny one.
const (
	RunNotExecuting  Code = "run_not_executing"
	ReleaseNotActive Code = "release_not_active"
	ContractRetired  Code = "contract_retired"
	EnvironmentGone  Code = "environment_gone"
	TargetUnsound    Code = "target_unsound"
	EffectForbidden  Code = "effect_forbidden"
	EffectNotAllowed Code = "effect_not_allowed"
	BeyondRunLimits  Code = "beyond_run_limits"
	EffectInDoubt    Code = "effect_in_doubt"
	EffectUnderWay   Code = "effect_under_way"
	BudgetSpent      Code = "budget_spent"
)

// The codes for which an effect is held for approval. ControlPlaneChanged also holds one.
const (
	EffectNeedsApproval Code = "effect_needs_approval"
	RuleHeld            Code = "rule_held"
	CommandUnparsable   Code = "command_unparsable"
)
