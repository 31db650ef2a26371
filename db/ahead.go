package db

import "github.com/jackc/pgx/v5"

// QueueLoadRevisions is LoadRevisions, sent with the next round trip, during which it hands over its rows.
func (tx *Tx) QueueLoadRevisions(in LoadRevisionsParams, take func([]LoadRevisionsRow) error) {
	queueQuery(tx, take, loadRevisions, in.Projects, in.Revisions, in.Known, in.Kinds, in.AllReadings)
}

// QueueFindOthers is FindOthers, sent with the next round trip, during which it hands over its rows.
func (tx *Tx) QueueFindOthers(in FindOthersParams, take func([]FindOthersRow) error) {
	queueQuery(tx, take, findOthers, in.Projects, in.Keys, in.Befores, in.Limits, in.AllReadings, in.ComparedProjects, in.Environments, in.Compared)
}

func queueQuery[Row any](tx *Tx, take func([]Row) error, sql string, args ...any) {
	tx.waiting.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Row])
		if err != nil {
			return err
		}
		return take(all)
	})
}
