package reviewer

import (
	"fmt"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	files "assent/internal/model/scope"
	"assent/internal/rules/gate"
	"assent/web/parts"
	"assent/web/ui"
)

// A topic is a line of the box that sums a release up.
type topic string

const (
	changesTopic     topic = "Changes"
	commitmentsTopic topic = "Commitments"
	checksTopic      topic = "Checks"
	attentionTopic   topic = "Attention"
	approvalsTopic   topic = "Approvals"
)

var commitmentCodes = []reason.Code{reason.NoContract, reason.QuestionOpen, reason.AnswerChanged, reason.ClauseUnaccepted, reason.ContractSuperseded}

// topicOf gives every reason a line. One that fits no other needs attention.
func topicOf(r reason.Reason) topic {
	switch {
	case r.Code == reason.ApprovalRequired, r.Code == reason.ReviewerRejected:
		return approvalsTopic
	case slices.Contains(commitmentCodes, r.Code):
		return commitmentsTopic
	case r.Check != "", len(r.Evidence) > 0, r.Code == reason.FailuresUnmatched, r.Code == reason.CasesVanished:
		return checksTopic
	default:
		return attentionTopic
	}
}

func (p topic) reasons(t api.Transition) []reason.Reason {
	return ui.Only(t.Reasons, func(r reason.Reason) bool { return topicOf(r) == p })
}

// line has the tone of the worst of some reasons, or else the one given.
func (p topic) line(reasons []reason.Reason, otherwise ui.Tone, gist ...string) ui.Term {
	tone := otherwise
	if open := parts.Blocking(reasons); len(open) > 0 {
		tone = parts.Codes.Of(open[0].Code).Tone
	} else if len(reasons) > 0 {
		tone = ui.Caution
	}
	return ui.Term{Words: string(p), Tone: tone, About: strings.Join(ui.Only(gist, func(s string) bool { return s != "" }), " · ")}
}

// counted is empty for none.
func counted(n int, noun, after string) string { return ui.Either(n > 0, ui.Count(n, noun)+after, "") }

// shownReports returns those that count in the release's environment or, if none does, all.
func shownReports(t api.Transition) []api.Report {
	counting := ui.Only(t.Reports, func(r api.Report) bool { return r.In(t.Environment).Counts })
	return ui.UpTo(ui.Either(len(counting) > 0, counting, t.Reports), ui.FewShown)
}

// otherFiles returns each changed file once, less those that a reason names. A reason does not say that a file was deleted, so those stay.
func otherFiles(t api.Transition) (others []api.ChangedFile, named int) {
	seen, inReason := map[string]bool{}, map[string]bool{}
	for _, r := range t.Reasons {
		for _, path := range r.Paths {
			inReason[path] = true
		}
	}
	for _, report := range shownReports(t) {
		for _, file := range ui.Mapped(report.Changed, report.File) {
			switch {
			case seen[file.Path]:
			case inReason[file.Path] && file.Kind != files.Deleted:
				named++
			default:
				others = append(others, file)
			}
			seen[file.Path] = true
		}
	}
	return others, named
}

// otherCommits returns the new commits that the list of changes does not show.
func otherCommits(t api.Transition) []record.Commit {
	listed := map[string]bool{}
	for _, c := range listedChanges(t) {
		listed[c.ID] = true
	}
	return ui.Only(t.SinceRelease.Commits, func(c record.Commit) bool { return !listed[c.ID] })
}

func changesLine(t api.Transition) (line ui.Term, open bool) {
	since, reports := t.SinceRelease, shownReports(t)
	size := counted(len(since.Commits)+since.CommitsLeftOut, "commit", "")
	if n := len(listedChanges(t)); n > 1 {
		size = ui.Count(n, "change")
	}
	paths := 0
	for _, r := range reports {
		paths = max(paths, pathCount(r))
	}
	from := "The first release there, so it also brings any earlier history"
	if since.Since != nil {
		from = "Since “" + ui.Clipped(ui.RevisionTitle(since.Subject, since.Revision), 60) + "”"
	}
	doubtful := slices.ContainsFunc(reports, func(r api.Report) bool {
		return t.Status == record.Held && (len(r.Unresolved) > 0 || !r.In(t.Environment).Counts)
	})
	lacking := slices.ContainsFunc(listedChanges(t), func(c shownChange) bool { return c.state != nil && c.state.Lacking() > 0 })
	return changesTopic.line(nil, ui.Either(doubtful, ui.Caution, ui.Quiet), size, counted(paths, "file", ""), from), doubtful || lacking
}

