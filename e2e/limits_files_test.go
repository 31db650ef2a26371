package e2e

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"assent/internal/api"
	agents "assent/internal/cli/hook"
)

func uploading(file func(n int) string) func(*testing.T, *project) trial {
	return func(_ *testing.T, p *project) trial {
		c := p.built(promising("totals"))
		return func(n int) string { return refusalOf(p.ci.upload(c, []byte(file(n)))) }
	}
}

func uploadingWith(query func(n int) string) func(*testing.T, *project) trial {
	return func(_ *testing.T, p *project) trial {
		c := p.built(promising("totals"))
		return func(n int) string { return refusalOf(p.ci.upload(c, passing("totals"), query(n))) }
	}
}

func resultWith(field string) string {
	return `{"results": [{"contract": "orders", "check": "totals", "verdict": "satisfies", ` + field + `}]}`
}

// attesting uploads a file that is made of statements about the candidate, with so many subjects.
func attesting(file func(statement func(subjects int) string, n int) string) func(*testing.T, *project) trial {
	return func(_ *testing.T, p *project) trial {
		c := p.built(promising("totals"))
		statement := func(subjects int) string {
			return `{"_type": "https://in-toto.io/Statement/v1", "subject": [` + joined(subjects, `{"name": "s#", "digest": {"gitCommit": "`+c.Revision+`"}}`, ",") +
				`], "predicateType": "https://in-toto.io/attestation/test-result/v0.1", "predicate": {` + totalsPassed + "}}\n"
		}
		return func(n int) string { return refusalOf(p.ci.upload(c, []byte(file(statement, n)))) }
	}
}

func lineCovered(name string, line int) string {
	return fmt.Sprintf("SF:%s\nDA:%d,1\nend_of_record\n", name, line)
}

// fileBounds are on what an upload may hold.
var fileBounds = []bound{
	{"nesting in", "64 levels", "", 64, uploading(func(n int) string {
		return strings.Repeat("<testsuite>", n-1) + `<testcase name="totals"/>` + strings.Repeat("</testsuite>", n-1)
	})},
	{"nesting in", "64 levels", "", 64, uploading(func(n int) string {
		return resultWith(`"x-deep": ` + strings.Repeat("[", n-3) + strings.Repeat("]", n-3))
	})},
	{"nesting in", "64 levels", "", 64, uploading(func(n int) string {
		tap := "TAP version 14\n"
		for depth := n - 1; depth >= 0; depth-- {
			tap += fmt.Sprintf("%[1]sok 1 - a\n%[1]s1..1\n", strings.Repeat("    ", depth))
		}
		return tap
	})},
	{"axioms, and premises", "100", "", 100, uploading(func(n int) string { return resultWith(`"axioms": [` + joined(n, `"a#"`, ",") + "]") })},
	{"axioms, and premises", "100", "", 100, func(_ *testing.T, p *project) trial {
		c := p.built(promising(append(numbered("a", 101), "totals")...))
		return func(n int) string {
			return refusalOf(p.ci.upload(c, []byte(resultWith(`"premises": `+string(mustJSON(numbered("a", n)))))))
		}
	}},
	{"fields under", "1,000", "", 1000, uploading(func(n int) string { return resultWith(`"observed": {` + joined(n, `"f#": 1`, ",") + "}") })},
	{"in-toto statements in a file", "1,000", "", 1000, attesting(func(statement func(int) string, n int) string { return strings.Repeat(statement(1), n) })},
	{"in-toto statements in a file", "10,000 digests", "", 10_000, attesting(func(statement func(int) string, n int) string { return statement(n-1) + statement(1) })},
	{"in-toto statements in a file", "10 signatures", "", 10, attesting(func(statement func(int) string, n int) string {
		return fmt.Sprintf(`{"payloadType": "application/vnd.in-toto+json", "payload": %s, "signatures": [%s]}`, mustJSON([]byte(statement(1))), joined(n, `{"keyid": "k#", "sig": "AAAA"}`, ","))
	})},
	{"shards of a run", "1,000", "", 1000, uploadingWith(func(n int) string { return fmt.Sprintf("shard=%d/%[1]d", n) })},
	{"folders of an upload", "20", "", 20, uploadingWith(func(n int) string { return joined(n, "folder=f#", "&") })},
	{"roots of an upload", "10", "", 10, uploadingWith(func(n int) string { return joined(n, "root=/r#", "&") })},
	{"in a coverage or mutation", "4,096 bytes", "", 4096, uploading(func(n int) string { return lineCovered(letters(n), 1) })},
	{"in a coverage or mutation", "4,096 bytes", "", 4096, uploading(func(n int) string {
		return `{"schemaVersion": "2", "thresholds": {}, "files": {"` + letters(n) + `": {"mutants": [{"id": "1", "mutatorName": "m", "status": "Killed", "location": {"start": {"line": 1, "column": 1}, "end": {"line": 1, "column": 2}}}]}}}`
	})},
	{"in a coverage or mutation", "2³²", "4,294,967,295", math.MaxUint32, uploading(func(n int) string { return lineCovered("a.c", n) })},
	{"in a coverage or mutation", "1,000,000 statements", "", 1_000_000, uploading(func(n int) string { return fmt.Sprintf("mode: set\na.go:1.1,2.2 %d 1\n", n) })},
	{"in a coverage or mutation", "100", "", 100, uploading(func(n int) string {
		return "<coverage><sources>" + joined(n, "<source>/s#</source>", "") +
			`</sources><packages><package><classes><class filename="a.py"><lines><line number="1" hits="1"/></lines></class></classes></package></packages></coverage>`
	})},
}

