package pipeline

import (
	"io/fs"
	"slices"
	"strings"
)

// Tool is a way to run tests so that they write a report. Its flags are those of docs/reference/formats.md.
type Tool struct {
	Command string
	// Action is the step that sets it up in a workflow, with its inputs, and Image what does so on GitLab.
	Action string
	With   []string
	Image  string
	// Install holds the commands that come before the tests.
	Install []string
	// ToDo is what its user must still do.
	ToDo string
}

// FindTool returns the first tool whose files are at the top of a checkout, or else make.
func FindTool(checkout fs.FS) Tool {
	for _, find := range []func(fs.FS) Tool{goTest, nextest, maven, gradle, dotnet, pytest, rspec, node} {
		if tool := find(checkout); tool.Command != "" {
			return tool
		}
	}
	return Tool{Command: "make test", ToDo: `Put your own test command in place of "make test". It must write a report, as docs/reference/formats.md in Assent's manual shows.`}
}

func goTest(checkout fs.FS) Tool {
	if !exists(checkout, "go.mod") {
		return Tool{}
	}
	return Tool{Command: "go test -json ./...", Action: "actions/setup-go@v5", With: []string{"go-version-file: go.mod"}, Image: "golang:1"}
}

func nextest(checkout fs.FS) Tool {
	if !exists(checkout, "Cargo.toml") {
		return Tool{}
	}
	tool := Tool{Command: "cargo nextest run --no-fail-fast", Action: "dtolnay/rust-toolchain@stable", Image: "rust:1", Install: []string{"cargo install --locked cargo-nextest"}}
	if !holds(checkout, ".config/nextest.toml", "profile.default.junit") {
		tool.ToDo = `Have cargo-nextest write a report: put path = "junit.xml" under [profile.default.junit] in .config/nextest.toml.`
	}
	return tool
}

func maven(checkout fs.FS) Tool {
	if !exists(checkout, "pom.xml") {
		return Tool{}
	}
	return java(wrapped(checkout, "mvn")+" --batch-mode test", "maven:3-eclipse-temurin-21")
}

func gradle(checkout fs.FS) Tool {
	if !existsAny(checkout, "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts") {
		return Tool{}
	}
	return java(wrapped(checkout, "gradle")+" cleanTest test", "gradle:jdk21")
}

func java(command, image string) Tool {
	return Tool{Command: command, Action: "actions/setup-java@v4", With: []string{"distribution: temurin", "java-version: 21"}, Image: image}
}

func dotnet(checkout fs.FS) Tool {
	var projects []string
	for _, pattern := range []string{"*.sln", "*.slnx", "*.csproj", "*.fsproj", "*.vbproj"} {
		found, _ := fs.Glob(checkout, pattern) // the pattern is well formed
		projects = append(projects, found...)
	}
	if len(projects) == 0 {
		return Tool{}
	}
	tool := Tool{Command: "dotnet test --logger trx", Action: "actions/setup-dotnet@v4", With: []string{"dotnet-version: 10.0.x"}, Image: "mcr.microsoft.com/dotnet/sdk:10.0"}
	if holds(checkout, "global.json", `"version"`) {
		tool.With = []string{"global-json-file: global.json"}
	}
	if holds(checkout, "global.json", "Microsoft.Testing.Platform") {
		tool.Command = "dotnet test --report-trx"
		tool.ToDo = "Check that each test project has the package Microsoft.Testing.Extensions.TrxReport, which writes the report."
	}
	if len(projects) > 1 {
		tool.ToDo = strings.TrimSpace(tool.ToDo + ` Name the solution to test in the "dotnet test" command.`)
	}
	return tool
}

func wrapped(checkout fs.FS, program string) string {
	if exists(checkout, program+"w") {
		return "./" + program + "w"
	}
	return program
}

func pytest(checkout fs.FS) Tool {
	requirements, _ := fs.Glob(checkout, "requirements*.txt") // the pattern is well formed
	requirements = slices.DeleteFunc(requirements, func(name string) bool { return !plain().MatchString(name) })
	named := slices.ContainsFunc(append([]string{"pyproject.toml", "setup.cfg", "setup.py", "tox.ini"}, requirements...), func(name string) bool { return holds(checkout, name, "pytest") })
	tests, _ := fs.Glob(checkout, "test*/test_*.py")
	if !named && len(tests) == 0 && !existsAny(checkout, "pytest.ini", "conftest.py") {
		return Tool{}
	}
	tool := Tool{Command: "pytest --junitxml=junit.xml", Action: "actions/setup-python@v5", With: []string{`python-version: "3.x"`}, Image: "python:3"}
	switch {
	case exists(checkout, "uv.lock"):
		tool.Command, tool.Install = "uv run --locked --with pytest "+tool.Command, []string{"pip install uv"}
	case exists(checkout, "poetry.lock"):
		tool.Command, tool.Install = "poetry run "+tool.Command, []string{"pip install poetry", "poetry install"}
	default:
		install := strings.Join(append([]string{"pip install pytest"}, requirements...), " -r ")
		if exists(checkout, "setup.py") || holds(checkout, "pyproject.toml", "[build-system]") {
			install += " -e ."
		}
		tool.Command, tool.Install = "python -m "+tool.Command, []string{install}
	}
	return tool
}

func rspec(checkout fs.FS) Tool {
	if !holds(checkout, "Gemfile", "rspec") {
		return Tool{}
	}
	tool := Tool{
		Command: "bundle exec rspec --format progress --format RspecJunitFormatter --out junit.xml",
		Action:  "ruby/setup-ruby@v1", Image: "ruby:3", Install: []string{"bundle install"},
	}
	if !exists(checkout, ".ruby-version") {
		tool.With = []string{"ruby-version: ruby"}
	}
	if !holds(checkout, "Gemfile", "rspec_junit_formatter") {
		tool.ToDo = "Add the gem rspec_junit_formatter, which writes RSpec's report."
	}
	return tool
}

func node(checkout fs.FS) Tool {
	has := func(text string) bool { return holds(checkout, "package.json", text) }
	tool, run := Tool{Action: "actions/setup-node@v4", With: []string{"node-version: 24"}, Image: "node:24"}, "npx "
	switch {
	case exists(checkout, "pnpm-lock.yaml"):
		tool.Install, run = []string{"corepack enable", "pnpm install --frozen-lockfile"}, "pnpm exec "
	case exists(checkout, "yarn.lock"):
		tool.Install, run = []string{"corepack enable", "yarn install --frozen-lockfile"}, "yarn "
	case exists(checkout, "package-lock.json"):
		tool.Install = []string{"npm ci"}
	default:
		tool.Install = []string{"npm install"}
	}
	switch {
	case has(`"vitest"`):
		tool.Command = run + "vitest run --reporter=default --reporter=junit --outputFile=junit.xml"
	case has(`"jest"`):
		tool.Command = run + "jest --reporters=default --reporters=jest-junit"
		if !has(`"jest-junit"`) {
			tool.ToDo = "Add the package jest-junit, which writes Jest's report."
		}
	case has(`"mocha"`):
		tool.Command = run + "mocha --reporter xunit --reporter-option output=junit.xml"
	case has(`"@playwright/test"`):
		tool.Command = "env PLAYWRIGHT_JUNIT_OUTPUT_NAME=junit.xml " + run + "playwright test --reporter=list,junit"
		tool.Install = append(tool.Install, run+"playwright install --with-deps")
	case has("node --test"):
		tool.Command = "node --test --test-reporter=tap"
	}
	return tool
}

func existsAny(checkout fs.FS, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return exists(checkout, name) })
}
