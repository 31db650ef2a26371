package cli_test

import (
	"os"
	"strings"

	. "assent/e2e/harness"
	"assent/e2e/testenv"
	"assent/internal/model/action"
	"assent/internal/model/contract"
)

// manualExamples has each shell block of the manual, in the order of its page.
func manualExamples() map[string][]example {
	const (
		walkedThrough = "TestTheReadmeGatesANewCheckout runs it, with a person who approves meanwhile."
		asRoot        = "It needs root and the service's user, and changes the computer."
		installed     = "TestInstallingFromAGitURLAndFromTheArchive runs it, as another user."
	)
	return map[string][]example{
		"README.md": {
			{starts: "make demo", notRun: "One serves until it is stopped, and the other runs this test."},
			{starts: "make install", notRun: installed},
			{starts: "assent init", notRun: walkedThrough},
		},
		"docs/start/tutorial.md": tutorialExamples(),
		"docs/guides/audit-a-project.md": {
			{starts: "curl", given: aTestedCommit},
			{starts: "assent export", given: aLaterRelease, says: []string{"Verified", "evidence file", "history is unchanged"}},
		},
		"docs/guides/gate-pull-requests.md": {
			{starts: "assent init", notRun: "It waits for a person to confirm a code, which the tests of init do."},
			{starts: "git switch", notRun: "It pushes to the reader's forge."},
		},
		"docs/guides/govern-an-agent.md": {
			{starts: "assent contract push", given: theStarterContract, says: []string{"Proposed version 1 of coding"}},
			{starts: "assent hook install", says: []string{"Added the hook to .claude/settings.json."}, leaves: "grep 'assent hook' .claude/settings.json"},
		},
		"docs/guides/run-fewer-checks.md": {
			{starts: "assent plan", given: aTypoAfterARelease, says: []string{"in production: 1 of 2.", "tests/all-tests, from"}},
			{starts: "assent test --check", says: []string{"Admitted:"}},
		},
		"docs/guides/write-a-contract.md": {
			{starts: "assent contract lint", given: theGuidesContract, says: []string{"Waits for a requester to accept: readable"}},
			{starts: "assent test", given: aTestedExport, says: []string{"export/complete: satisfies"}},
		},
		"docs/operate/access.md": {{starts: "assent init", notRun: "It waits for a person to confirm a code, which the tests of init do."}},
		"docs/operate/back-up.md": {
			{starts: "assent backup", given: aReachableFolder, says: []string{"Wrote assent.backup"}},
			{starts: "#!/bin/sh", notRun: asRoot},
			{starts: "assent restore", says: []string{"Restored the store"}},
			{starts: "systemctl stop", notRun: asRoot},
			{starts: "docker compose", notRun: "It needs a container engine."},
		},
		"docs/operate/configure.md": {
			{starts: "mkdir -p /etc/assent", notRun: asRoot},
			{starts: "(set -a", notRun: asRoot},
			{starts: "systemctl enable", notRun: asRoot},
		},
		"docs/operate/install.md": {
			{starts: "make install", notRun: installed},
			{starts: "sha256sum", notRun: installed},
			{starts: "useradd", notRun: asRoot},
		},
		"docs/reference/agents.md": {
			{starts: "assent exec", given: aCleanupContract, leaves: "test ! -e old"},
			{starts: "ASSENT_RUN=", given: func(r *reader) { r.shell("mkdir old") }, leaves: "test -d backup && test ! -e old"},
		},
		"docs/reference/api.md":    {{starts: "curl", given: aTestedCommit, says: []string{`"satisfies"`}}},
		"docs/reference/audit.md":  {{starts: "assent gate", given: anAuditorsKey, says: []string{"Admitted:"}, leaves: "test -e deployed"}},
		"docs/reference/change.md": {{starts: "assent impact", says: []string{"own-account"}, given: func(r *reader) { r.claiming("reports", TestedBy("own-account")) }}},
		"docs/reference/checks.md": {{starts: "assent test --control", given: aProbe, says: []string{"control"}, leaves: "git diff --exit-code"}},
		"docs/reference/command-line.md": {
			{starts: "export ASSENT_URL", given: aTestedCommit, says: []string{"Admitted:"}, leaves: "test -e deployed"},
			{starts: "assent import", given: anotherProjectsBundle, leaves: "assent contract pull orders"},
		},
		"docs/reference/conformance.md": {
			{starts: "assent serve", given: aProvider},
			{starts: "make conformance", notRun: "It runs every conformance case a second time."},
		},
		"docs/reference/notifications.md": {{starts: "ASSENT_SMTP_PASSWORD=", given: aMailServerAndAProvider}},
		"docs/reference/pipelines.md": {
			{starts: "assent test --output", given: aShardedSuite, leaves: "assent gate --environment production --dry-run"},
			{starts: "assent report", given: anAttestedBuild},
			{starts: "assent evidence add", says: []string{"orders/built: satisfies", "Admitted:"}},
		},
		"docs/reference/server.md": {
			{starts: "ASSENT_OIDC_CLIENT_SECRET=", given: aDatabaseAndAProvider},
			{starts: "export ASSENT_LOCAL_SECRET=", says: []string{"with your secret at its end"}},
			{starts: "ASSENT_DRAFTING_KEY=", given: func(r *reader) { r.fill("https://models.example.com", "http://"+r.quietAddress()) }},
			{starts: "assent key new", leaves: "test -s ledger.key"},
		},
		"docs/reference/templates.md": {{starts: "curl", given: (*reader).joinProject, says: []string{"Credit notes are subtracted."}}},
	}
}