// hooking gives the hook a payload, under a cap, and returns its objection.
func hooking(memory int, payload func(a *codingAgent, n int) string) func(*testing.T, *project) trial {
	return func(t *testing.T, p *project) trial {
		a, term := p.hooked(agents.Claude, starterContract(p)), newTerminal(t, "work")
		return func(n int) string {
			a.calls++
			term.write("payload", payload(a, n))
			said := term.capped(memory, "env "+strings.Join(pluck(a.env[2:], quoted), " ")+" assent hook "+strings.Join(a.flags, " ")+" <payload")
			return strings.TrimPrefix(said, "{}\nexit 0\n")
		}
	}
}

func shellCall(a *codingAgent, command string) string {
	return a.payload("PreToolUse", `"tool_name": "Bash", "tool_input": {"command": `+string(mustJSON(command))+"}")
}

// commandBounds are those of the command line.
var commandBounds = []bound{
	{"an agent's tool call", "200 parts", "", 200, hooking(256, func(a *codingAgent, n int) string { return shellCall(a, joined(n, "git show a#", "; ")) })},
	{"an agent's tool call", "16 KiB", "too long to be checked whole", 16 << 10, hooking(256, func(a *codingAgent, n int) string {
		return shellCall(a, "git show "+letters(n-len("git show ")))
	})},
	{"a receipt that is checked", "16 MiB", "", 16 * mebibyte, func(t *testing.T, p *project) trial {
		c := p.tested(promising("totals"))
		receipt, term := get[api.None](p.ci, "/releases/"+p.ship(c).Release+"/receipt"), newTerminal(t, "work")
		receipt.require(200)
		key := quoted(p.parcel().key)
		return func(n int) string {
			term.write("receipt", filled(n, string(receipt.body), ""))
			return unless("exit 0", term.capped(256, "assent receipt verify receipt --key "+key+" --project "+p.key+" --environment production --revision "+c.Revision))
		}
	}},
	{"a line of a bundle", "1 MiB", "", mebibyte, func(t *testing.T, p *project) trial {
		term, sound := newTerminal(t, "work"), p.parcel()
		header, _, _ := strings.Cut(string(sound.bytes), "\n")
		term.write("key", sound.key)
		return func(n int) string {
			term.write("bundle", filled(n, "{", header[1:])+"\r\n")
			return unless("it is not the line that was written", term.capped(256, "assent verify bundle --key key"))
		}
	}},
}

// unless returns what a command said, unless that has words which show that it got past the limit.
func unless(passed, said string) string {
	if strings.Contains(said, passed) {
		return ""
	}
	return said
}
