package server_test

import (
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/access"
)

// Release 1.0.0 wrote this store, and read neither the spec's story nor its edge case. It imported the spec as
// "plain", and as "checked", to which a check was then added by hand. Each version was accepted.
func TestASpecThatAReleaseImportedStaysUntilItChanges(t *testing.T) {
	t.Parallel()
	const folder = "../testdata/imported-by-1.0.0"
	url, text := NewBlankDatabase(t), string(ContentOf(t, folder, "spec.md"))
	RestoreInto(t, url, ContentOf(t, folder, KeptStore))
	p := &Project{T: t, Server: StartServer(t, "--database-url", url, "--no-jobs"), Key: "lockers"}
	p.Admin = p.Server.Operator(t).In(p)
	agent := p.Machine(api.NewToken{Name: "builder", Roles: []access.Role{access.Implementer}, Owner: "owner@example.com"})
	term := NewCheckout(t, "depot", "author@example.test")
	submit := "git add . && git commit --quiet --message Specs && ASSENT_URL=" + p.Server.URL + " ASSENT_PROJECT=lockers ASSENT_TOKEN=" + agent.Token + " assent submit"
	term.Run(0, "mkdir -p .assent/contracts")
	versions := map[string]int{"plain": 1, "checked": 2}
	for key := range versions {
		term.Write(".assent/contracts/"+key+".md", text)
	}
	term.Run(0, submit)
	for key, version := range versions {
		v := agent.Contract(key).OK()
		WantEqual(t, key+": the latest version", v.Version, version)
		WantTrue(t, key+" is claimed and accepted", v.Build != nil && len(Unaccepted(v)) == 0)
	}

	term.Write(".assent/contracts/plain.md", strings.Replace(text, "door opens", "door stays shut", 1))
	term.Run(0, submit)
	WantItems(t, "what waits once a scenario is reversed", Unaccepted(agent.Contract("plain").OK()), "terms", "US-1")
}
