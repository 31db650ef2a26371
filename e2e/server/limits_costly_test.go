package server_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	. "assent/e2e/harness"
	"assent/internal/api"
)

const manyTests = "entries of one upload"

// costlyBounds take minutes in all, so only `make limits` tries them.
var costlyBounds = []bound{
	{"a report of what changed", "32 MiB", "", 32 * Mebibyte, reporting(func(n int) string {
		return filled(n, `{"baseline": "a", "changed": [`+joined(8000, `{"change": "added", "path": "#`+letters(4090)+`"}`, ","), "]}")
	})},
	{"an agent's tool call", "32 MiB", "", 32 * Mebibyte, hooking(512, func(a *CodingAgent, n int) string {
		start, end, _ := strings.Cut(a.Payload("PreToolUse", `"tool_name": "Write", "tool_input": {"file_path": "`+a.Dir+`/src/a.go", "content": "@"}`), "@")
		return filled(n, start, end)
	})},
	{"a bundle to import", "128 MiB", "", 128 * Mebibyte, once(func(p *Project, n int) string { return RefusalOf(p.CI.Imports(bundleOfSize(p, n))) })},
	{"an evidence file, also", "64 MiB", "", 64 * Mebibyte, uploading(func(n int) string { return filled(n, string(Passing("totals")), "") })},
	{"an evidence file, also", "64 MiB", "", 64 * Mebibyte, func(t *testing.T, p *Project) attempt {
		return uploading(func(n int) string { return string(GzipOf(t, []byte(filled(n, string(Passing("totals")), "")))) })(t, p)
	}},
	{"the names of the cases", "64 MiB", "", Mebibyte, func(_ *testing.T, p *Project) attempt {
		// Each of 64 checks matches every name, which counts with three bytes more.
		c := p.Built(ContractOf(Pluck(Numbered("a", 64), func(id string) ObligationDoc { return InWords(id).Checked(CheckDoc{Match: []string{"*"}}) })...))
		return func(n int) string {
			names := Numbered(letters(119), 8192)
			names[0] += letters(n - Mebibyte)
			return RefusalOf(p.CI.Upload(c, []byte(`<testsuite><testcase name="`+strings.Join(names, `"/><testcase name="`)+`"/></testsuite>`)))
		}
	}},
	{manyTests, "500,000", "", 5e5, uploading(func(n int) string { return fmt.Sprintf("1..%d\n%s\n", n, joined(n, "ok - t#", "\n")) })},
	{manyTests, "500,000", "", 5e5, uploading(func(n int) string {
		return `{"results": {"tool": {"name": "t"}, "tests": [` + joined(n, `{"name": "t#", "status": "passed"}`, ",") + "]}}"
	})},
	{manyTests, "500,000", "", 5e5, uploading(func(n int) string { // the package counts as one
		return joined(n-1, `{"Action":"pass","Package":"p","Test":"T#"}`, "\n") + "\n" + `{"Action":"pass","Package":"p"}` + "\n"
	})},
	{manyTests, "500,000", "", 5e5, uploading(func(n int) string { // and so does the run
		return `{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "t"}}, "results": [` + joined(n-1, `{"ruleId":"r","message":{"text":"m#"}}`, ",") + "]}]}"
	})},
	{manyTests, "500,000", "", 5e5, uploading(func(n int) string {
		return `{"sources": {}, "findings": [` + joined(n, `{"severity":"minor","title":"t#"}`, ",") + "]}"
	})},
	{manyTests, "500,000", "", 5e5, uploading(func(n int) string { return "<testsuite>" + joined(n, `<testcase name="t#"/>`, "") + "</testsuite>" })},
	{"source files in the coverage", "200,000", "", 200_000, uploading(func(n int) string { return joined(n, "SF:#\nDA:1,1\nend_of_record\n", "") })},
	{"results of one upload", "100,000", "", 100_000, uploading(func(n int) string {
		return `{"results": [` + joined(n, `{"contract": "orders", "check": "totals", "verdict": "satisfies"}`, ",") + "]}"
	})},
	{"a [spec]", "1,000 questions", "", 1000, once(func(p *Project, n int) string {
		return RefusalOf(p.Agent.PushSpec(fmt.Sprint("c", n), "# Lockers\n\n## Requirements\n\n- **FR-1**: It MUST open.\n\n## Notes\n\n"+joined(n, "- [NEEDS CLARIFICATION: door #?]", "\n")))
	})},
	{"impacts of a revision", "1,000", "", 1000, func(_ *testing.T, p *Project) attempt {
		c := p.Built(Promising("totals"))
		return adding(func(int) string { return RefusalOf(p.CI.Raise(c, TraceOn("totals"))) })
	}},
	{"open problems of a request", "100", "", 100, func(_ *testing.T, p *Project) attempt {
		p.Built(Promising("totals"))
		return adding(func(i int) string {
			return RefusalOf(p.Requester.ReportProblem("totals", fmt.Sprint("Order ", i, " is wrong.")))
		})
	}},
	{"a project's templates", "500 versions", "", 500, func(_ *testing.T, p *Project) attempt {
		return adding(func(i int) string {
			return RefusalOf(p.Admin.PublishTemplate("copy", i, strings.Replace(CopyTemplate, "a text", fmt.Sprint("text ", i), 1)))
		})
	}},
	{"a family of runs", "1,000 runs", "", 1000, func(_ *testing.T, p *Project) attempt {
		first := p.Running(OrdinaryEffects())
		more := adding(func(int) string { return RefusalOf(p.Agent.StartRun(api.NewRun{Parent: first.ID})) })
		return func(n int) string { return more(n - 1) }
	}},
	{"a line of a bundle", "512 MiB", "", 512 * Mebibyte, func(t *testing.T, p *Project) attempt {
		term, sound := NewTerminal(t, "work"), p.ImportFile()
		term.Write("key", sound.Key)
		term.Write("bundle", string(sound.Bytes))
		return func(n int) string {
			return unless("does not end in a sum", capped(term, 2048, fmt.Sprintf("(head -n 1 bundle; head -c %d /dev/zero; echo) | assent verify - --key key", n)))
		}
	}},
	// A test cannot aim at the very second, so it takes steps of ten.
	{"the time of one request", "a minute", "", 5, func(t *testing.T, p *Project) attempt {
		upload := "/candidates/" + p.Built(Promising("totals")).ID + "/evidence"
		return func(n int) string {
			var plain, file Reply[json.RawMessage]
			pause := time.Duration(n*10+5) * time.Second
			Together(func() { plain = slowly(p.Agent, "/candidates", `{"revision": "a"}`, pause) }, func() { file = slowly(p.CI, upload, string(Passing("totals")), pause) })
			file.OK() // it has ten minutes, which no test waits out
			return RefusalOf(plain)
		}
	}},
}

