package server_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	. "assent/e2e/harness"
	"assent/internal/server/demo"
)

func TestServeDemo(t *testing.T) {
	t.Parallel()
	s := StartServerWith(t, nil, "--demo")
	everyoneHasWork := func() {
		for _, person := range demo.People() {
			inbox := SignInBuiltin(t, s, person.Email).Text()
			WantText(t, "the inbox", inbox, person.Name)
			WantText(t, "what the sign-in page says of them", person.About, "Made-up")
			WantTrue(t, "something waits in "+inbox, regexp.MustCompile(`[1-9]\d* things? (is|are) waiting for you`).MatchString(inbox))
		}
	}
	everyoneHasWork()

	inbox := SignInBuiltin(t, s, demo.Admin().Email)
	WantText(t, "the example's releases", inbox.Visitor.Open("/projects/service-reports/transitions?status=admitted").Text(), "Check the account on every page", "Mend a typo")
	request := inbox.Visitor.Open("/projects/service-reports/contracts/latest-reports/versions/2").Text()
	WantText(t, "whose words the request is", request, "Every Monday I log in", "asked for this")
	WantTrue(t, "none of them is the agent's", !strings.Contains(request, "Said to be asked for") && !strings.Contains(request, "describes it as"))
	WantText(t, "its impacts", inbox.Visitor.Open("/projects/service-reports/impacts").Text(), "1 impact is waiting", "New evidence is needed")
	WantText(t, "its inbox", inbox.Text(), "At risk in staging: Sort the reports", "Say what happened")
	WantTrue(t, "production is sound", !strings.Contains(inbox.Text(), "At risk in production"))
	log := inbox.Visitor.Open("/projects/service-reports/release-log?environment=production&before=" + time.Now().AddDate(0, 0, -7).Format(time.DateOnly)).Text()
	WantText(t, "what happened over a week ago", log, "made-up", "Fetch the first page", "Without the gate", "Rollback", "Withdrawn")
	WantText(t, "its problems", inbox.Visitor.Open("/projects/service-reports/contracts/latest-reports/problems").Text(), "Harbour Street", "only eight reports")
	WantItems(t, "the time that its records are out of order by", ColumnOf[string](t, s.SQL(t), `SELECT back::text FROM (
		SELECT lag(at) OVER (ORDER BY id) - at AS back FROM (SELECT id, record_time(convert_from(body, 'UTF8')::jsonb) AS at FROM ledger) l) o WHERE back > '1 minute'`))
	pages := Pluck(EachLook(inbox.Visitor.Crawl()), func(c Crawled) WebPage { return c.WebPage })
	pages = append(pages, inbox.Visitor.Open("/nowhere").Answers(http.StatusNotFound), inbox.Form("/auth/logout").Submit().Follow())
	WantTrue(t, "the links lead through the example", len(pages) > 20)
	for _, page := range pages {
		WantText(t, page.URL.String(), page.Text(), BuiltinNotice)
	}

	const entries = "SELECT record_id FROM ledger ORDER BY id"
	before := ColumnOf[string](t, s.SQL(t), entries)
	s.Restart(t)
	WantList(t, "the ledger after a restart", ColumnOf[string](t, s.SQL(t), entries), before...)
	everyoneHasWork()
}
