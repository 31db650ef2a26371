package e2e

import (
	"bytes"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"assent/internal/api"
	"assent/internal/audit/bundle"
	"assent/internal/audit/replay"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
)

// audited is a project's export, with the key that an auditor has.
type audited struct {
	data  []byte
	trust bundle.Trust
}

func (p *project) audited(query string) audited {
	p.t.Helper()
	reply := get[api.None](p.admin, "/export"+query)
	reply.require(200)
	return audited{reply.body, bundle.Trust{Key: get[api.LedgerKey](p.admin.atRoot(), "/ledger/key").ok().Key}}
}

func (a audited) records() (all []record.Record, _ error) {
	_, err := bundle.Read(bytes.NewReader(a.data), a.trust, func(item bundle.Item) error {
		all = append(all, item.Record)
		return nil
	})
	return all, err
}

// records returns the project's whole ledger, in the order of its tree.
func (p *project) records() []record.Record {
	p.t.Helper()
	all, err := p.audited("").records()
	noError(p.t, err)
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

// wantVerified requires the project's export to pass as it would for an auditor.
func (p *project) wantVerified() {
	p.t.Helper()
	export := p.audited("?files=true")
	_, err := bundle.Verify(bytes.NewReader(export.data), export.trust)
	noError(p.t, err)
}

// wantReplayed also requires each decision to be replayed on the very facts that the server had.
func (p *project) wantReplayed() {
	p.t.Helper()
	noError(p.t, replayed(p.records(), true))
}

// wantLoadedAsFromEveryRecord compares what the store loads for each candidate with the whole ledger,
// and then hands both to a further check.
func (p *project) wantLoadedAsFromEveryRecord(pool *pgxpool.Pool, candidates []api.Candidate, further func(*facts.Project, *service.Tx, api.Candidate)) {
	t := p.t
	t.Helper()
	s, err := service.New(pool, service.Config{})
	noError(t, err)
	p.wantReplayed()
	all := p.everyRecord()
	for _, c := range candidates {
		tx, err := service.Read(t.Context(), s, service.System(), p.key, func(tx *service.Tx) (*service.Tx, error) {
			return tx, tx.LoadRevisions(t.Context(), c.Revision)
		})
		noError(t, err)
		all.Policy, all.Records.Entries = tx.Policy, tx.Records.Entries
		for _, environment := range tx.Policy.Names {
			subject := subjectOf(c, environment)
			wantEqual(t, "the facts", string(mustJSON(tx.Build(subject))), string(mustJSON(all.Build(subject))))
		}
		wantEqual(t, "what was read", tx.Read(c.Revision), all.Read(c.Revision))
		loaded := slices.Concat(tx.Records.Entries, tx.Records.Contracts[orders].Entries)
		for _, revision := range tx.Records.Revisions {
			loaded = append(loaded, revision.Entries...)
		}
		wantEqual(t, "what was loaded", slices.Sorted(slices.Values(loaded)), tx.Read(c.Revision))
		further(all, tx, c)
	}
}

func subjectOf(c api.Candidate, environment string) facts.Subject {
	return facts.Subject{ReleaseSubject: record.ReleaseSubject{Candidate: c.ID, Revision: c.Revision}, Environment: environment}
}
