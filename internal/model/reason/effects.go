package reason

// The codes that deny an effect. So do `authority_lapsed`, `clause_unaccepted`, `scope_violation` and `rule_failed`.
// None can be waived or overridden.
const (
	// RunNotExecuting means that the run, or one that started it, has ended, awaits someone or is quarantined.
	// The agent asks again in a run that is executing.
	RunNotExecuting Code = "run_not_executing"

	// ReleaseNotActive means that the release that the run was started on is no longer active.
	// The agent starts a run on the active one.
	ReleaseNotActive Code = "release_not_active"

	// ContractRetired means that only the terms of a retired contract would allow the effect.
	// The agent starts a run under a contract that is in force.
	ContractRetired Code = "contract_retired"

	// EnvironmentGone means that the policy no longer has the run's environment.
	// An admin puts it back, or the agent starts a run in another.
	EnvironmentGone Code = "environment_gone"

	// TargetUnsound means that the target climbs above its start, or programs would disagree on its host.
	// The agent names the target plainly.
	TargetUnsound Code = "target_unsound"

	// EffectForbidden means that a `forbid` matches: in the run's version, in its contract's latest accepted one, or in any that
	// stands in its environment.
	// Only a requester can lift it, by accepting terms without it.
	EffectForbidden Code = "effect_forbidden"

	// EffectNotAllowed means that no `allow` of the run's own versions matches.
	// A requester accepts terms that allow it, and the agent starts a new run.
	EffectNotAllowed Code = "effect_not_allowed"

	// BeyondRunLimits means that the run, or one that started it, has an `allow` list that lacks the effect.
	// The agent asks in a run that has it.
	BeyondRunLimits Code = "beyond_run_limits"

	// EffectInDoubt means that nobody knows whether [the same action](effects.md#outcomes) took effect earlier, in any run.
	// An independent verifier or reviewer looks, and records the outcome.
	EffectInDoubt Code = "effect_in_doubt"

	// EffectUnderWay means that [the same action](effects.md#outcomes) was dispatched, in any run, and has no outcome yet.
	// Whoever dispatched it, or an independent verifier or reviewer, records the outcome.
	EffectUnderWay Code = "effect_under_way"

	// BudgetSpent means that the effect would go past the budget of one of the run's versions.
	// The agent ends the run with what is done, or a requester accepts a larger budget.
	BudgetSpent Code = "budget_spent"
)

// The codes that hold an effect for approval. So does `control_plane_changed`.
const (
	// EffectNeedsApproval means that an `allow` with an `approval` matches, even if another matches without.
	// A reviewer, or where the terms say so the agent's owner, [approves it](effects.md#approval).
	EffectNeedsApproval Code = "effect_needs_approval"

	// RuleHeld means that an [effect rule](policy.md#effect-rules) holds the effect.
	// A reviewer approves it.
	RuleHeld Code = "rule_held"

	// CommandUnparsable means that [the hook](agents.md#the-hook) could not tell a command's parts, or an unknown word could change
	// the answer.
	// The agent writes the command more plainly, or someone [approves it](effects.md#approval).
	CommandUnparsable Code = "command_unparsable"
)

// The codes that stop a run.
const (
	// StateNotRestored means that a [compensation](effects.md#outcomes) did not restore the earlier state, so its run is
	// quarantined.
	// An independent reviewer closes the follow-up.
	StateNotRestored Code = "state_not_restored"
)
