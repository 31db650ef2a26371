// Package static holds the files that pages load: the stylesheet, the icons, and the scripts that
// keep an open page up to date. htmx is its makers' released file, with its licence beside it.
package static

import "embed"

// Files is served under /static/.
//
//go:embed *.css *.svg *.js *.txt
var Files embed.FS
