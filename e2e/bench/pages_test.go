package bench_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
	"assent/internal/model/record"
)

// heaviestPage is the most that a page may weigh, compressed, with all that it loads.
const heaviestPage = 150_000

// loads returns the addresses of the styles, scripts and pictures that a page names.
func loads(p WebPage) (addresses []string) {
	for node := range p.Root().Descendants() {
		address, ok := AttributeOf(node, "src")
		if node.Data == "link" {
			address, ok = AttributeOf(node, "href")
		}
		if ok && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// weigh returns the bytes that the server sends for an address to a browser that takes gzip.
func weigh(v *Visitor, address string) int64 {
	v.T.Helper()
	request, err := http.NewRequestWithContext(v.T.Context(), http.MethodGet, v.Server.URL+address, nil)
	NoError(v.T, err)
	request.Header.Set("Accept-Encoding", "gzip")
	response, err := v.Client.Do(request)
	NoError(v.T, err)
	defer func() { _ = response.Body.Close() }()
	WantEqual(v.T, "the status of "+address, response.StatusCode, http.StatusOK)
	size, err := io.Copy(io.Discard, response.Body)
	NoError(v.T, err)
	return size
}

// wholeLedger lists the routes that are no pages, but downloads that grow with the project.
var wholeLedger = []string{"/projects/{project}/export", "/projects/{project}/ledger.csv", "/projects/{project}/releases.csv"}

// pageCost is the most that any page on one route took.
type pageCost struct{ queries, bytes int64 }

func crawlAll(p BusyProject) (pages []Crawled) {
	for _, v := range p.Everyone() {
		pages = append(pages, v.Crawl()...)
	}
	WantEveryRoute(p.T, pages)
	return pages
}

// crowdedProject has 300 standing contracts, and 50 held releases that are green, untested or conflicted.
func crowdedProject(t testing.TB, s *Server) *Project {
	const standing, held, claimsEach = 300, 50, 50
	p := s.NewProject(t)
	var keys []string
	for i := range standing {
		key := fmt.Sprintf("promise-%03d", i)
		p.Agree(key, Promising(key))
		keys = append(keys, key)
		if len(keys)%claimsEach == 0 {
			p.CI.Deploy(p.Ship(p.Passed(p.Submit(keys[len(keys)-claimsEach:]...), keys...)).Release, api.Succeeded).OK()
		}
	}
	for i := range held {
		c := p.Agent.Submit(api.NewCandidate{Revision: FreshRevision(), Subject: fmt.Sprint("Change number ", i), Authors: api.Names{p.Email("author")}}).OK()
		if i%3 > 0 {
			p.Passed(c, keys...)
		}
		if i%3 > 1 {
			p.CI.Upload(c, Failing(keys[i])).OK()
		}
		p.CI.Request(c, Production).HasStatus(record.Held)
	}
	return p
}

func costsOf(pages []Crawled, counter *QueryCounter) map[string]pageCost {
	costs, weights := map[string]pageCost{}, map[string]int64{}
	for _, page := range pages {
		if slices.Contains(wholeLedger, page.Route) {
			continue
		}
		var bytes int64
		queries := counter.Again(func() { bytes = weigh(page.Visitor, page.URL.RequestURI()) })
		for _, address := range loads(page.WebPage) {
			if weights[address] == 0 {
				weights[address] = weigh(page.Visitor, address)
			}
			bytes += weights[address]
		}
		costs[page.Route] = pageCost{max(costs[page.Route].queries, queries), max(costs[page.Route].bytes, bytes)}
	}
	return costs
}

// BenchmarkPages sets every page of a small project against those of two large ones.
func BenchmarkPages(b *testing.B) {
	s, counter := StartCountedServer(b)
	few := costsOf(crawlAll(NewBusyProject(b, s, 1, 3)), counter)
	b.Run("ten times the records and 100 obligations", func(b *testing.B) {
		busy := NewBusyProject(b, s, 10, 100)
		wantFlat(b, few, func() map[string]pageCost { return costsOf(crawlAll(busy), counter) })
	})
	b.Run("300 standing contracts and 50 held releases", func(b *testing.B) {
		p := crowdedProject(b, s)
		wantFlat(b, few, func() map[string]pageCost {
			const each = 3 // one for each state of a held release
			return costsOf(slices.Concat(p.Reviewer.SignIn().CrawlUpTo(each), p.Requester.SignIn().CrawlUpTo(1), p.Admin.SignIn().CrawlUpTo(1)), counter)
		})
	})
}

// wantFlat fails for each page that is too heavy, or that makes more queries than in the small project.
func wantFlat(b *testing.B, few map[string]pageCost, measure func() map[string]pageCost) {
	var many map[string]pageCost
	for b.Loop() {
		many = measure()
	}
	var most pageCost
	for _, route := range slices.Sorted(maps.Keys(many)) {
		cost := many[route]
		if cost.queries > few[route].queries {
			b.Errorf("%s makes %d queries in a large project, and %d in a small one", route, cost.queries, few[route].queries)
		}
		if cost.bytes >= heaviestPage {
			b.Errorf("%s weighs %d bytes with all that it loads, and must stay under %d", route, cost.bytes, heaviestPage)
		}
		if testing.Verbose() {
			b.Logf("%2d queries, %3d KB: %s", cost.queries, cost.bytes/1000, route)
		}
		most = pageCost{max(most.queries, cost.queries), max(most.bytes, cost.bytes)}
	}
	WantTrue(b, "the tracer sees the queries", most.queries > 0)
	b.ReportMetric(float64(most.queries), "most-queries/page")
	b.ReportMetric(float64(most.bytes)/1000, "most-KB/page")
}

func TestBrowsersKeepStaticFilesUntilTheyChange(t *testing.T) {
	p := ParallelProject(t)
	v := p.Requester.SignIn()
	addresses := loads(v.Open("/inbox"))
	WantTrue(t, "the page loads a stylesheet and scripts", len(addresses) >= 3)
	versions := map[string]string{}
	for _, address := range addresses {
		file := v.Open(address).Answers(http.StatusOK)
		WantText(t, address, file.Header.Get("Cache-Control"), "immutable")
		path, version, _ := strings.Cut(address, "?v=")
		if other, taken := versions[version]; taken {
			WantEqual(t, "a file with the version of "+address, other, file.HTML)
		}
		versions[version] = file.HTML
		WantEqual(t, "keeping "+path+" for an earlier release's page", v.Open(path+"?v=earlier").Answers(http.StatusOK).Header.Get("Cache-Control"), "no-cache")
	}
	v.Open("/static/nothing.css").Answers(http.StatusNotFound)
}
