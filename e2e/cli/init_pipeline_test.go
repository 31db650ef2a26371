package cli_test

import (
	"fmt"
	"net/url"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

func TestInitWritesAPipelineOnlyWhenAskedAndReplacesNothing(t *testing.T) {
	p := ParallelProject(t)
	term, init := NewCheckout(t, "shop", p.Email("ada")), p.Exported(p.Admin)+"assent init"
	WantText(t, "with no remote", term.Run(1, init+" --pipeline"), "--forge")
	WantText(t, "an unknown forge", term.Run(1, init+" --forge svn"), "gitea")
	term.Run(0, "git branch -M trunk; git remote add origin https://ada:hunter2@code.example.test/acme/shop.git; touch pytest.ini")
	WantText(t, "an unknown host", term.Run(0, init), "--forge")

	offered := term.Run(0, init+" --forge gitea")
	WantText(t, "the offer", offered, ".gitea/workflows/assent.yml", "--pipeline")
	term.Run(1, "test -e .gitea")
	link, err := url.Parse(regexp.MustCompile(`\S+/forge\?\S+`).FindString(offered))
	NoError(t, err)
	form := p.Admin.SignIn().Open(link.RequestURI()).Form("/forge").Fields
	WantList(t, "the form", []string{form.Get("kind"), form.Get("url"), form.Get("repository")}, "gitea", "https://code.example.test", "acme/shop")

	wrote := term.Run(0, init+" --forge gitea --pipeline")
	WantText(t, "what is left to do", wrote, "ASSENT_RELEASE_TOKEN")
	written := term.Run(0, "echo '# Mine.' >>.gitea/workflows/assent.yml; cat .gitea/workflows/assent.yml")
	WantText(t, "the pipeline", written, "pytest --junitxml=junit.xml", "branches: [trunk]", p.Server.URL, p.Key)
	if runtime.GOOS == "linux" && runtime.GOARCH == "amd64" {
		installsWithNoToken(t, term, written, p.Server.URL)
	}
	WantText(t, "a second run", term.Run(0, init+" --pipeline"), "left alone")
	WantEqual(t, "the pipeline after it", term.Run(0, "cat .gitea/workflows/assent.yml"), written)
	WantTrue(t, "the remote's password is nowhere", !strings.Contains(offered+wrote+written+term.Run(0, "cat .assent/config.yaml"), "hunter2"))
}

// installsWithNoToken runs a workflow's step that installs Assent, as it was written.
func installsWithNoToken(t *testing.T, term *Terminal, written, server string) {
	t.Helper()
	var workflow struct {
		Env  map[string]string
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	NoError(t, yaml.Unmarshal([]byte(written), &workflow))
	if !strings.HasPrefix(workflow.Env["DOWNLOAD"], server+"/") {
		t.Fatalf("the jobs would download %s", workflow.Env["DOWNLOAD"])
	}
	step := workflow.Jobs["test"].Steps[1]
	WantEqual(t, "the step", step.Name, "Install assent")
	job := fmt.Sprintf("set -e; DOWNLOAD=%s DOWNLOAD_SHA256=%s RUNNER_TEMP=%s GITHUB_PATH=path\n", workflow.Env["DOWNLOAD"], workflow.Env["DOWNLOAD_SHA256"], t.TempDir())
	term.Run(0, job+step.Run+`test -x assent; cmp assent "$(command -v assent)"`)
}

func TestAHoldFailsTheJobOnlyWhereNoStatusHoldsTheMerge(t *testing.T) {
	t.Parallel()
	for kind, run := range pipelineRunners {
		t.Run(string(kind), func(t *testing.T) {
			p := ParallelProject(t)
			p.SetProduction("approvals: 0")
			term := NewCheckout(t, "shop", "author@example.test")
			term.Write("Makefile", "test:\n\tcp tests.xml junit.xml\n")
			term.Write("tests.xml", string(Passing("totals")))
			term.Run(0, `git branch -M main; printf 'junit.xml\nrun.zip\nbuilt\n' >.git/info/exclude; ln -s . built; git add -A; git commit -qm base; git update-ref refs/remotes/origin/main HEAD`)
			said := term.Run(0, p.Exported(p.Admin)+"assent init --new-tokens --pipeline --forge "+string(kind))
			WantTrue(t, "init makes no token that the pipeline does not use", !strings.Contains(said, "token ci"))
			written := term.Run(0, `cat $(git ls-files --others -- '*.yml')`)
			head := strings.TrimSpace(term.Run(0, "git checkout -qb topic; git add -A; git commit -qm 'Add Assent'; git rev-parse HEAD"))
			job := pipelineRun{Terminal: term, event: "pull_request", written: []byte(written)}
			term.Env = append(p.Variables(p.Verifier(access.SelfReported)), "CI=true")

			WantTrue(t, "a hold is red with no forge", !run(job))
			p.Connect(p.StartGitLab())
			WantTrue(t, "a hold is green with one", run(job))
			WantEqual(t, "what was checked", TheOnly(t, ListOf[api.Candidate](p.Admin, "/candidates")).Revision, head)

			term.Env = append(p.Variables(p.Verifier(access.SelfReported)), "CI=true", "ASSENT_TOKEN=unknown")
			WantTrue(t, "no verdict is red", !run(job))
			term.Env, job.event = append(p.Variables(p.CI), "CI=true"), "push"
			p.Requester.Accept(Get[api.Contract](p.Requester, "/contracts/tests").OK()).OK()
			term.Run(0, "git commit -q --allow-empty -m Later; assent test -- make test; assent gate --environment production || test $? = 3")
			look := TheOnly(t, ListOf[api.TransitionSummary](p.Admin, "/transitions")) // at the pipeline, which the commit before added
			p.Reviewer.Approve(Get[api.Transition](p.Reviewer, "/transitions/"+look.ID).OK()).Admitted()
			term.Run(0, "git commit -q --allow-empty -m Next")
			WantTrue(t, "the release is green", run(job))
			WantEqual(t, "the release", len(ListOf[api.TransitionSummary](p.Admin, "/transitions?status="+string(record.Admitted))), 2)
		})
	}
}
