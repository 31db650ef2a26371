package parts

import (
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/web/ui"
)

// A Glossary holds the terms of one enum.
type Glossary[K ~string] map[K]term

// A term is a ui.Term, declared here so that a glossary's rows need not name their fields.
type term ui.Term

// Of returns a value's term. A value that has none is shown as it is.
func (g Glossary[K]) Of(value K) ui.Term {
	if t, known := g[value]; known {
		return ui.Term(t)
	}
	return ui.Term{Words: string(value), Tone: ui.Quiet}
}

// Choices offers the values, in the order given.
func (g Glossary[K]) Choices(values ...K) []ui.Choice {
	return ui.Mapped(values, func(v K) ui.Choice { return ui.Choice{Value: string(v), Label: g[v].Words, Hint: g[v].About} })
}

var Methods = Glossary[contract.Method]{
	contract.Test:       {"Automated tests", ui.Quiet, ""},
	contract.Analysis:   {"Automated analysis of the code", ui.Quiet, ""},
	contract.Coverage:   {"A measure of how much the tests cover", ui.Quiet, ""},
	contract.Mutation:   {"Planted faults that the tests must catch", ui.Quiet, ""},
	contract.Provenance: {"A record of how it was built", ui.Quiet, ""},
	contract.State:      {"A look at the running system", ui.Quiet, ""},
	contract.Data:       {"A condition on a tool's results", ui.Quiet, ""},
	contract.Proof:      {"A mathematical proof", ui.Quiet, ""},
	contract.Judgment:   {"An evaluator's judgment", ui.Quiet, ""},
	contract.Review:     {"A person's own check", ui.Quiet, ""},
}

// Codes names both a reason and the state of a check. Its sentence finishes "It is held by".
var Codes = Glossary[reason.Code]{
	gate.Satisfied:                  {"Passed", ui.Good, ""},
	reason.EvidenceViolated:         {"Failed", ui.Bad, "A failed check"},
	reason.ReviewerRejected:         {"Rejected by a reviewer", ui.Bad, "A reviewer's rejection"},
	reason.NoContract:               {"Nothing agreed", ui.Waiting, "Having no agreed request"},
	reason.QuestionOpen:             {"Open question", ui.Waiting, "An open question"},
	reason.AnswerChanged:            {"An answer has changed", ui.Caution, ""},
	reason.ClauseUnaccepted:         {"Not yet accepted", ui.Waiting, "A commitment that is not accepted"},
	reason.CapabilityUnsupported:    {"Not supported there", ui.Waiting, "A missing safeguard"},
	reason.AuthorityLapsed:          {"Authority has lapsed", ui.Waiting, "A lapsed permission"},
	reason.ApprovalRequired:         {"Needs approval", ui.Waiting, "The need for another reviewer's approval"},
	reason.ContractSuperseded:       {"Built to an older version", ui.Waiting, "An outdated version of a request"},
	reason.EvidenceConflict:         {"Both failed and passed", ui.Bad, "A check that both failed and passed"},
	reason.EvidenceGradeLow:         {"Needs a more independent check", ui.Waiting, "A check that is not independent enough"},
	reason.EvidenceUnresolved:       {"Inconclusive", ui.Waiting, "An inconclusive check"},
	reason.EvidenceStale:            {"Evidence out of date", ui.Waiting, "Evidence that is out of date"},
	reason.EvidenceMissing:          {"Not checked yet", ui.Waiting, "A check with no evidence"},
	reason.PriorEnvironment:         {"Must go elsewhere first", ui.Waiting, "An earlier environment"},
	reason.RuleFailed:               {"A rule is not met", ui.Waiting, "A rule of the policy"},
	reason.PremiseOpen:              {"Rests on something unproven", ui.Waiting, "A proof whose premise is not established"},
	reason.ControlMissing:           {"Not shown able to fail", ui.Waiting, "A test that was not tried on a broken build"},
	reason.ControlInsensitive:       {"Passes on a broken build", ui.Bad, "A test that passes on a broken build"},
	reason.IndependentReviewMissing: {"No independent review", ui.Waiting, "The lack of an independent review"},
	reason.ModelVerdictOnly:         {"Only a model says so", ui.Waiting, "A verdict that only a model gave"},
	reason.FailuresUnmatched:        {"Other tests failed", ui.Waiting, "Failing tests that no commitment covers"},
	reason.CasesVanished:            {"Tests or scans have gone", ui.Waiting, "Tests or scans that no longer run"},
	reason.ReportMissing:            {"Not known what changed", ui.Waiting, "The lack of a report of what changed"},
	reason.ControlPlaneChanged:      {"Changes the pipeline or its rules", ui.Waiting, "A change to the pipeline or its rules"},
	reason.OlderThanLive:            {"Goes backwards", ui.Caution, "Undoing what was released"},
	reason.RefusedBefore:            {"Refused before", ui.Caution, "An earlier withdrawal or rejection"},
	reason.ProblemOpen:              {"Reported broken", ui.Waiting, "A reported problem with a new commitment"},
	reason.ImpactUnresolved:         {"Possible impact not assessed", ui.Waiting, "A possible impact that is not assessed"},
	reason.ScopeViolation:           {"Outside the agreed scope", ui.Waiting, "A change outside the agreed scope"},

	reason.RunNotExecuting:     {"The run is not going on", ui.Bad, ""},
	reason.ReleaseNotActive:    {"The release is no longer current", ui.Bad, ""},
	reason.ContractRetired:     {"The request was retired", ui.Bad, ""},
	reason.EnvironmentGone:     {"The environment has gone", ui.Bad, ""},
	reason.TargetUnsound:       {"Unclear what it would act on", ui.Bad, ""},
	reason.EffectForbidden:     {"Forbidden", ui.Bad, ""},
	reason.EffectNotAllowed:    {"Not among what was agreed", ui.Bad, ""},
	reason.BeyondRunLimits:     {"Beyond this run's limits", ui.Bad, ""},
	reason.EffectInDoubt:       {"An earlier attempt is in doubt", ui.Bad, ""},
	reason.EffectUnderWay:      {"An earlier attempt is under way", ui.Bad, ""},
	reason.BudgetSpent:         {"Over budget", ui.Bad, ""},
	reason.EffectNeedsApproval: {"Allowed only with approval", ui.Waiting, ""},
	reason.RuleHeld:            {"A rule asks for approval", ui.Waiting, ""},
	reason.CommandUnparsable:   {"Unclear what the command does", ui.Waiting, ""},
	reason.StateNotRestored:    {"Not put back as it was", ui.Bad, ""},
}

