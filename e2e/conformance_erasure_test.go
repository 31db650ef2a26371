package e2e

import (
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"assent/internal/api"
	"assent/internal/audit/checkpoint"
	"assent/internal/base/digest"
	"assent/internal/model/record"
)

// disguisedErasure has the operator pass a failure off as an erased comment. The tree stays the same,
// so a kept checkpoint cannot show it.
func disguisedErasure(s scene) api.Candidate {
	c := s.tested(promising("totals"))
	failure := s.ci.upload(c, failing("totals")).ok()
	s.reviewer.classify(failure, record.TestDefect).ok()
	comment := s.reviewer.comment("/contracts/"+orders, "Ring me on 555 0100.").ok()
	s.ship(c)
	since := []string{"--since", get[api.Checkpoint](s.reviewer, "/checkpoint").ok().Note}
	s.admin.erase(comment.ID).ok()

	records := s.exportedRecords()
	erasure := records[len(records)-1].(*record.Erasure)
	want := "It records 1 erasure"
	switch s.fault {
	case "unrecorded":
		records, want = records[:len(records)-1], "no record says that it was erased"
	case "by-no-admin":
		erasure.By, want = records[slices.IndexFunc(records, func(r record.Record) bool { return r.Head().ID == comment.ID })].Head().By, "which is not for"
	case "a-failure":
		records, want = disguised(s, records, failure, *erasure), "another record was removed"
	case "a-failure-before-the-upgrade":
		records[0].(*record.Project).CommentDigests, since = false, nil
		records, want = disguised(s, records, failure, *erasure), "no decision reads a comment"
	}
	wantText(s.t, "what verify says", s.verifyExits(either(s, 0, 2), s.signedByOperator(records), since...), want)
	return c
}

// disguised leaves only the hash of an upload's results, with an erasure that calls them a comment.
func disguised(s scene, records []record.Record, upload api.Evidence, erasure record.Erasure) []record.Record {
	at := slices.IndexFunc(records, func(r record.Record) bool {
		reading, ok := r.(*record.Reading)
		return ok && reading.Evidence == upload.ID
	})
	head := *records[at].Head()
	body, err := digest.Canonical(records[at])
	noError(s.t, err)
	leaf := tlog.RecordHash(checkpoint.Leaf(head.Entry, string(head.Kind), body)).String()
	head.ID, head.Kind = "comment_disguised", "comment"
	records[at] = &record.Comment{Header: head, Subject: record.ContractSubject(orders), Leaf: leaf}
	erasure.ID, erasure.Entry, erasure.Subject, erasure.Leaf = "erasure_disguised", erasure.Entry+1, head.ID, leaf
	return append(records, &erasure)
}
