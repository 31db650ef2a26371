//go:build screenshots

package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"assent/internal/server/demo"
)

// manualPictures are those in docs/images. Each is of the first page on a route that has some words.
var manualPictures = []struct {
	name, person, route, words string
	width, height              int64
}{
	{"inbox", "rosa", "/inbox", "", 820, 680},
	{"question", "rosa", "/questions/{id}", "a week with no new reports", phone, 900},
	{"accept", "pavel", "/versions/{version}", "agreeing to", 820, 1240},
	{"request", "rosa", "/contracts/{key}", "Only finished reports", desktop, 800},
	{"held", "vera", "/transitions/{id}", "Approve and release", desktop, 900},
}

// TestScreenshots takes the manual's pictures or, given a folder, a picture of every look of every page.
func TestScreenshots(t *testing.T) {
	s, b := startServerWith(t, nil, "--demo"), openTab(t)
	b.prefer("light")
	pages := map[string][]crawled{}
	for _, person := range demo.People() {
		name, _, _ := strings.Cut(person.Email, "@")
		pages[name] = signInBuiltin(t, s, person.Email).visitor.crawl()
	}
	if folder := os.Getenv("ASSENT_SCREENSHOTS"); folder != "" {
		shootAll(b, pages, folder)
		return
	}
	for _, picture := range manualPictures {
		i := slices.IndexFunc(pages[picture.person], func(p crawled) bool {
			return strings.HasSuffix(p.route, picture.route) && strings.Contains(p.text(), picture.words)
		})
		wantTrue(t, "the demo has a page for the picture "+picture.name, i >= 0)
		page := pages[picture.person][i]
		b.become(page.visitor)
		inTab(b, "resizing", chromedp.EmulateViewport(picture.width, picture.height))
		b.open(page.url.String())
		shot := inTab(b, "taking "+picture.name, chromedp.CaptureScreenshot())
		noError(t, os.WriteFile(filepath.Join("..", "docs", "images", picture.name+".png"), inFewColours(t, shot), 0o600))
	}
}

// shootAll names its files as in transitions-id.vera.2.390.png: route, person, look and width.
func shootAll(b *tab, pages map[string][]crawled, folder string) {
	noError(b.t, os.MkdirAll(folder, 0o750))
	wanted, err := regexp.Compile(os.Getenv("ASSENT_SCREENSHOTS_MATCH"))
	noError(b.t, err)
	names, onRoute := map[*visitor]string{}, map[string][]crawled{}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		for _, page := range pages[name] {
			names[page.visitor], onRoute[page.route] = name, append(onRoute[page.route], page)
		}
	}
	for route, alike := range onRoute {
		short := strings.NewReplacer("/projects/{project}/", "", "/", "-", "{", "", "}", "").Replace(route)
		for i, page := range eachLook(alike) {
			for _, width := range []int64{phone, desktop} {
				file := fmt.Sprintf("%s.%s.%d.%d.png", strings.TrimPrefix(short, "-"), names[page.visitor], i+1, width)
				if wanted.MatchString(file) {
					b.become(page.visitor)
					b.resize(width)
					b.open(page.url.String())
					noError(b.t, os.WriteFile(filepath.Join(folder, file), inTab(b, "taking "+file, chromedp.FullScreenshot(100)), 0o600))
				}
			}
		}
	}
}

// inFewColours keeps a picture's 256 commonest colours, which makes its file far smaller.
func inFewColours(t *testing.T, shot []byte) []byte {
	t.Helper()
	full, err := png.Decode(bytes.NewReader(shot))
	noError(t, err)
	bounds, uses := full.Bounds(), map[color.Color]int{}
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			uses[full.At(x, y)]++
		}
	}
	commonest := slices.SortedFunc(maps.Keys(uses), func(a, b color.Color) int {
		return cmp.Or(cmp.Compare(uses[b], uses[a]), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	})
	few := image.NewPaletted(bounds, commonest[:min(len(commonest), 256)])
	draw.Draw(few, bounds, full, image.Point{}, draw.Src)
	var file bytes.Buffer
	noError(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, few))
	return file.Bytes()
}
