// Package static holds the files that pages load: the stylesheet and the icons.
package static

import "embed"

// Files is served under /static/.
//
//go:embed *.css *.svg
var Files embed.FS
