package store

import (
	"testing"

	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

func TestALoadKeepsTheTransactionsOwnRevocation(t *testing.T) {
	cached := append(make([]record.Record, 0, 2), &record.Grant{Header: record.Header{ID: "grant_a", Entry: 1}})
	tx := &Tx{store: New(), Project: &facts.Project{}, terms: cached, position: &position{}}
	tx.reset(nil)

	tx.add(&record.Revocation{Header: record.Header{ID: "revocation_a", Entry: 2}, Subject: "grant_a"})
	tx.reset(nil) // as every load does

	if !tx.Records.Revoked("grant_a") {
		t.Error("the grant counts again")
	}
	if cached[:2][1] != nil {
		t.Error("the revocation reached the cache's list before it was committed")
	}
}
