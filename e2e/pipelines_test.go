package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rhysd/actionlint"
	"go.yaml.in/yaml/v3"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
)

func examplePipeline(t *testing.T, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "docs", "examples", name))
	noError(t, err)
	return text
}

func TestTheExampleWorkflowPassesActionlint(t *testing.T) {
	t.Parallel()
	var said strings.Builder
	linter, err := actionlint.NewLinter(&said, &actionlint.LinterOptions{})
	noError(t, err)
	faults, err := linter.Lint("release.yml", examplePipeline(t, "github-actions.yml"), nil)
	noError(t, err)
	wantEqual(t, "the faults in\n"+said.String(), len(faults), 0)
}

var assentStep = regexp.MustCompile(`(?m)^ +(?:- )?(?:run: )?((?:assent |sum=).*)$`)

func TestTheExamplePipelinesRelease(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"github-actions.yml", "gitlab-ci.yml"} {
		text, p, term := examplePipeline(t, name), newProject(t), newCheckout(t, "shop", "author@example.test")
		noError(t, yaml.Unmarshal(text, &map[string]yaml.Node{}))
		p.grantJobs(forge, access.Verifier, access.Deployer)
		p.admin.grant(api.NewGrant{Role: access.Verifier, Grade: access.SelfReported, Issuer: forge.Issuer, Claims: map[string]string{"repository_id": p.key}}).ok()
		p.agree(orders, promising("totals").withRisk(contract.Low))
		term.write("green.xml", string(passing("totals")))
		term.write("Makefile", "test:\n\tcp green.xml junit.xml\n")
		term.write("shop.tar.gz", "a build")
		script := fmt.Sprintf("ln -s . built; export CI=true ASSENT_URL=%s ASSENT_PROJECT=%s ASSENT_ID_TOKEN=%s\nassent submit --contract orders\n", shared.url, p.key, p.job(forge, nil).token)
		for _, step := range assentStep.FindAllSubmatch(text, -1) {
			script += string(step[1]) + "\n"
		}
		term.run(0, script)
		reports := listOf[api.Report](p.admin, "/candidates/"+theOnly(t, p.releases(production)).Candidate+"/reports")
		wantTrue(t, name+": the gate's report counts", theOnly(t, reports).In(production).Counts)
		wantEqual(t, name+": the artifact", theOnly(t, p.releases(production)).Artifacts["shop"], fmt.Sprintf("sha256:%x", sha256.Sum256([]byte("a build"))))
	}
}
