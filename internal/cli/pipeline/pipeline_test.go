package pipeline_test

import (
	"flag"
	"io"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rhysd/actionlint"
	"go.yaml.in/yaml/v3"

	"assent/internal/cli/pipeline"
	"assent/internal/model/record"
)

var update = flag.Bool("update", false, "write the pipelines of docs/examples")

// checkout takes files as NAME or NAME=CONTENT.
func checkout(files ...string) fstest.MapFS {
	all := fstest.MapFS{}
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		all[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return all
}

// wellFormed returns a pipeline's text, which must be YAML and, for a workflow, pass actionlint.
func wellFormed(t *testing.T, p pipeline.Pipeline) string {
	t.Helper()
	text, err := p.Text()
	if err != nil {
		t.Fatal(err)
	}
	var settings struct{ Env, Variables map[string]yaml.Node }
	if err := yaml.Unmarshal([]byte(text), &settings); err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	project := settings.Env["ASSENT_PROJECT"]
	if p.Forge == record.GitLab {
		project = settings.Variables["ASSENT_PROJECT"]
	} else {
		lint(t, p.Forge, text)
	}
	if project.Tag != "!!str" || project.Value != p.Project {
		t.Errorf("the project reads as %s %s", project.Tag, project.Value)
	}
	return text
}

func lint(t *testing.T, forge record.ForgeKind, text string) {
	t.Helper()
	var options actionlint.LinterOptions
	if forge == record.Gitea {
		options.IgnorePatterns = []string{`-artifact@v3" action is too old`}
	}
	linter, err := actionlint.NewLinter(io.Discard, &options)
	if err != nil {
		t.Fatal(err)
	}
	if faults, err := linter.Lint("assent.yml", []byte(text), nil); err != nil || len(faults) > 0 {
		t.Errorf("%v %v:\n%s", err, faults, text)
	}
}

func TestTheManualsExamplesComeFromTheTemplates(t *testing.T) {
	for forge, name := range map[record.ForgeKind]string{record.GitHub: "github-actions.yml", record.GitLab: "gitlab-ci.yml", record.Gitea: "gitea-actions.yml"} {
		text := wellFormed(t, pipeline.Pipeline{
			Forge: forge, URL: "https://assent.example.com", Project: "shop", Branch: "main", Environment: "production",
			Tool: pipeline.FindTool(checkout()), Example: true,
		})
		path := "../../../docs/examples/" + name
		if *update {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if kept, err := os.ReadFile(path); err != nil || string(kept) != text {
			t.Errorf("%s differs from its template (%v). Run: go test ./internal/cli/pipeline -update", name, err)
		}
	}
}

func TestEachToolGetsTheFlagsThatWriteAReport(t *testing.T) {
	for _, c := range []struct {
		files         []string
		command, toDo string
	}{
		{[]string{"go.mod", `package.json={"devDependencies": {"jest": "1"}}`}, "go test -json ./...", ""},
		{[]string{"Cargo.toml"}, "cargo nextest run --no-fail-fast", "nextest.toml"},
		{[]string{"Cargo.toml", ".config/nextest.toml=[profile.default.junit]"}, "cargo nextest run --no-fail-fast", ""},
		{[]string{"pom.xml"}, "mvn --batch-mode test", ""},
		{[]string{"Shop.sln"}, "dotnet test --logger trx", ""},
		{[]string{"Shop.slnx", "Shop.csproj"}, "dotnet test --logger trx", "Name the solution"},
		{[]string{"Shop.csproj", `global.json={"test": {"runner": "Microsoft.Testing.Platform"}}`}, "dotnet test --report-trx", "TrxReport"},
		{[]string{"build.gradle.kts", "gradlew"}, "./gradlew cleanTest test", ""},
		{[]string{"requirements-dev.txt=pytest"}, "python -m pytest --junitxml=junit.xml", ""},
		{[]string{"tests/test_cart.py", "uv.lock"}, "uv run --locked --with pytest pytest --junitxml=junit.xml", ""},
		{[]string{"pyproject.toml=[tool.pytest]", "poetry.lock"}, "poetry run pytest --junitxml=junit.xml", ""},
		{[]string{"Gemfile=gem 'rspec'"}, "bundle exec rspec --format progress --format RspecJunitFormatter --out junit.xml", "rspec_junit_formatter"},
		{[]string{`package.json={"devDependencies": {"vitest": "1"}}`, "pnpm-lock.yaml"}, "pnpm exec vitest run --reporter=default --reporter=junit --outputFile=junit.xml", ""},
		{[]string{`package.json={"devDependencies": {"jest": "1"}}`, "yarn.lock"}, "yarn jest --reporters=default --reporters=jest-junit", "jest-junit"},
		{[]string{`package.json={"devDependencies": {"mocha": "1"}}`}, "npx mocha --reporter xunit --reporter-option output=junit.xml", ""},
		{[]string{`package.json={"devDependencies": {"@playwright/test": "1"}}`}, "env PLAYWRIGHT_JUNIT_OUTPUT_NAME=junit.xml npx playwright test --reporter=list,junit", ""},
		{[]string{`package.json={"scripts": {"test": "node --test"}}`}, "node --test --test-reporter=tap", ""},
		{[]string{"package.json={}"}, "make test", "your own test command"},
	} {
		tool := pipeline.FindTool(checkout(c.files...))
		if tool.Command != c.command || !strings.Contains(tool.ToDo, c.toDo) || c.toDo == "" && tool.ToDo != "" {
			t.Errorf("%v: got %+v", c.files, tool)
		}
		for _, forge := range record.ForgeKinds() {
			text := wellFormed(t, pipeline.Pipeline{Forge: forge, URL: "http://[::1]:8080", Project: "1.10", Branch: "a,b", Environment: "live", Tool: tool, Archive: "http://[::1]:8080/a.tar.gz"})
			if !strings.Contains(text, " -- "+c.command+"\n") || !strings.Contains(text, "--environment live") || strings.Contains(text, "shop") {
				t.Errorf("%v on %s:\n%s", c.files, forge, text)
			}
		}
	}
}

func TestAPipelineGoesWhereItReplacesNothing(t *testing.T) {
	for _, c := range []struct {
		forge      record.ForgeKind
		file, want string
		written    bool
	}{
		{record.GitHub, ".github/workflows/release.yml", ".github/workflows/assent.yml", false},
		{record.GitHub, ".github/workflows/ci.yaml=run: assent check", ".github/workflows/ci.yaml", true},
		{record.GitHub, ".github/workflows/assent.yml", ".github/workflows/assent.yml", true},
		{record.Gitea, "README.md", ".gitea/workflows/assent.yml", false},
		{record.Gitea, ".github/workflows/ci.yml", ".github/workflows/assent.yml", false},
		{record.Gitea, ".forgejo/workflows/ci.yml", ".forgejo/workflows/assent.yml", false},
		{record.GitLab, "README.md", ".gitlab-ci.yml", false},
		{record.GitLab, ".gitlab-ci.yml", ".gitlab/ci/assent.yml", false},
		{record.GitLab, ".gitlab-ci.yml=assent gate", ".gitlab-ci.yml", true},
	} {
		if name, written := pipeline.Place(checkout(c.file), c.forge); name != c.want || written != c.written {
			t.Errorf("%s with %s: got %s, %v", c.forge, c.file, name, written)
		}
	}
}
