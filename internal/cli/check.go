package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
)

type checkCommand struct {
	Base        string   `type:"once" placeholder:"REF" help:"What the branch will be merged into. Unless given, the pull request's base in CI, or else the remote's default branch."`
	Environment string   `type:"once" placeholder:"NAME" help:"Where it will be released. Unless given, the strictest environment of each service that it touches, and any with a contract of its own."`
	Revision    string   `group:"Checkout" type:"once" placeholder:"REV" help:"The branch's commit. Unless given, the checkout as it is."`
	Assume      []string `group:"Checkout" sep:"none" placeholder:"NAME=VALUE" help:"An execution assumption, such as a model or toolchain. May be repeated."`
	Package     string   `group:"Checkout" type:"once" placeholder:"PATH" help:"A skill's folder or manifest, which gives the candidate its capabilities and assumptions."`
	Remote
}

func (checkCommand) Help() string {
	return `Says what would hold this branch once it is merged, and can be fixed now: acceptance, questions, evidence of any grade, and scope against the merge base. What a reviewer will need to look at is listed, and does not hold it. It asks for no release.

Exit codes:

	0  ready
	1  a wrong call, or a base that git cannot compare with
	2  the gate would reject it
	3  held
	4  no verdict could be had

Example:

	assent check --base origin/main`
}

func (c *checkCommand) Run(ctx context.Context, console *Console) error {
	defer console.keepShort()()
	err := validate.First(validate.Optional("--environment", c.Environment, validate.Name), validate.Optional("--base", c.Base, validate.Line))
	if err != nil {
		return err
	}
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	commit, err := Source{Revision: c.Revision, Assume: c.Assume, Package: c.Package}.load(ctx, console)
	if err != nil {
		return err
	}
	here, done, err := commit.withWork(ctx, console)
	if err != nil {
		return err
	}
	defer done()
	base, err := here.mergeBase(ctx, c.Base)
	if err != nil {
		return err
	}
	candidate, err := here.reportBranch(ctx, console, server, base)
	if err != nil {
		return err
	}
	reply, err := server.CheckBranch(ctx, candidate.ID, string(base.fork), c.Environment)
	if err != nil {
		return err
	}
	v := reply.Value
	headline := fmt.Sprintf(branchHeadlines[v.Outcome], here.short(), base.name, v.Environment)
	printBranch(console, c.JSON, headline, base, v)
	console.tellPipeline(jobSummary{
		outcome: string(v.Outcome), headline: headline, page: v.URL, reasons: v.Reasons, needsReview: v.NeedsReview, commitments: v.Commitments,
		statusPosted: v.StatusPosted,
	})
	if c.JSON {
		if err := console.reply(reply.Raw); err != nil {
			return err
		}
	}
	switch v.Outcome {
	case gate.BranchReady:
		return nil
	case gate.BranchRejected:
		return exitError(exitRefused)
	default:
		return exitError(exitHeld)
	}
}

// reportBranch submits the revision, and reports it as a branch. It submits just what "assent test" would, with no
// base and no environment: authors and claims stay with a commit, and this one may yet be released.
func (l *local) reportBranch(ctx context.Context, console *Console, server *client.Client, base branchBase) (api.Candidate, error) {
	prepared, err := l.prepare(ctx, console, server, "", nil)
	if err != nil {
		return api.Candidate{}, err
	}
	candidate, err := prepared.candidate(ctx, server)
	if err != nil {
		return api.Candidate{}, err
	}
	return candidate, prepared.postBranchReport(ctx, console, server, candidate.ID, base)
}

// postBranchReport reports what a candidate changes against its merge base.
func (s *submission) postBranchReport(ctx context.Context, console *Console, server *client.Client, candidate string, base branchBase) error {
	brief, err := briefFor(ctx, server, candidate, "")
	if err != nil {
		return err
	}
	if !brief.CanReport.Allowed {
		return problem.New(problem.Forbidden, "This token may not report what a branch changes. Run the command as an implementer or a verifier.")
	}
	r := s.reporter(ctx, console, server)
	r.from = baseline{commit: base.fork}
	report := api.NewReport{ByID: api.ByID{ID: candidate}, Baseline: string(base.fork), Branch: &record.Branch{}, Ancestry: &record.Ancestry{}}
	report.Changed, err = r.changedPaths(ctx)
	if err != nil {
		return err
	}
	report.Inputs, report.Unresolved, err = r.inputs(brief.DependsOn)
	if err != nil {
		return err
	}
	report.Ancestry.Refused, err = r.refused(ctx, base.fork, brief, nil)
	if err != nil {
		return err
	}
	report.Branch.Inherited = base.inherited(s, report.Changed)
	_, err = server.PostReport(ctx, report)
	return err
}

var branchHeadlines = map[gate.BranchOutcome]string{
	gate.BranchReady:    "Ready: %s can be merged into %s, for %s.",
	gate.BranchHeld:     "Held: %s is not ready to merge into %s, for %s.",
	gate.BranchRejected: "Rejected: once %s is merged into %s, it will not be released to %s.",
}

func printBranch(console *Console, asJSON bool, headline string, base branchBase, v api.BranchVerdict) {
	say := console.results(asJSON)
	say("%s", headline)
	after := problemLines(v.Problems, v.NeedsReview)
	if len(v.NeedsReview) > 0 {
		after = append(after, "A reviewer will need to look at this, which does not hold the branch:")
		after = append(after, reasonLines(v.NeedsReview, false, min(6, console.room()/3))...)
	}
	if base.movedOn && slices.ContainsFunc(v.Reasons, mayComeFromBase) {
		after = append(after, fmt.Sprintf("The branch is behind %s. If these commitments or their tests came from there, merge or rebase first.", base.name))
	}
	if len(v.Next) > 0 {
		after = append(after, "Next to act: "+roles(v.Next)+".")
	}
	after = append(after, "Open "+v.URL)
	for _, text := range slices.Concat(reasonLines(v.Reasons, true, console.room()-len(after)), after) {
		say("%s", text)
	}
}

func mayComeFromBase(r reason.Reason) bool {
	return r.Code == reason.EvidenceMissing || r.Code == reason.EvidenceUnresolved || r.Code == reason.ContractSuperseded
}

func roles[T ~string](some []T) string {
	named := make([]string, len(some))
	for i, role := range some {
		named[i] = "the " + string(role)
	}
	return strings.Join(named, " and ")
}
