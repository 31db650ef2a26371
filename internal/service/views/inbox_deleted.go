package views

import (
	"cmp"
	"fmt"

	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/service/contracts"
)

// deletedFile asks a contract's requesters to retire it, while a held or a live release has deleted its file.
func (s *sorter) deletedFile(history *contract.History) {
	var revisions []string
	for _, state := range s.held {
		revisions = append(revisions, state.Release.Revision)
	}
	for _, live := range s.live {
		revisions = append(revisions, live.Revision)
	}
	var first *record.Submission
	for _, name := range revisions {
		first = cmp.Or(first, s.tx.Revision(name).Deletion(history.Key))
	}
	if first == nil || history.Agreed() == 0 {
		return
	}
	item := api.InboxItem{
		Kind: api.ToRetire, ID: history.Key, Title: history.Definition(history.Latest()).Title, URL: s.tx.URL("contracts", history.Key),
		Subject: api.InboxSubject{Contract: history.Key},
		Detail: fmt.Sprintf("Its file is deleted by “%s”, as when work is reverted. If it is no longer wanted, a requester must retire it. "+
			"If it is, ask for the work and its file to be put back.", s.tx.ChangeName(first.Revision)),
		Blocking: s.holds(func(r reason.Reason) bool { return r.FileDeleted && r.Contract == history.Key }),
	}
	// Each later release lacks the file too, and is no news.
	since := &record.Header{ID: history.Version(history.Latest()).ID, By: first.By, At: first.At}
	s.add(contracts.MayRetire(s.tx, history) == nil, since, item)
}