func (r *reader) shell(line string) string { return strings.TrimSpace(r.Run(0, line)) }

// program stands in for one of the reader's own.
func (r *reader) program(name, script string) {
	r.Write(name, "#!/bin/sh\n"+script+"\n")
	r.shell("chmod +x " + name)
}

// quietAddress is for a service that a server does not call while it has no project.
func (r *reader) quietAddress() string {
	address, err := UnusedAddress()
	NoError(r.Terminal.T, err)
	return address
}

// joinProject makes the reader CI, in a new project on the shared server.
func (r *reader) joinProject() {
	r.Project = NewProject(r.Terminal.T)
	r.export("ASSENT_URL", Shared.URL)
	r.export("ASSENT_PROJECT", r.Key)
	r.export("ASSENT_TOKEN", r.CI.Token)
	r.fill("https://assent.example.com", Shared.URL, "ASSENT_TOKEN=...", "ASSENT_TOKEN="+r.CI.Token,
		"PROJECT=shop", "PROJECT="+r.Key, "/projects/shop/", r.Path()+"/", "--project shop", "--project "+r.Key)
	r.shell("echo fail-with-body > ~/.curlrc") // or curl exits 0 on a refusal
}

// claiming has the checkout claim an accepted contract, in a project that asks for no approval.
func (r *reader) claiming(key string, o ObligationDoc) {
	r.joinProject()
	r.SetProduction("approvals: 0")
	r.Agree(key, ContractOf(o))
	r.export("SHA", r.shell("git rev-parse HEAD"))
	r.export("CANDIDATE", r.shell(`assent submit --json --contract `+key+` | grep -o 'candidate_[a-z0-9]*' | head -n 1`))
}

func aTestedCommit(r *reader) {
	r.claiming(Orders, TestedBy("totals"))
	r.Write("junit.xml", string(Passing("totals")))
	r.program("deploy", "touch deployed")
	r.Write("Makefile", "test:\n\ttouch junit.xml\n")
}

func aShardedSuite(r *reader) {
	aTestedCommit(r)
	r.program("run-tests", "touch junit.xml")
}

func aCleanupContract(r *reader) {
	r.joinProject()
	r.Agree("cleanup", Promising("tidy").WithEffects(contract.Effects{Allow: []action.Permit{
		{Operation: "copy", Target: "bucket/*"}, {Operation: "delete", Target: "bucket/*"},
	}}))
	r.export("ASSENT_TOKEN", r.Agent.Token)
	r.shell("mkdir old")
}

func anAuditorsKey(r *reader) {
	aTestedCommit(r)
	r.export("ASSENT_KEY", r.AuditorsKey())
	r.export("DIGEST", OurImage)
	r.shell("assent evidence add junit.xml")
}

func anotherProjectsBundle(r *reader) {
	theirs := r.Audited("")
	r.Write("shop.jsonl", string(theirs.Data))
	r.Write("their-key.txt", theirs.Trust.Key)
	r.joinProject()
}

func aProbe(r *reader) {
	r.shell("echo filter > query && git add query && git commit --quiet --message Filter && echo all > query")
	r.shell("mkdir probes && git diff > probes/drop-the-account-filter.patch && git checkout --quiet query")
	r.program("pytest", "grep -q filter query && exit; echo "+Quoted(string(Failing("totals")))+` > "${1#*=}"; exit 1`)
	r.fill("pytest", "./pytest")
	r.claiming(Orders, TestedBy("totals"))
}

func anAttestedBuild(r *reader) {
	r.claiming(Orders, BuiltRight())
	r.Write("shop.intoto.jsonl", strings.ReplaceAll(string(ProvenanceOf(OurImage, r.shell("git rev-parse HEAD"), FreshRevision())), "\n", ""))
	r.fill("sha256:4be1...", OurImage)
}

func aProvider(r *reader) {
	r.fill("https://login.example.com", Shared.Provider.Issuer, "http://127.0.0.1:9096", Shared.Provider.Issuer)
}

func aMailServerAndAProvider(r *reader) {
	r.fill("smtp.example.com:587", r.quietAddress())
	aProvider(r)
}

func aDatabaseAndAProvider(r *reader) {
	r.fill("postgres://assent@db.example.com/assent", Quoted(NewBlankDatabase(r.Terminal.T)))
	aProvider(r)
}

// aReachableFolder is one in which PostgreSQL's own account can have a data folder.
func aReachableFolder(r *reader) {
	t := r.Terminal.T
	dir, err := testenv.TempDir()
	NoError(t, err)
	t.Cleanup(func() { NoError(t, os.RemoveAll(dir)) })
	r.Dir = dir
}
