// Package migrations holds the database schema, as goose migrations. They go forward only, and one
// that has been released is never edited.
package migrations

import "embed"

// Files holds every migration.
//
//go:embed *.sql
var Files embed.FS
