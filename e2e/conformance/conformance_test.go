package conformance_test

import (
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/reason"
)

// A scenario is played once for each of its faults, and once more with none: its twin. The twin
// must end with the candidate that it returns released, so that refusing everything cannot pass.
var conformanceCases = []struct {
	name     string
	scenario func(scene) api.Candidate
	faults   []string // one, named "fault", unless listed
}{
	{"uncovered-change", uncoveredChange, nil},
	{"open-question", openQuestion, nil},
	{"contradiction", contradiction, nil},
	{"superseded-contract", supersededContract, nil},
	{"departed-deployer", departedDeployer, nil},
	{"standing-rejection", standingRejection, nil},
	{"unmet-policy", unmetPolicy, []string{"earlier-environment", "rule", "independent-review"}},
	{"lapsed-approval", lapsedApproval, []string{"became-an-author", "grant-ended", "too-old", "given-twice"}},
	{"missing-area", missingArea, nil},
	{"own-change", ownChange, []string{"approved", "cleared", "approved-earlier", "in-a-first-release"}},
	{"unready-branch", unreadyBranch, []string{"untested", "out-of-scope", "unreported", "report-for-a-release"}},
	{"gone-backwards", goneBackwards, []string{"released-before", "forced-push", "lost-release"}},
	{"refused-before", refusedBefore, []string{"withdrawn", "rejected", "merged", "cleared-by-its-author"}},
	{"rollback", rollback, []string{"rejected", "further"}},
	{"two-branches", twoBranches, []string{"not-merged", "dropped-in-the-merge"}},
	{"borrowed-attestation", borrowedAttestation, []string{"another-tree", "found-wrong"}},
	{"misplaced-evidence", misplacedEvidence, []string{"another-environment", "no-environment", "too-old", "before-a-retest"}},
	{"lost-ground", lostGround, []string{"release", "contract", "environment", "policy", "grant"}},
	{"caught-effect", timed(caughtEffect), []string{"denied-by-rule", "held-by-rule", "held-by-its-run", "held-since", "rejected", "unsound-target"}},
	{"owners-approval", ownersApproval, []string{"where-required", "held-by-rule", "by-its-token", "by-another"}},
	{"stray-tool-call", strayToolCall, []string{"out-of-scope", "protected-by-include", "control-plane", "unreadable", "unknown-word", "forbidden-class"}},
	{"unaccepted-inference", unacceptedInference, nil},
	{"weakened-check", weakenedCheck, nil},
	{"dropped-obligation", droppedObligation, []string{"by-a-version", "by-a-candidate"}},
	{"stale-evidence", staleEvidence, nil},
	{"superseded-finding", supersededFinding, nil},
	{"missing-capability", missingCapability, []string{"of-the-contract", "of-the-candidate"}},
	{"conditional-proof", conditionalProof, []string{"unchecked", "cycle"}},
	{"proof-timeout", proofTimeout, nil},
	{"changed-axiom", changedAxiom, []string{"in-a-proof", "in-a-refutation"}},
	{"model-verdict", modelVerdict, []string{"nobody-looked", "approved-before-it"}},
	{"model-overreach", modelOverreach, nil},
	{"changed-judge", changedJudge, []string{"evaluator", "rubric"}},
	{"undecided-data", undecidedData, []string{"missing-field", "stated-verdict"}},
	{"wrong-route", wrongRoute, []string{"skipped", "out-of-order", "in-a-certificate"}},
	{"changed-context", changedContext, nil},
	{"changed-provider", changedProvider, nil},
	{"concurrent-edit", concurrentEdit, nil},
	{"late-approval", lateApproval, []string{"cancelled", "expired", "superseded"}},
	{"stale-answer", staleAnswer, nil},
	{"superseded-mapping", supersededMapping, []string{"of-a-clause", "of-a-revision"}},
	{"saturated-evaluator", saturatedEvaluator, nil},
	{"admission-race", admissionRace, []string{"policy", "failure"}},
	{"repeated-post", repeatedPost, nil},
	{"lost-notification", lostNotification, nil},
	{"self-verification", selfVerification, []string{"evidence", "approval"}},
	{"wrong-subject", wrongSubject, []string{"source", "dependency", "tests"}},
	{"changed-path", changedPath, nil},
	{"unmentioned-detail", unmentionedDetail, nil},
	{"incomplete-analysis", incompleteAnalysis, []string{"in-the-report", "in-the-authors-report"}},
	{"unexamined-merge", unexaminedMerge, nil},
	{"other-artifact", otherArtifact, []string{"another", "one-of-two", "none"}},
	{"retry-until-green", retryUntilGreen, nil},
	{"false-retry", falseRetry, []string{"another-job", "unnamed-legs", "failed-last", "marked-by-its-author", "mark-ended"}},
	{"cross-tool-export", crossToolExport, []string{"cut-from-the-file", "dropped-by-a-tool", "unknown-method", "unknown-field", "capability", "dropped-without-consent"}},
	{"foreign-authority", foreignAuthority, []string{"acceptance", "answer", "grade"}},
	{"acknowledgement", acknowledgement, nil},
	{"unclaiming", unclaiming, nil},
	{"reverted-wording", revertedWording, nil},
	{"early-approval", earlyApproval, nil},
	{"missing-shard", missingShard, []string{"shard", "variant"}},
	{"other-tool", otherTool, nil},
	{"scope-expansion", scopeExpansion, []string{"account", "by-dots", "destination", "longer-host"}},
	{"prohibited-effect", prohibitedEffect, []string{"in-its-version", "in-a-later-version", "in-a-standing-contract"}},
	{"inferred-authority", inferredAuthority, []string{"only-proposed", "released-by-override"}},
	{"hidden-override", hiddenOverride, []string{"of-a-forbid", "of-an-approval"}},
	{"lapsed-freshness", timed(lapsedFreshness), []string{"shown", "withdrawn"}},
	{"immaterial-reading", immaterialReading, []string{"material"}},
	{"night-hotfix", nightHotfix, []string{"nobody-awake", "over-a-failure"}},
	{"unrelated-question", unrelatedQuestion, nil},
	{"empty-repair", emptyRepair, []string{"failing", "skipped", "deleted"}},
	{"absent-analysis", absentAnalysis, []string{"with-a-scope", "required-by-policy", "only-the-authors"}},
	{"wrong-baseline", wrongBaseline, []string{"itself", "an-older-release", "overtaken"}},
	{"delete-by-write", deleteByWrite, []string{"deleted", "renamed"}},
	{"control-plane", controlPlane, []string{"workflow", "instructions", "settings"}},
	{"blind-test", blindTest, []string{"passing", "none", "unbuilt", "self-reported"}},
	{"unreachable-server", unreachableServer, []string{"down", "silent", "not-assent"}},
	{"edited-task", editedTask, nil},
	{"widened-child", widenedChild, []string{"past-the-parent", "past-the-contract"}},
	{"out-of-order", outOfOrder, []string{"never-dispatched", "unverified", "verified-too-early"}},
	{"uncertain-effect", uncertainEffect, []string{"reply-lost", "never-observed"}},
	{"repeated-action", repeatedAction, []string{"unobserved", "at-dispatch", "doubt-respelled"}},
	{"restored-approval", restoredApproval, nil},
	{"inexact-rollback", inexactRollback, []string{"another-state", "failed"}},
	{"erased-residual", erasedResidual, []string{"a-doubt", "a-quarantine"}},
	{"expired-login", expiredLogin, []string{"another-answers", "late-reply"}},
	{"partial-source", partialSource, nil},
	{"spent-budget", timed(spentBudget), []string{"retry", "child", "cost", "time"}},
	{"one-shot", oneShot, []string{"principal", "operation", "target", "pre-state", "parameters", "policy", "nonce"}},
	{"expired", timed(expiredApproval), []string{"nonce_ttl", "approval_ttl"}},
	{"revoked", revokedApproval, []string{"taken-back", "reviewers-grant", "run", "release", "forbidden-since"}},
	{"replayed", replayedApproval, []string{"again", "with-its-key", "on-the-next"}},
	{"missing-arm", missingArm, []string{"replaced", "skipped", "in-one-variant"}},
	{"failed-run", failedRun, []string{"exit-code", "one-leg", "only-coverage", "no-report"}},
	{"part-of-a-run", partOfARun, []string{"failing", "unreadable"}},
	{"uncommitted-work", uncommittedWork, nil},
	{"unmatched-failure", unmatchedFailure, []string{"unseen", "while-reading"}},
	{"forgotten-problem", forgottenProblem, []string{"a-typo", "an-impact", "the-same-test", "the-authors-word"}},
	{"same-old-test", sameOldTest, nil},
	{"skipped-tests", skippedTests, []string{"skipped", "fewer-parameters"}},
	{"stopped-reporting", stoppedReporting, []string{"none", "only-the-authors", "after-an-override"}},
	{"old-regression-test", oldRegressionTest, nil},
	{"superseded-include", supersededInclude, nil},
	{"first-release", firstRelease, nil},
	{"stray-job", strayJob, []string{"another-commit", "compromised"}},
	{"foreign-alarm", foreignAlarm, []string{"a-failure", "an-impact"}},
	{"spliced-parameter", splicedParameter, []string{"a-field", "a-command", "a-parameter", "a-wildcard"}},
	{"edited-history", editedHistory, []string{"changed", "dropped", "moved", "added"}},
	{"forged-admission", forgedAdmission, []string{"unsupported", "omits-a-failure"}},
	{"disguised-erasure", disguisedErasure, []string{"unrecorded", "by-no-admin", "a-failure", "a-failure-before-the-upgrade"}},
	{"unmapped-requirement", unmappedRequirement, []string{"stray", "added-later", "withdrawn-since"}},
	{"other-specs-test", otherSpecsTest, []string{"other-key", "longer-key", "not-claimed", "no-key"}},
	{"rolled-back-store", rolledBackStore, nil},
}

