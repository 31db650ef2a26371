package cli_test

import (
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
)

func TestAFixSurvivesASquash(t *testing.T) {
	c := newMainBranch(t)
	id := c.p.Requester.ReportProblem("totals", "Page two\nis not ours.").OK().ID
	c.Run(0, "git checkout -qb topic; echo 2 >src/a.go; git add -A; git commit -qm Fix -m 'Assent-Fixes: "+id+", problem_none'")
	c.commit("echo 3 >src/a.go")
	WantText(t, "the branch", c.as(c.p.Agent, 0, "assent submit"), "Says that it fixes: "+id, "no such problem")
	branch := c.p.Passed(ListOf[api.Candidate](c.p.Admin, "/candidates")[0], "totals")
	WantText(t, "its check, with the old test", c.ci(0, "assent check"), "Known problem "+id, "shows no new passing test")
	c.p.Passed(branch, "totals", "totals of page two")
	WantText(t, "with a new one", c.ci(0, "assent check"), "has a fix for it")

	c.Run(0, "git checkout -q main; git merge -q --squash topic; git commit -q --no-edit")
	WantText(t, "the release", c.pipeline(0, "totals", "totals of page two"), "Page two is not ours.", "has a fix for it")
	WantEqual(t, "the problem", c.p.Admin.ReadProblem(id).Status, api.ProblemFixed)
	c.commit("echo 4 >src/a.go")
	WantText(t, "a wrong flag", c.as(c.p.Agent, 1, "assent submit --fixes problem_none"), "no problem")
}
