package db

import "context"

// RestoredMark is an empty schema, which says that the store came from a backup and that no server has
// dealt with that yet. It is no table, since it is made before the backup is loaded: a restore that is
// killed then leaves no store without it, and the backup's own schema may be of any version.
const RestoredMark = "assent_restored"

// MarkRestored sets the mark.
func MarkRestored(ctx context.Context, conn DBTX) error {
	_, err := conn.Exec(ctx, "CREATE SCHEMA IF NOT EXISTS "+RestoredMark)
	return err
}

// IsRestored reports whether the mark is set, or the store was loaded from a dump in some other way.
func IsRestored(ctx context.Context, conn DBTX) (marked bool, err error) {
	err = conn.QueryRow(ctx, `SELECT to_regnamespace($1) IS NOT NULL
		OR EXISTS (SELECT FROM origin WHERE table_id <> tableoid OR written_by <> xmin)`, RestoredMark).Scan(&marked)
	return marked, err
}

// UnmarkRestored removes both signs of a restore.
func UnmarkRestored(ctx context.Context, conn DBTX) error {
	_, err := conn.Exec(ctx, "UPDATE origin SET table_id = tableoid, written_by = pg_current_xact_id()::xid")
	if err == nil {
		_, err = conn.Exec(ctx, "DROP SCHEMA IF EXISTS "+RestoredMark)
	}
	return err
}
