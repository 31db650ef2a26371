package bench_test

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	. "assent/e2e/harness"
	"assent/internal/evidence"
	"assent/internal/model/contract"
)

// serverSeconds returns the processor time that the server spends on some work, which other load changes little.
func serverSeconds(b *testing.B, s *Server, work func()) float64 {
	now := func() float64 {
		var spent unix.Timespec
		NoError(b, unix.ClockGettime(^int32(s.Process.Process.Pid)<<3|2, &spent)) // the clock that clock_getcpuclockid gives
		return float64(spent.Nano()) / 1e9
	}
	before := now()
	work()
	return now() - before
}

// BenchmarkUploadGrowth posts a report to ten contracts and to one. Each has 250 checks, of two cases each.
func BenchmarkUploadGrowth(b *testing.B) {
	for name, checkOf := range map[string]func(id string) CheckDoc{
		"patterns":  func(id string) CheckDoc { return CheckDoc{Match: []string{"*" + id + "*"}} },
		"mentions":  func(id string) CheckDoc { return CheckDoc{Method: contract.Test, Mentions: []string{id}} },
		"scenarios": func(id string) CheckDoc { return CheckDoc{Match: []string{id, "Test*/" + id, "test_" + id + "_*"}} },
	} {
		b.Run(name, func(b *testing.B) {
			s := StartServer(b, "--no-jobs")
			for b.Loop() {
				ratio := uploadSeconds(b, s, 10, checkOf) / uploadSeconds(b, s, 1, checkOf)
				b.ReportMetric(ratio, "times-a-tenth")
				WantTrue(b, fmt.Sprintf("ten times the checks and cases take under 13 times the work, not %.1f", ratio), ratio < 13)
			}
		})
	}
}

func uploadSeconds(b *testing.B, s *Server, contracts int, checkOf func(id string) CheckDoc) float64 {
	p := s.NewProject(b)
	keys := Numbered("c", contracts)
	var cases []string
	for i, key := range keys {
		var obligations []ObligationDoc
		for j := range 250 {
			id := fmt.Sprintf("r%dx%dy", i, j)
			obligations = append(obligations, InWords(id).Checked(checkOf(id)))
			cases = append(cases, "test_"+id+"_0", "test_"+id+"_1")
		}
		p.Agree(key, ContractOf(obligations...))
	}
	least := math.Inf(1)
	for range 5 {
		c, file := p.Submit(keys...), Passing(cases...)
		least = min(least, serverSeconds(b, s, func() { WantEqual(b, "the results", len(p.CI.Upload(c, file).OK().Results), len(cases)/2) }))
	}
	return least
}

// tinyEntries is a file with as many entries as its format can hold. In an item, # stands for its number, and in the head @ for the revision.
type tinyEntries struct {
	name, head, item, between, tail string
	// most is the limit on such entries, or a little under it.
	most int
}

const (
	testResult = `{"_type":"https://in-toto.io/Statement/v1","subject":[{"digest":{"gitCommit":"@"}}],"predicateType":"https://in-toto.io/attestation/test-result/v0.1",`
	ownResult  = `{"contract":"orders","check":"all","verdict":"satisfies"`
)

var tinyJUnit = tinyEntries{"junit", "<testsuite>", `<testcase name="#"/>`, "", "</testsuite>", 5e5}

var tinyFiles = []tinyEntries{
	tinyJUnit,
	{"junit-failures", "<testsuite>", `<testcase classname="c" name="#"><error/></testcase>`, "", "</testsuite>", 5e5},
	{"intoto", testResult + `"predicate":{"result":"PASSED","passedTests":[`, `"#"`, ",", "]}}", 5e5},
	{"trx", "<TestRun><Results>", `<R testName="#" outcome="Passed"/>`, "", "</Results></TestRun>", 5e5},
	{"tap", "", "ok - t#", "\n", "\n", 5e5},
	{"ctrf", `{"results":{"tests":[`, `{"name":"#","status":"passed"}`, ",", "]}}", 5e5},
	{"gotest", "", `{"Action":"pass","Test":"#"}`, "\n", "\n", 499_999},
	{"sarif", `{"version":"2.1.0","runs":[{"results":[`, `{"message":{"text":"#"}}`, ",", "]}]}", 499_999},
	{"revmux", `{"sources":{},"findings":[`, `{"severity":"minor","title":"#"}`, ",", "]}", 5e5},
	{"lcov", "", "SF:#\nDA:1,1\nend_of_record", "\n", "\n", 200_000},
	{"mutation", `{"files":{`, `"#":{"mutants":[{"status":"Survived"}]}`, ",", "}}", 200_000},
	{"own-results", `{"results":[`, ownResult + "}", ",", "]}", 100_000},
	{"own-cases", `{"results":[` + ownResult + `,"cases":[`, `{"name":"#","status":"passed"}`, ",", "]}]}", 5e5},
	{"certificate", `{"stateRelation":"matches_expectations","workflowId":"w","steps":[`, `{"seq":1}`, ",", "]}", 499_999},
	{"data", "{", `"#":0`, ",", "}", 5e5},
}

// file has so many entries, or as many as make 50 MB.
func (e tinyEntries) file(revision string, entries int) []byte {
	text := []byte(strings.Replace(e.head, "@", revision, 1))
	for i := 0; i < entries && len(text) < 50e6; i++ {
		if i > 0 {
			text = append(text, e.between...)
		}
		text = append(text, strings.Replace(e.item, "#", strconv.FormatInt(int64(i), 16), 1)...)
	}
	return append(text, e.tail...)
}

func takingEverything(b *testing.B) *Project {
	p := StartServer(b, "--no-jobs").NewProject(b)
	p.Agree(Orders, ContractOf(
		InWords("all").Checked(CheckDoc{Match: []string{"*"}}),
		InWords("lint").Checked(CheckDoc{Method: contract.Analysis}),
		InWords("covered").Checked(CheckDoc{Method: contract.Coverage, Criteria: contract.Criteria{Minimum: new(80.0)}}),
		InWords("data").Checked(CheckDoc{Method: contract.Data, Criteria: contract.Criteria{Expr: "size(data) > 0"}}),
	))
	return p
}

// BenchmarkTinyEntries posts 50 MB of each format's smallest entries, which must be refused, and then as many as are allowed.
func BenchmarkTinyEntries(b *testing.B) {
	for _, shape := range tinyFiles {
		b.Run(shape.name, func(b *testing.B) {
			p := takingEverything(b)
			var query []string
			if shape.name == "data" {
				query = []string{"check=data"}
			}
			for b.Loop() {
				c := p.Submit(Orders)
				if tooMany := shape.file(c.Revision, math.MaxInt); len(tooMany) > len(shape.file(c.Revision, shape.most)) {
					WantText(b, "the refusal", RefusalOf(p.CI.Upload(c, tooMany, query...)), "at most")
				}
				p.CI.Upload(c, shape.file(c.Revision, shape.most), query...).OK()
			}
			wantUnder(p.Server, b, 300)
		})
	}
	b.Run("zip", func(b *testing.B) {
		p := takingEverything(b)
		runOf := func(files int) (run evidence.Run) {
			for i := range files {
				run.Files = append(run.Files, evidence.InMemory(fmt.Sprint(i, ".xml"), tinyJUnit.file("", tinyJUnit.most/4-i)))
			}
			return run
		}
		for b.Loop() {
			c := p.Submit(Orders)
			WantText(b, "the refusal", RefusalOf(p.CI.UploadRuns(c, runOf(20))), "at most")
			p.CI.UploadRuns(c, runOf(4)).OK()
		}
		wantUnder(p.Server, b, 300)
	})
}
