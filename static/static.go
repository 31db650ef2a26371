// Package static holds the files that pages load: the stylesheet, the icons, and the scripts that
// keep an open page up to date. htmx is its makers' released file, with its licence beside it.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"strings"
)

// Prefix is where the files are served.
const Prefix = "/static/"

//go:embed *.css *.svg *.js *.txt
var files embed.FS

// versions holds a hash of each file.
var versions = func() map[string]string {
	hashes := map[string]string{}
	entries, _ := files.ReadDir(".") // what is embedded can always be read
	for _, entry := range entries {
		content, _ := files.ReadFile(entry.Name())
		hashes[entry.Name()] = fmt.Sprintf("%.8x", sha256.Sum256(content))
	}
	return hashes
}()

// URL returns a file's address, which changes whenever its content does.
func URL(name string) string { return Prefix + name + "?v=" + versions[name] }

// Serve lets a browser keep a file for good under the address that URL gives. Under any other, such
// as that of an earlier release, the browser must ask each time.
func Serve(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, Prefix)
	version, exists := versions[name]
	if !exists {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "no-cache")
	if r.URL.Query().Get("v") == version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	w.Header().Set("ETag", `"`+version+`"`)
	http.ServeFileFS(w, r, files, name)
}
