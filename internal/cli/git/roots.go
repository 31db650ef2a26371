package git

import (
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// Roots returns the names by which tools' reports call the top of the checkout: its folder, and
// the path of a Go module that starts there.
func (c *Checkout) Roots() []string {
	data, _ := os.ReadFile(filepath.Join(c.Root, "go.mod")) // most checkouts have none
	if module := modfile.ModulePath(data); module != "" {
		return []string{c.Root, module}
	}
	return []string{c.Root}
}
