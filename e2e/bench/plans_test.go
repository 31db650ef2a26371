package bench_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"assent/db"
	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/service"
)

// plannedFeatures is the fewest rows in any table that grows, so a scan of that many has read a history.
const plannedFeatures = 250

// longHotScans makes the hot requests of a new server, which has nothing cached, and returns the scans
// that read a history. Authentication is part of each: by a token, by a session and by an ID token.
func longHotScans(p SeededProject, t testing.TB, databaseURL string, settings map[string]string) []string {
	t.Helper()
	var watch planWatch
	var all []ranPlan
	p = on(p, t, ServeInProcess(t, databaseURL, watch.on(settings)))
	for _, request := range append(p.HotRequests(),
		HotRequest{Name: "submit-and-upload", Make: func() { p.Commit("Show the dates", Orders) }},
		HotRequest{Name: "inbox-by-api", Make: func() { p.Requester.Inbox() }},
	) {
		plans := watch.during(request.Make)
		WantTrue(t, "the plans of "+request.Name+" are seen", len(plans) > 0)
		all = append(all, plans...)
	}
	return longScans(all, plannedFeatures)
}

// on returns the project as another server of its database has it, for a subtest.
func on(p SeededProject, t testing.TB, s *Server) SeededProject {
	moved := *p.Project
	moved.T, moved.Server, p.Project = t, s, &moved
	for _, who := range []**Caller{&moved.Admin, &moved.Requester, &moved.Reviewer, &moved.Agent, &moved.CI} {
		c := **who
		c.T, c.Server, *who = t, s, &c
	}
	return p
}

var planModes = []string{"force_custom_plan", "force_generic_plan"}

// asIfLarge has the planner read as few rows as its indexes allow. Left alone, it rightly reads a table of a few pages whole.
func asIfLarge(mode string) map[string]string {
	return map[string]string{
		"plan_cache_mode": mode, "cpu_tuple_cost": "100", "jit": "off", "enable_seqscan": "off", "enable_hashjoin": "off", "enable_mergejoin": "off",
	}
}

func TestLongHistory(t *testing.T) {
	t.Parallel()
	databaseURL := NewDatabase(t)
	s := ServeInProcess(t, databaseURL, func(*pgx.ConnConfig) {})
	seeded, quiet := seedStore(t, s, databaseURL, storeSize{features: plannedFeatures, candidatesEach: 10})
	conn, err := pgx.Connect(t.Context(), databaseURL)
	NoError(t, err)
	defer func() { NoError(t, conn.Close(t.Context())) }()

	for _, mode := range planModes {
		t.Run("no hot query reads it, with "+mode, func(t *testing.T) {
			WantEqual(t, "the long scans", strings.Join(longHotScans(seeded, t, databaseURL, asIfLarge(mode)), "\n"), "")
			WantEqual(t, "those of a quiet project beside it", strings.Join(longHotScans(quiet, t, databaseURL, asIfLarge(mode)), "\n"), "")
		})
	}

	t.Run("a search goes through it in parts, and misses nothing", func(t *testing.T) {
		p := on(seeded, t, s)
		first := Get[api.List[api.Entry]](p.Admin, "/ledger?by=operator").OK()
		WantTrue(t, "the first part stops short", len(first.Items) == 0 && first.Next != nil)
		rest := Get[api.List[api.Entry]](p.Admin, "/ledger?by=operator&cursor="+url.QueryEscape(*first.Next)).OK()
		WantTrue(t, "the second has what the operator did, and is the last", len(rest.Items) > 0 && rest.Next == nil)

		const founding = "/ledger?q=created+the+project"
		searched := Get[api.List[api.Entry]](p.Admin, founding).OK()
		WantEqual(t, "where a search by words stops", *searched.Next, *first.Next)
		WantList(t, "what it finds further back", EntryKinds(ListOf[api.Entry](p.Admin, founding+"&cursor="+url.QueryEscape(*searched.Next))), "project")

		WantText(t, "the first part's page", p.Admin.SignIn().Open(p.Path("ledger")+"?by=operator").Text(), "Nothing matches so far.", "Search further back")

		ids := ColumnOf[string](t, conn, "SELECT record_id FROM ledger WHERE project = '"+p.Key+"' ORDER BY id DESC")
		next := ListOf[api.Entry](p.Admin, "/ledger?limit=1&cursor="+url.QueryEscape(*first.Next))
		WantEqual(t, "where the second starts", TheOnly(t, next).ID, ids[service.MostSearched])
	})

	t.Run("the sweep finds a doubt of any age, once", func(t *testing.T) {
		Execute(t, conn, "UPDATE open_dispatches SET due = due - interval '3 days'")
		q := db.New(conn)
		unswept := func() (effects []string) {
			projects, err := q.ListUnsweptDoubts(t.Context())
			NoError(t, err)
			for _, doubts := range projects {
				effects = append(effects, doubts.Effects...)
			}
			return effects
		}
		doubts := unswept()
		WantEqual(t, "the doubts", len(doubts), 2)
		NoError(t, q.MarkSwept(t.Context(), doubts[:1]))
		WantList(t, "those left", unswept(), doubts[1])
	})

	t.Run("a dropped index is noticed", func(t *testing.T) {
		// Without the first the table is read whole, and without the second the project's part of another index.
		Execute(t, conn, "DROP INDEX ledger_topics, releases_project_environment_entry_idx")
		WantText(t, "the long scans", strings.Join(longHotScans(seeded, t, databaseURL, asIfLarge(planModes[0])), "\n"), "Scan of ledger", "Scan of releases")
	})
}