func commitmentsLine(t api.Transition) (line ui.Term, open bool) {
	reasons, n := commitmentsTopic.reasons(t), map[api.Change]int{}
	for _, c := range t.SinceRelease.Commitments {
		n[c.Change]++
	}
	var changes []string
	for _, kind := range []api.Change{api.Dropped, api.Weakened, api.Altered, api.Added} {
		if n[kind] > 0 {
			changes = append(changes, fmt.Sprintf("%d %s", n[kind], strings.ToLower(parts.ChangeKinds.Of(kind).Words)))
		}
	}
	gist, builtFor := strings.Join(changes, ", "), ""
	if gist == "" {
		gist = ui.Either(len(t.Claims)+len(t.Standing) == 0, "None", "The same as before")
	}
	if len(t.Claims) > 0 {
		builtFor = "For " + ui.Either(len(t.Claims) == 1, "“"+ui.Clipped(t.Claims[0].Title, 60)+"”", ui.Count(len(t.Claims), "request"))
	}
	weaker := n[api.Dropped]+n[api.Weakened] > 0
	return commitmentsTopic.line(reasons, ui.Either(weaker, ui.Caution, ui.Quiet), gist, builtFor), weaker || len(reasons) > 0
}

// touched returns the standing requests that are part of the risk.
func touched(t api.Transition) []api.Claim {
	return ui.Only(t.Standing, func(c api.Claim) bool {
		return !slices.ContainsFunc(t.Untouched, func(u api.Claim) bool { return u.Contract == c.Contract })
	})
}

// passedChecks has those of the requests that the release was built for first.
func passedChecks(t api.Transition) []gate.CheckState {
	return ui.FirstThose(ui.Only(t.Checks, func(c gate.CheckState) bool { return c.Status == gate.Satisfied }), func(c gate.CheckState) bool {
		return slices.ContainsFunc(t.Claims, func(claim api.Claim) bool { return claim.Contract == c.Contract })
	})
}

// unmetChecks returns those that are not met, and that no reason is about: optional ones, or ones that have lapsed since the verdict.
func unmetChecks(t api.Transition) []gate.CheckState {
	explained := map[[2]string]bool{}
	for _, r := range t.Reasons {
		explained[[2]string{r.Contract, r.Check}] = true
	}
	return ui.Only(t.Checks, func(c gate.CheckState) bool {
		return c.Status != gate.Satisfied && !explained[[2]string{c.Contract, c.Check}]
	})
}

func checksLine(t api.Transition) (line ui.Term, open bool) {
	reasons, passed, unmet := checksTopic.reasons(t), passedChecks(t), unmetChecks(t)
	gist, tone := fmt.Sprintf("%d of %d passed", len(passed), len(t.Checks)), ui.Good
	if len(t.Checks) == 0 {
		gist, tone = "None", ui.Quiet
	}
	required := ui.Only(unmet, func(c gate.CheckState) bool { return c.Strength != contract.Should })
	if len(unmet) > 0 {
		tone = ui.Caution
	}
	if slices.ContainsFunc(required, func(c gate.CheckState) bool { return parts.Codes.Of(c.Status).Tone == ui.Bad }) {
		tone = ui.Bad
	}
	beside := kindsOf(ui.Only(reasons, func(r reason.Reason) bool { return r.Check == "" }))
	reused := ui.Only(passed, func(c gate.CheckState) bool { return c.Reused != nil || c.AttestedOn != "" })
	wrong := len(reasons)+len(required) > 0 || slices.ContainsFunc(unmet, func(c gate.CheckState) bool { return c.Status != reason.EvidenceMissing })
	return checksTopic.line(reasons, tone, gist, beside, counted(len(unmet)-len(required), "optional check", " not met"),
		ui.Either(len(reused) > 0, fmt.Sprintf("%d carried over", len(reused)), ""), weakestGrade(passed)), wrong
}

// weakestGrade warns of passes that rest on their author's word.
func weakestGrade(passed []gate.CheckState) string {
	n := len(ui.Only(passed, func(c gate.CheckState) bool { return c.Grade == access.SelfReported }))
	return ui.Either(n > 0, fmt.Sprintf("%d on the author's word", n), "")
}

func kindsOf(reasons []reason.Reason) string {
	return strings.Join(validate.Set(ui.Mapped(reasons, func(r reason.Reason) string { return parts.Codes.Of(r.Code).Words })), " · ")
}