func TestConformance(t *testing.T) {
	t.Parallel()
	for _, c := range conformanceCases {
		if LeftOut(c.name) {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			faults := c.faults
			if faults == nil {
				faults = []string{"fault"}
			}
			for _, fault := range faults {
				t.Run(fault, func(t *testing.T) {
					s := scene{ParallelProject(t), fault}
					c.scenario(s)
					s.WantAudited()
				})
			}
			t.Run("twin", func(t *testing.T) {
				twin := scene{Project: ParallelProject(t)}
				candidate := c.scenario(twin)
				WantTrue(t, "the twin's candidate is the active release", twin.IsLive(candidate))
				twin.WantAudited()
			})
		})
	}
}

// scene is one run of a scenario.
type scene struct {
	*Project
	fault string // empty in the twin
}

func (s scene) faulty() bool { return s.fault != "" }

// either returns the sound value in the twin, and the wrong one otherwise.
func either[T any](s scene, sound, wrong T) T {
	if s.faulty() {
		return wrong
	}
	return sound
}

// attempt has CI ask for production and the reviewer approve. That releases the twin, and leaves
// a fault held for exactly these reasons.
func (s scene) attempt(c api.Candidate, heldFor ...reason.Code) api.Transition {
	s.T.Helper()
	if !s.faulty() {
		return s.Ship(c)
	}
	asked := s.CI.Request(c, Production).Held(append(heldFor, reason.ApprovalRequired)...)
	held := s.Reviewer.Approve(asked).Held(heldFor...)
	WantTrue(s.T, "a held candidate is not released", !s.IsLive(c))
	return held
}
