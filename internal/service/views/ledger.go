package views

import (
	"context"
	"encoding/json"

	"assent/db"
	"assent/internal/api"
	"assent/internal/record"
	"assent/internal/service"
)

// Entries lists the project's records as the ledger keeps them, newest first.
func (o Ops) Entries(ctx context.Context, caller service.Caller, in api.ListIn) (api.List[api.Entry], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.Entry], error) {
		rows, next, err := service.Page(in.Paging, func(w service.Window) ([]db.ListEntriesRow, error) {
			return tx.Q.ListEntries(ctx, tx.Key, w.Before, w.Most)
		}, func(row db.ListEntriesRow) int64 { return row.ID })
		list := api.List[api.Entry]{Items: make([]api.Entry, len(rows)), Next: next}
		for i := 0; i < len(rows) && err == nil; i++ {
			list.Items[i], err = entryView(rows[i].Body)
		}
		return list, err
	})
}

// Entry returns any record of the project by its id, as the ledger keeps it.
func (o Ops) Entry(ctx context.Context, caller service.Caller, in api.ByID) (api.Entry, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Entry, error) {
		body, err := tx.Q.GetEntry(ctx, tx.Key, in.ID)
		if err != nil {
			return api.Entry{}, service.Found(err, "record", in.ID)
		}
		return entryView(body)
	})
}

func entryView(body []byte) (api.Entry, error) {
	var head record.Header
	err := json.Unmarshal(body, &head)
	return api.Entry{ID: head.ID, Kind: string(head.Kind), Record: body, Act: service.Act(&head)}, err
}
