package server_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"assent/e2e/compat"
	. "assent/e2e/harness"
	"assent/internal/api/schema"
	"assent/internal/audit/bundle"
	"assent/internal/model/record"
	"assent/migrations"
)

// eachRelease runs a subtest on the folder of each release.
func eachRelease(t *testing.T, test func(t *testing.T, folder string)) {
	t.Parallel()
	folders, err := filepath.Glob(filepath.Join(KeptReleases, "[0-9]*"))
	NoError(t, err)
	WantTrue(t, "a release is kept", len(folders) > 0)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { test(t, folder) })
	}
}

// descriptions returns what today's program promises, by the names of the files that keep it.
func descriptions(t *testing.T) map[string][]byte {
	t.Helper()
	digests, err := compat.Digests(migrations.Files)
	NoError(t, err)
	all := map[string][]byte{"openapi.json": OpenAPIReply(t).Body}
	all["migrations.json"], err = json.Marshal(digests)
	NoError(t, err)
	all["commands.json"], err = json.Marshal(compat.CommandLine{Program: DescribedCommands(t), Variables: programsVariables(t)})
	NoError(t, err)
	for _, name := range schema.Names() {
		all[name+".schema.json"] = Get[json.RawMessage](&Caller{T: t, Server: Shared}, "/schemas/"+name+".json").OK()
	}
	return all
}

// programsVariables finds the variables that the program reads or sets. It looks in the source, since
// no flag describes some, such as ASSENT_TOKEN.
func programsVariables(t *testing.T) (names []string) {
	t.Helper()
	literal := regexp.MustCompile(`"(ASSENT_[A-Z0-9_]*[A-Z0-9])["=]`)
	for _, folder := range []string{"../../cmd", "../../db", "../../handlers", "../../internal"} {
		NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "switches" {
				return fs.SkipDir // only a test build has it
			}
			if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				for _, found := range literal.FindAllSubmatch(ContentOf(t, path), -1) {
					names = append(names, string(found[1]))
				}
			}
			return err
		}))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestNothingThatAReleasePromisedIsBroken(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		comparisons := map[string]func(kept, today []byte) ([]string, error){
			"openapi.json": compat.API, "commands.json": compat.Commands, "migrations.json": compat.Migrations,
		}
		schemas, err := fs.Glob(os.DirFS(folder), "*.schema.json")
		NoError(t, err)
		WantTrue(t, "schemas are kept", len(schemas) > 0)
		for _, name := range schemas {
			comparisons[name] = compat.Schema
		}
		today := descriptions(t)
		for name, compare := range comparisons {
			WantTrue(t, name+" is still published", today[name] != nil)
			breaks, err := compare(ContentOf(t, folder, name), today[name])
			NoError(t, err)
			for _, broken := range breaks {
				t.Errorf("%s: %s", name, broken)
			}
		}
	})
}

func TestAReleasesBundleStillVerifies(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		WantKeptBundleVerified(t, filepath.Join(folder, KeptBundle))
	})
}

// Time goes on for a kept store, and the server records what has expired. So this asks only that the
// ledger begins as it did, and nothing of any status. The server's admin needs no grant.
func TestAReleasesStoreStillOpens(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		kept := Audited{Data: ContentOf(t, folder, KeptBundle), Trust: bundle.Trust{Key: strings.TrimSpace(string(ContentOf(t, folder, KeptKey)))}}
		was, summary := kept.Items(t)
		WantTrue(t, "the bundle has a history, and files", len(was) > 100 && slices.ContainsFunc(was, func(item bundle.Item) bool { return len(item.File) > 0 }))

		url := NewBlankDatabase(t)
		RestoreInto(t, url, ContentOf(t, folder, KeptStore))
		s := StartServerWith(t, nil, "--database-url", url, "--admin", OperatorEmail)
		wantEveryTopic(t, ConnectTo(t, url))
		admin, project := SignInBuiltin(t, s, OperatorEmail).Visitor, "/projects/"+summary.Header.Project
		today := Audited{Data: []byte(admin.Open(project + "/export?files=true").Answers(http.StatusOK).HTML), Trust: kept.Trust}
		is, _ := today.Items(t)
		WantTrue(t, "no entry is lost", len(is) >= len(was))
		for i, item := range was {
			WantEqual(t, "an entry of the ledger", is[i].Record, item.Record)
			WantEqual(t, "its file", string(is[i].File), string(item.File))
		}
		// The old checkpoint shows that the entries are also the same byte for byte.
		today.Trust.Since = summary.Header.Checkpoint
		_, err := bundle.Verify(bytes.NewReader(today.Data), today.Trust)
		NoError(t, err)

		rows, err := csv.NewReader(strings.NewReader(admin.Open(project + "/ledger.csv").Answers(http.StatusOK).HTML)).ReadAll()
		NoError(t, err)
		for _, row := range rows[1:] {
			WantWholeSentence(t, row)
		}
		WantText(t, "the release log", admin.Open(project+"/releases.csv").Answers(http.StatusOK).HTML, "(vera@example.com) in Assent")

		reached := Pluck(admin.Crawl(), func(c Crawled) string { return c.Route })
		for _, part := range []string{"/contracts/", "/candidates/", "/evidence/", "/transitions/", "/releases/", "/runs/", "/ledger"} {
			WantTrue(t, "links lead to "+part, slices.ContainsFunc(reached, func(route string) bool { return strings.HasPrefix(route, "/projects/{project}"+part) }))
		}
	})
}

// wantEveryTopic looks for a stored entry that the gate would overlook, because today's program would file it elsewhere.
func wantEveryTopic(t *testing.T, conn *pgx.Conn) {
	t.Helper()
	var project, topic string
	var kind record.Kind
	var body []byte
	rows, err := conn.Query(t.Context(), `SELECT project, coalesce(topic, project || ' '), kind, body FROM ledger`)
	NoError(t, err)
	_, err = pgx.ForEachRow(rows, []any{&project, &topic, &kind, &body}, func() error {
		rec, err := record.Decode(kind, 0, body)
		if err == nil {
			WantEqual(t, "the topic of "+rec.Head().ID, topic, project+" "+string(record.StreamOf(rec)))
		}
		return err
	})
	NoError(t, err)
}