// shakyCases names the cases of passing checks that needed a retry, and those whose failure was set aside.
func shakyCases(t api.Transition) (retried, setAside []string) {
	for _, c := range t.Checks {
		retried = append(retried, c.Flaky...)
		if c.Status == gate.Satisfied {
			setAside = append(setAside, c.SetAside...)
		}
	}
	return validate.Set(retried), validate.Set(setAside)
}

// sinceAdmission returns what has put its release at risk, or had it withdrawn.
func sinceAdmission(t api.Transition) []reason.Reason {
	if t.ReleaseNow == nil {
		return nil
	}
	return slices.Concat(t.ReleaseNow.WithdrawnFor, t.ReleaseNow.Risks)
}

// attentionFirst keeps other open lines from pushing what deserves attention off the first screen.
func attentionFirst(t api.Transition) bool {
	_, anything := attentionLine(t)
	_, changes := changesLine(t)
	_, commitments := commitmentsLine(t)
	_, checks := checksLine(t)
	return anything && (changes || commitments || checks)
}

func attentionLine(t api.Transition) (line ui.Term, open bool) {
	reasons := attentionTopic.reasons(t)
	stray, _ := strays(t.Evidence, t.Reasons)
	retried, setAside := shakyCases(t)
	since := sinceAdmission(t)
	line = attentionTopic.line(slices.Concat(since, reasons), ui.Caution, counted(len(since), "thing", " went wrong since it was released"),
		counted(len(reasons), "thing", ui.Either(t.Status == record.Held, " to look at", " stood in its way")),
		counted(len(t.Problems), "known problem", ""), counted(len(stray), "other test", " failed"), counted(len(retried), "test", " retried"),
		counted(len(setAside), "failure", " set aside"), counted(len(rewritten(t.Evidence)), "file", " rewritten"))
	if line.About == "" {
		withdrawn := t.ReleaseNow != nil && t.ReleaseNow.Withdrawn != nil
		return attentionTopic.line(nil, ui.Quiet, ui.Either(withdrawn, "Nothing but its withdrawal", "Nothing stands out")), false
	}
	return line, true
}

// approvalReasons is empty once a transition has ended: no approval can be given then, and its reviews say who rejected it.
func approvalReasons(t api.Transition) []reason.Reason {
	return ui.Either(t.Status == record.Held && t.Effect == nil, approvalsTopic.reasons(t), nil)
}

// approvalsLine stays closed if all that it lacks is the reader's approval, and nobody has said anything.
func approvalsLine(t api.Transition) (line ui.Term, open bool) {
	reasons := approvalsTopic.reasons(t)
	var approvers []string
	for _, r := range t.Reviews {
		if r.Stands && r.Decision == record.Approve && !slices.Contains(approvers, r.By.Name) {
			approvers = append(approvers, r.By.Name)
		}
	}
	by := ui.Either(len(approvers) > 0, "Approved by "+fewNames(approvers, "and"), "")
	said := slices.ContainsFunc(t.Reviews, func(r api.Review) bool {
		return !r.Stands || r.Decision == record.Reject || r.Comment != ""
	})
	switch {
	case t.Status == record.Held:
		lacking := len(reasons) > 0 || t.Effect != nil || slices.ContainsFunc(t.Reasons, func(r reason.Reason) bool { return r.Code.TakesApproval() })
		remains := slices.ContainsFunc(reasons, func(r reason.Reason) bool { return !t.CanApprove.Allowed || slices.Contains(t.AfterApproval, r.ID) })
		tone := ui.Either(lacking, ui.Waiting, ui.Either(t.Approvals.Required > 0, ui.Good, ui.Quiet))
		return approvalsTopic.line(reasons, tone, parts.ApprovalsNeeded(t), by), said || remains
	case slices.ContainsFunc(reasons, func(r reason.Reason) bool { return r.Code == reason.ReviewerRejected }):
		stands := slices.ContainsFunc(t.Reviews, func(r api.Review) bool { return r.Stands && r.Decision == record.Reject })
		return approvalsTopic.line(nil, ui.Either(stands, ui.Bad, ui.Quiet), ui.Either(stands, "A reviewer rejected it", "No rejection stands any more"), by), true
	case len(reasons) > 0:
		return approvalsTopic.line(nil, ui.Either(t.Status == record.Admitted, ui.Caution, ui.Quiet), "It did not have all that it needed", by), said
	case by != "":
		return approvalsTopic.line(nil, ui.Good, by), said
	default:
		return approvalsTopic.line(nil, ui.Quiet, ui.Either(approvedAtForge(t.Sources), "Given at the forge", "None was given here")), said
	}
}
