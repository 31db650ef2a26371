package e2e

import (
	"assent/internal/record"
	"assent/internal/replay"
)

// records returns the project's whole ledger, oldest first.
func (p *project) records() (all []record.Record) {
	p.t.Helper()
	conn := p.server.sql(p.t)
	defer func() { noError(p.t, conn.Close(p.t.Context())) }()
	rows, err := conn.Query(p.t.Context(), `SELECT id, kind, body FROM ledger WHERE project = $1 ORDER BY id`, p.key)
	noError(p.t, err)
	defer rows.Close()
	for rows.Next() {
		var entry int64
		var kind record.Kind
		var body []byte
		noError(p.t, rows.Scan(&entry, &kind, &body))
		rec, err := record.Decode(kind, entry, body)
		noError(p.t, err)
		all = append(all, rec)
	}
	noError(p.t, rows.Err())
	return all
}

func replayed(records []record.Record, exact bool) error {
	r := replay.New()
	r.Exact = exact
	for _, rec := range records {
		if err := r.Add(rec); err != nil {
			return err
		}
	}
	return r.End()
}

// wantReplayed requires every decision to follow from the records before it, on the very facts that the server had.
func (p *project) wantReplayed() {
	p.t.Helper()
	noError(p.t, replayed(p.records(), true))
}
