package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"assent/internal/server/demo"
)

func TestServeDemo(t *testing.T) {
	t.Parallel()
	s := startServerWith(t, nil, "--demo")
	everyoneHasWork := func() {
		for _, person := range demo.People() {
			inbox := signInBuiltin(t, s, person.Email).text()
			wantText(t, "the inbox", inbox, person.Name)
			wantText(t, "what the sign-in page says of them", person.About, "Made-up")
			wantTrue(t, "something waits in "+inbox, regexp.MustCompile(`[1-9]\d* things? (is|are) waiting for you`).MatchString(inbox))
		}
	}
	everyoneHasWork()

	inbox := signInBuiltin(t, s, demo.Admin().Email)
	wantText(t, "the example's releases", inbox.visitor.open("/projects/service-reports/transitions?status=admitted").text(), "Check the account on every page", "Mend a typo")
	wantText(t, "its impacts", inbox.visitor.open("/projects/service-reports/impacts").text(), "1 impact is waiting", "New evidence is needed")
	wantText(t, "its inbox", inbox.text(), "At risk in staging: Sort the reports", "Say what happened")
	wantTrue(t, "production is sound", !strings.Contains(inbox.text(), "At risk in production"))
	pages := pluck(eachLook(inbox.visitor.crawl()), func(c crawled) webPage { return c.webPage })
	pages = append(pages, inbox.visitor.open("/nowhere").answers(http.StatusNotFound), inbox.form("/auth/logout").submit().follow())
	wantTrue(t, "the links lead through the example", len(pages) > 20)
	for _, page := range pages {
		wantText(t, page.url.String(), page.text(), builtinNotice)
	}

	const entries = "SELECT record_id FROM ledger ORDER BY id"
	before := columnOf[string](t, s.sql(t), entries)
	s.restart(t)
	wantList(t, "the ledger after a restart", columnOf[string](t, s.sql(t), entries), before...)
	everyoneHasWork()
}
