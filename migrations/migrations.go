// Package migrations holds the database schema, as goose migrations. The first is the baseline, which is
// the whole schema of release 1.0.0. They go forward only, and one that has been released is never edited.
package migrations

import "embed"

// Baseline is the number of the first migration. No release had an earlier schema.
const Baseline = 23

// Files holds every migration.
//
//go:embed *.sql
var Files embed.FS
