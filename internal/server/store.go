package server

import "assent/internal/base/duration"

// StoreFlags is the flags about how the database is reached, and what it keeps.
type StoreFlags struct {
	DatabasePooler bool              `env:"ASSENT_DATABASE_POOLER" help:"Say that --database-url is that of a pooler in transaction mode, such as PgBouncer."`
	KeepFiles      duration.Duration `env:"ASSENT_KEEP_FILES" placeholder:"TIME" help:"Delete an evidence file this long after its latest upload, such as 90d. Its digest and results stay. Unless given, files are kept."`
}
