package db

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Entry is a record on its way into the ledger.
type Entry struct {
	Kind, RecordID, Topic string
	Body                  []byte
	// Table is that of its kind, or empty if it has none. It is never a user's text.
	Table string
	// Row is the record as that table has it.
	Row []byte
	// ID is set by InsertEntries.
	ID *int64
}

// ReserveEntries draws some ids with the next round trip, so that the next InsertEntries needs none for that.
func (tx *Tx) ReserveEntries(count int) {
	ahead(tx, &tx.reserved, pgx.RowTo[int64], "SELECT nextval('ledger_id_seq') FROM generate_series(1, $1::integer)", count)
}

// intoLedger leaves the entry pending, for the sequencer.
const intoLedger = `WITH entry AS (
	INSERT INTO ledger (id, project, kind, record_id, topic, body) OVERRIDING SYSTEM VALUE VALUES ($1, $2, $3, $4, $2 || ' ' || nullif($5, ''), $6)
), pending AS (INSERT INTO pending_entries (project, entry) VALUES ($2, $1)) `

// InsertEntries stores entries in their order with the next round trip, each with its row. That
// statement is not sqlc's, which cannot take a table's name.
func (tx *Tx) InsertEntries(ctx context.Context, project string, entries []Entry) error {
	if len(tx.reserved) < len(entries) {
		tx.ReserveEntries(len(entries))
		if err := tx.Flush(ctx); err != nil {
			return err
		}
	}
	for i, e := range entries {
		if *e.ID = tx.reserved[i]; e.Table == "" {
			tx.waiting.Queue(intoLedger+"SELECT", *e.ID, project, e.Kind, e.RecordID, e.Topic, e.Body)
		} else {
			tx.waiting.Queue(intoLedger+"INSERT INTO "+e.Table+" (entry, record) VALUES ($1, $7)", *e.ID, project, e.Kind, e.RecordID, e.Topic, e.Body, e.Row)
		}
	}
	tx.reserved = tx.reserved[len(entries):]
	return nil
}

// LoadRevisionAhead has LoadRevisions fill in the rows of one revision with the next round trip.
func (tx *Tx) LoadRevisionAhead(rows *[]LoadRevisionsRow, project, revision string, known int64) {
	ahead(tx, rows, pgx.RowToStructByPos[LoadRevisionsRow], loadRevisions, []string{project}, []string{revision}, []int64{known})
}

// GetReplyAhead has GetReply fill in its row, if there is one, with the next round trip.
func (tx *Tx) GetReplyAhead(rows *[]GetReplyRow, key string) {
	ahead(tx, rows, pgx.RowToStructByPos[GetReplyRow], getReply, key)
}

// FileErasedAhead has FileErased give its one row with the next round trip.
func (tx *Tx) FileErasedAhead(erased *[]bool, project, digest string) {
	ahead(tx, erased, pgx.RowTo[bool], fileErased, project, digest)
}

func ahead[Row any](tx *Tx, into *[]Row, read pgx.RowToFunc[Row], sql string, args ...any) {
	tx.waiting.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
		*into, err = pgx.CollectRows(rows, read)
		return err
	})
}