var Verdicts = Glossary[evidence.Verdict]{
	evidence.Satisfies:  {"Passed", ui.Good, ""},
	evidence.Violates:   {"Failed", ui.Bad, ""},
	evidence.Unresolved: {"Inconclusive", ui.Waiting, ""},
}

var formats = Glossary[evidence.Format]{
	evidence.JUnit:              {"Test report", ui.Quiet, ""},
	evidence.GoTest:             {"Go test report", ui.Quiet, ""},
	evidence.TRX:                {"Test report in TRX", ui.Quiet, ""},
	evidence.NUnit:              {"NUnit test report", ui.Quiet, ""},
	evidence.XUnit:              {"xUnit.net test report", ui.Quiet, ""},
	evidence.TestNG:             {"TestNG test report", ui.Quiet, ""},
	evidence.TAP:                {"Test report in TAP", ui.Quiet, ""},
	evidence.CTRF:               {"Test report in CTRF", ui.Quiet, ""},
	evidence.SARIF:              {"Analyzer's findings", ui.Quiet, ""},
	evidence.Revmux:             {"Findings of a review by models", ui.Quiet, ""},
	evidence.Cobertura:          {"Coverage report", ui.Quiet, ""},
	evidence.JaCoCo:             {"JaCoCo coverage report", ui.Quiet, ""},
	evidence.LCOV:               {"Coverage report in LCOV", ui.Quiet, ""},
	evidence.GoCover:            {"Go coverage profile", ui.Quiet, ""},
	evidence.Mutation:           {"Mutation report", ui.Quiet, ""},
	evidence.PIT:                {"PIT mutation report", ui.Quiet, ""},
	evidence.InToto:             {"Attestation in in-toto", ui.Quiet, ""},
	evidence.OutcomeCertificate: {"Outcome certificate", ui.Quiet, ""},
	evidence.Assent:             {"Statement of results", ui.Quiet, ""},
	evidence.Data:               {"A tool's results in JSON", ui.Quiet, ""},
	evidence.NoReport:           {"A run that wrote no report", ui.Quiet, ""},
}

var classes = Glossary[record.Class]{
	record.TestDefect:           {"The test is wrong", ui.Caution, "Sets the failure aside."},
	record.EnvironmentDrift:     {"The test environment had changed", ui.Caution, "Sets the failure aside."},
	record.VerifierDefect:       {"The checking tool is at fault", ui.Caution, "Sets the failure aside."},
	record.DependencyFailure:    {"Something it depends on failed", ui.Caution, "Sets the failure aside."},
	record.ImplementationDefect: {"The code is wrong", ui.Bad, "The failure still counts."},
	record.ScopeViolation:       {"The change goes beyond what was agreed", ui.Bad, "The failure still counts."},
	record.EvidenceGap:          {"Evidence is lacking", ui.Bad, "The failure still counts."},
	record.AuthorityGap:         {"A permission is lacking", ui.Bad, "The failure still counts."},
	record.Unknown:              {"The cause is unknown", ui.Bad, "The failure still counts."},
}

var FailingLevels = Glossary[evidence.Level]{
	evidence.Note:    {"Any finding fails it, even a note.", ui.Quiet, ""},
	evidence.Warning: {"A warning or an error fails it.", ui.Quiet, ""},
	evidence.Error:   {"An error fails it.", ui.Quiet, ""},
}
