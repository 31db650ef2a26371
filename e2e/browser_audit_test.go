package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"assent/internal/model/access"
)

// TestBrowserFindsNoFaultOnAnyPage has axe-core read each look of each page, and measures its width.
func TestBrowserFindsNoFaultOnAnyPage(t *testing.T) {
	t.Parallel()
	p := newBusyProject(t, shared, 1, 3)
	var pages []crawled
	for _, v := range p.everyone() {
		pages = append(pages, v.crawl()...)
	}
	wantEveryRoute(t, pages)
	pages = slices.Concat(pages, refusedForms(pages), rarePages(t, p))

	b := openTab(t)
	b.addAuditor()
	looks := eachLook(pages)
	t.Logf("%d looks among %d pages", len(looks), len(pages))
	for _, look := range looks {
		b.show(look)
		for _, fault := range b.faults() {
			t.Errorf("%s (%d at %s): %s", look.route, look.status, look.url.RequestURI(), fault)
		}
	}

	// The audit can fail.
	inTab(b, "spoiling the page", chromedp.Evaluate[bool](`{
		const faint = document.querySelector("main").appendChild(document.createElement("p"));
		faint.textContent = "Faint in the dark";
		faint.style.cssText = "color: #222; width: 500px";
		Object.assign(faint.parentNode.appendChild(document.createElement("p")), { textContent: "Faint in the light" }).style.color = "#eee";
		true }`))
	wantText(t, "the faults of a spoilt page", fmt.Sprint(b.faults()), "light: color-contrast", "dark: color-contrast", "390 pixels: scrolls sideways")
	b.wantQuietConsole()
}

func wantEveryRoute(t testing.TB, pages []crawled) {
	t.Helper()
	for _, route := range pageRoutes() {
		if !slices.ContainsFunc(pages, func(p crawled) bool { return p.route == route }) {
			t.Errorf("no link leads to %s: add one, or give newBusyProject such a record", route)
		}
	}
}

// refusedForms sends each kind of form that takes text with text that no form takes.
func refusedForms(pages []crawled) (refused []crawled) {
	tried := map[string]bool{}
	for _, source := range pages {
		if !strings.Contains(source.html, "<textarea") && !strings.Contains(source.html, `type="text"`) {
			continue
		}
		for node := range source.root().Descendants() {
			action, _ := attributeOf(node, "action")
			if method, _ := attributeOf(node, "method"); node.Data != "form" || method != "post" {
				continue
			}
			for field := range node.Descendants() {
				if kind, _ := attributeOf(field, "type"); field.Data == "textarea" || kind == "text" {
					name, _ := attributeOf(field, "name")
					kind := source.route + " " + path.Base(action) + " " + name
					if tried[kind] {
						break
					}
					tried[kind] = true
					form := webForm{visitor: source.visitor, action: action, fields: fieldsUnder(node)}.set(name, awkward("Typed\x00"))
					shown := form.submit()
					wantTrue(source.visitor.t, action+" refuses a NUL in "+name, shown.status/100 == 4)
					refused = append(refused, crawled{webPage: shown, route: source.route, sent: form.fields})
					break
				}
			}
		}
	}
	return refused
}

// rarePages are those to which no link leads in a busy project: errors, first steps, and signing in and out.
func rarePages(t *testing.T, p busyProject) (pages []crawled) {
	add := func(name string, shown webPage, status int) {
		pages = append(pages, crawled{webPage: shown.answers(status), route: name})
	}
	send := func(name string, form webForm, status int) {
		delete(form.fields, "_key") // the browser sends it again
		pages = append(pages, crawled{webPage: form.submit().answers(status), route: name, sent: maps.Clone(form.fields)})
	}
	requester, admin := p.requester.signIn(), p.admin.signIn()
	add("no such page", requester.open("/"+longWord), http.StatusNotFound)
	add("a wrong parameter", requester.open(p.path("contracts")+"?limit="+longWord), http.StatusUnprocessableEntity)
	add("a stranger's inbox", p.person("stranger").signIn().open("/inbox"), http.StatusOK)
	add("signed out", requester.open("/auth/signed-out"), http.StatusOK)
	send("a new token", admin.open(p.path("tokens")).form("/tokens").set("name", awkward("New")).set("roles", string(access.Implementer)), http.StatusCreated)
	tried := admin.open(p.path("policy")).form("/policy").set("document", policyWith("after: staging"))
	tried.action += "/preview"
	send("a policy's preview", tried, http.StatusCreated)
	forbidden := admin.open(p.path("policy")).form("/policy")
	forbidden.visitor = requester
	send("a forbidden form", forbidden, http.StatusForbidden)
	send("a stale form", admin.open(p.path("policy")).form("/policy").set("base", "1").set("document", policyWith()), http.StatusConflict)

	empty := newProject(t)
	pages = slices.Concat(pages, empty.admin.signIn().crawl(), empty.requester.signIn().crawl())
	first := signInBuiltin(t, startServerWith(t, nil), "admin@example.com")
	add("an empty install", first, http.StatusOK)
	chooser := first.visitor.open("/auth/login").follow()
	chooser.url.Path, chooser.url.RawQuery = "/auth/login", ""
	add("signing in", chooser, http.StatusOK)
	return pages
}

// show has the browser ask for a page as its visitor did.
func (b *tab) show(look crawled) {
	b.t.Helper()
	b.become(look.visitor)
	if look.sent == nil {
		b.loadAnswering(look.status, "opening "+look.url.String(), chromedp.Navigate(look.url.String()))
		return
	}
	if site := look.visitor.server.url; !strings.HasPrefix(b.address(), site+"/") {
		b.open(site + "/auth/signed-out")
	}
	b.loadAnswering(look.status, "posting to "+look.url.String(), chromedp.Evaluate[chromedp.Void](
		fmt.Sprintf(`auditor.post(%s, %s)`, mustJSON(look.url.String()), mustJSON(look.sent))))
}

// addAuditor puts axe-core and testdata/auditor.js into every page, past its Content-Security-Policy.
func (b *tab) addAuditor() {
	b.t.Helper()
	for _, file := range []string{"provider/node_modules/axe-core/axe.min.js", "testdata/auditor.js"} {
		source, err := os.ReadFile(file)
		if err != nil {
			b.t.Fatalf("%v. Run: (cd e2e/provider && npm ci)", err)
		}
		tell(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: string(source)})
	}
}

// faults runs all of axe-core's rules once, and again those that another scheme or width could break.
func (b *tab) faults() (faults []string) {
	b.t.Helper()
	run := func(when, script string) {
		for _, fault := range inTab(b, script, chromedp.Evaluate[[]string](script, chromedp.EvalAwaitPromise)) {
			faults = append(faults, when+": "+fault)
		}
	}
	b.prefer("light")
	b.resize(desktop)
	run("1280 pixels", `auditor.sideways()`)
	run("light", `auditor.axe()`)
	run("light", `auditor.contrast("light")`)
	b.prefer("dark")
	b.resize(phone)
	run("390 pixels", `auditor.sideways()`)
	run("dark", `auditor.axe(["link-in-text-block", "target-size", "scrollable-region-focusable", "link-name", "button-name"])`)
	run("dark", `auditor.contrast("dark")`)
	return faults
}
