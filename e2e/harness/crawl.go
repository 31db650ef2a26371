package harness

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
	"golang.org/x/net/html"

	"assent/handlers"
)

func WantEveryRoute(t testing.TB, pages []Crawled) {
	t.Helper()
	for _, route := range pageRoutes() {
		if !slices.ContainsFunc(pages, func(p Crawled) bool { return p.Route == route }) {
			t.Errorf("no link leads to %s: add one, or give newBusyProject such a record", route)
		}
	}
}

// These bound how many pages of one kind a crawl opens. Records differ by their states, whereas one
// download, or one list under several filters at once, is much like the next.
const (
	crawledEach  = 12
	crawledAlike = 2
)

// Crawled is a page that links lead to, and the route that gave it.
type Crawled struct {
	WebPage
	Route string
	Sent  url.Values // the form to which it is the reply, if any
}

// pageRoutes returns the path of every route that reads.
func pageRoutes() (paths []string) {
	for _, route := range handlers.Routes(nil) {
		if route.Method == http.MethodGet {
			paths = append(paths, route.Path)
		}
	}
	return paths
}

// Crawl opens what links lead to from the inbox, nearest first. A record's parts, such as its list of
// answers, count as linked from it. Downloads are among the results.
func (v *Visitor) Crawl() []Crawled {
	v.T.Helper()
	return v.CrawlUpTo(crawledEach)
}

// CrawlUpTo is Crawl with another bound on the pages of one kind.
func (v *Visitor) CrawlUpTo(each int) (pages []Crawled) {
	v.T.Helper()
	routes, router := pageRoutes(), chi.NewRouter()
	for _, route := range routes {
		router.Get(route, http.NotFound)
	}
	type lead struct {
		address string
		linked  bool
	}
	queue, seen, opened := []lead{{"/inbox", true}}, map[string]bool{}, map[string]int{}
	alike := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		target, err := url.Parse(strings.TrimPrefix(queue[0].address, v.Server.URL))
		if err != nil || target.Host != "" || seen[target.RequestURI()] {
			continue
		}
		route := router.Find(chi.NewRouteContext(), http.MethodGet, target.Path)
		kind := route + "?" + queryNames(target)
		if route == "" || opened[kind] == each || alike[kind] && opened[kind] == crawledAlike {
			continue
		}
		seen[target.RequestURI()] = true
		page := v.Open(target.RequestURI())
		if !queue[0].linked && page.Status/100 == 4 {
			if page.Status == http.StatusUnprocessableEntity && target.RawQuery == "" {
				query := "?environment=" + Production
				if strings.HasSuffix(route, "/admitted") {
					query += "&revision=" + LongWord
				}
				queue = append(queue, lead{address: queue[0].address + query})
			}
			continue // it needs a parameter, or another role
		}
		opened[kind]++
		alike[kind] = !page.IsHTML() || len(target.Query()) > 1
		pages = append(pages, Crawled{WebPage: page.Answers(http.StatusOK), Route: route})
		if !page.IsHTML() {
			continue
		}
		for node := range page.Root().Descendants() {
			if href, ok := AttributeOf(node, "href"); ok && node.Data == "a" {
				queue = append(queue, lead{href, true})
			}
		}
		for _, other := range routes {
			if part, ok := strings.CutPrefix(other, route+"/"); ok && !strings.Contains(part, "{") {
				queue = append(queue, lead{address: target.EscapedPath() + "/" + part})
			} else if !strings.Contains(other, "{") {
				queue = append(queue, lead{address: other})
			}
		}
	}
	return pages
}

func queryNames(address *url.URL) string {
	return strings.Join(slices.Sorted(maps.Keys(address.Query())), "&")
}

func (p WebPage) IsHTML() bool { return strings.HasPrefix(p.Header.Get("Content-Type"), "text/html") }

// markup names the kinds of element that a page is made of, each within its parent's kind.
func (p WebPage) markup() map[string]bool {
	kindOf := func(node *html.Node) string {
		class, _ := AttributeOf(node, "class")
		name, _ := AttributeOf(node, "name")
		return node.Data + "." + class + "/" + name
	}
	kinds := map[string]bool{}
	for node := range p.Root().Descendants() {
		if node.Type == html.ElementNode {
			kinds[kindOf(node.Parent)+" > "+kindOf(node)] = true
		}
	}
	return kinds
}

// EachLook picks a few pages, richest first, that between them have every route and all the markup of the rest.
func EachLook(pages []Crawled) (picked []Crawled) {
	pages = slices.DeleteFunc(slices.Clone(pages), func(p Crawled) bool { return !p.IsHTML() })
	novel := Pluck(pages, func(p Crawled) map[string]bool {
		kinds := p.markup()
		kinds[p.Route] = true
		return kinds
	})
	for {
		best := 0
		for i := range novel {
			if len(novel[i]) > len(novel[best]) {
				best = i
			}
		}
		if len(novel) == 0 || len(novel[best]) == 0 {
			return picked
		}
		picked = append(picked, pages[best])
		shown := maps.Clone(novel[best])
		for _, kinds := range novel {
			maps.DeleteFunc(kinds, func(kind string, _ bool) bool { return shown[kind] })
		}
	}
}
