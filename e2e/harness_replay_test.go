package e2e

import (
	"bytes"

	"assent/internal/api"
	"assent/internal/bundle"
	"assent/internal/record"
	"assent/internal/replay"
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