// slowly posts a body whose last byte comes after a pause.
func slowly(c *Caller, path, body string, pause time.Duration) Reply[json.RawMessage] {
	late, writer := io.Pipe()
	defer time.AfterFunc(pause, func() {
		_, err := io.WriteString(writer, body[len(body)-1:])
		writer.CloseWithError(err)
	}).Stop()
	defer writer.CloseWithError(nil)
	request, err := http.NewRequest(http.MethodPost, c.Server.URL+api.Prefix+c.Prefix+path, io.MultiReader(strings.NewReader(body[:len(body)-1]), late))
	if err != nil {
		return Reply[json.RawMessage]{T: c.T, Err: err}
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	return ReplyOf(c.T, &http.Client{Timeout: pause + WaitLimit}, request)
}

// bundleOfSize exports a project whose two files bring it within a few bytes of a size, and makes up
// the rest by ending some lines as Windows does.
func bundleOfSize(p *Project, size int) ImportFile {
	for tries, file := 0, size*3/8; ; tries++ {
		WantTrue(p.T, "a few tries come near enough to the size", tries < 5)
		theirs := p.Server.NewProject(p.T)
		c := theirs.Built(Promising("totals"))
		for _, name := range []string{"totals", "totals again"} {
			theirs.CI.Upload(c, []byte(filled(file, string(Passing(name)), ""))).OK()
		}
		b := theirs.ImportFile("files=true")
		short := size - len(b.Bytes)
		if short >= 0 && short <= bytes.Count(b.Bytes, []byte("\n")) {
			return ImportFile{Bytes: bytes.Replace(b.Bytes, []byte("\n"), []byte("\r\n"), short), Key: b.Key}
		}
		file += (short - 50) * 3 / 8
	}
}
