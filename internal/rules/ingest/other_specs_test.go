package ingest_test

import (
	"strings"
	"testing"

	lt "assent/internal/audit/ledgertest"
	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/internal/rules/ingest"
)

func TestOneSpecsTestNeverCountsForAnothers(t *testing.T) {
	const two = "orders orders-export"
	for _, row := range []struct {
		governing string
		byKey     bool
		test      string
		want      string
	}{
		{two, true, "orders_export.test_fr_1", "orders-export satisfies"},
		{two, false, "orders_export.test_fr_1", "orders-export satisfies"},
		{two, true, "orders.test_fr_1", "orders satisfies"},
		{two, false, "FAIL orders.test_fr_1", "orders violates"},
		{two, false, "test_fr_1", "warned"},
		{two, false, "FAIL test_fr_1", "orders violates orders-export violates"},
		{"orders refunds", true, "refunds.test_fr_1_of_orders", "warned"},
		{"001-orders 002-refunds", false, "refunds.test_fr_1", "002-refunds satisfies"},
		{"orders", false, "test_fr_1", "orders satisfies"},
		// The project also has orders-archive, which does not govern.
		{"orders", true, "orders_archive.test_fr_1", ""},
		{"orders", false, "orders_archive.test_fr_1", "warned"},
	} {
		l, keys := lt.New(t), strings.Fields(row.governing)
		for _, key := range keys {
			mentions := "FR-1"
			if row.byKey {
				mentions += ", " + key
			}
			l.Agree(key, lt.Checked("FR-1", "method: test, mentions: ["+mentions+"]"))
		}
		file, err := evidence.Read(strings.NewReader(lt.JUnit(row.test)))
		if err != nil {
			t.Fatal(err)
		}
		read, err := ingest.Interpret(l.Submit(keys...).Records(), &record.Evidence{}, file, append(keys, "orders-archive")...)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, result := range read.Results {
			got = append(got, result.Contract, string(result.Verdict))
		}
		if strings.Contains(strings.Join(read.Warnings, ""), "could be another contract's") {
			got = append(got, "warned")
		}
		if strings.Join(got, " ") != row.want {
			t.Errorf("%+v gives %q", row, got)
		}
	}
}
