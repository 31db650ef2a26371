package views

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"assent/db"
	"assent/internal/api"
	"assent/internal/audit/narrate"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
)

// A toldEntry is an entry with its sentence, and its position in the ledger.
type toldEntry struct {
	api.Entry
	position int64
}

// tell returns those of some entries that match a search, each with its sentence.
func tell(ctx context.Context, tx *service.Tx, rows []db.ListEntriesRow, search textSearch) (told []toldEntry, err error) {
	records := make([]record.Record, len(rows))
	for i, row := range rows {
		records[i], err = record.Decode(record.Kind(row.Kind), row.ID, row.Body)
		if err != nil {
			return nil, err
		}
	}
	known, err := contextOf(ctx, tx, records)
	if err != nil {
		return nil, err
	}
	if search.text != "" {
		known.Names = search.namesIn(records)
	}
	for i, rec := range records {
		line := known.Tell(rec)
		if search.text != "" && !known.Matches(rec, line, search.text) {
			continue
		}
		told = append(told, toldEntry{position: rows[i].ID, Entry: api.Entry{
			ID: rec.Head().ID, Kind: rows[i].Kind, Gist: line.Sentence, SubjectURL: tx.URL(line.Page...), Record: rows[i].Body, Act: service.Act(rec),
		}})
	}
	return told, nil
}

// contextOf loads all that the sentences of some records name.
func contextOf(ctx context.Context, tx *service.Tx, records []record.Record) (narrate.Context, error) {
	known := narrate.Context{
		Records: map[string]record.Record{}, Policies: map[int]*record.Policy{}, Revisions: map[string]narrate.Revision{},
	}
	uses := usesOf(known, records)
	named, err := tx.Q.ListNamedEntries(ctx, uses.Records, tx.Key, uses.Policies)
	if err != nil {
		return known, err
	}
	for _, row := range named {
		rec, err := record.Decode(record.Kind(row.Kind), row.ID, row.Body)
		if err != nil {
			return known, err
		}
		known.Records[rec.Head().ID] = rec
		if policy, ok := rec.(*record.Policy); ok {
			known.Policies[policy.Version] = policy
		}
	}
	uses = usesOf(known, records)
	submitted, err := tx.Q.ListSubmitted(ctx, tx.Key, uses.Revisions)
	if err != nil {
		return known, err
	}
	for _, row := range submitted {
		was := known.Revisions[row.Revision]
		known.Revisions[row.Revision] = narrate.Revision{
			Subject: cmp.Or(was.Subject, row.Subject), Candidate: cmp.Or(was.Candidate, row.Candidate), Authors: slices.Concat(was.Authors, row.Authors),
		}
	}
	known.Titles, err = titlesOf(ctx, tx, uses.Contracts)
	return known, err
}

// A textSearch is some text to look for, with names by email: of those who have acted in the project, and of those who were
// ever granted a role in it. It has nobody else's, so that a search tells nothing about the people of other projects.
type textSearch struct {
	text           string
	acted, granted map[string]string
}

func newTextSearch(ctx context.Context, tx *service.Tx, text string) (search textSearch, err error) {
	if text == "" {
		return search, nil
	}
	search = textSearch{text: text, granted: map[string]string{}}
	search.acted, err = tx.NamesByEmail(ctx)
	if err != nil {
		return search, err
	}
	emails := validate.Set(service.Map(tx.Records.Grants, func(grant *record.Grant) string { return access.FoldEmail(grant.Claims["email"]) }))
	people, err := tx.Q.ListKnownNames(ctx, emails)
	for _, person := range people {
		email := access.FoldEmail(person.Email)
		if _, granted := slices.BinarySearch(emails, email); granted && email != "" {
			search.granted[email] += " " + person.Name
		}
	}
	return search, err
}

// namesIn returns all the names under which the people in some records can be found, by email.
func (s textSearch) namesIn(records []record.Record) map[string]string {
	names := maps.Clone(s.acted)
	for _, rec := range records { // the store keeps the names of those who ask or review, and not of those who only deploy
		if by := rec.Head().By; by.Email != "" && names[by.Email] == "" {
			names[by.Email] = by.Name
		}
	}
	for email, name := range s.granted {
		names[email] += name // the store's may be an earlier one
	}
	return names
}

func usesOf(known narrate.Context, records []record.Record) (all narrate.Uses) {
	for _, rec := range records {
		uses := known.Tell(rec).Uses
		all.Records = append(all.Records, uses.Records...)
		all.Revisions = append(all.Revisions, uses.Revisions...)
		all.Contracts = append(all.Contracts, uses.Contracts...)
		all.Policies = append(all.Policies, uses.Policies...)
	}
	all.Records = validate.Set(all.Records)
	all.Revisions = validate.Set(all.Revisions)
	return all
}

// titlesOf returns the titles of each version of some contracts, by key.
func titlesOf(ctx context.Context, tx *service.Tx, keys []string) (map[string][]narrate.Title, error) {
	rows, err := tx.Q.ListVersionTitles(ctx, tx.Key, validate.Set(keys))
	titles := map[string][]narrate.Title{}
	for _, row := range rows {
		titles[row.Contract] = append(titles[row.Contract], narrate.Title{Entry: row.Entry, Version: row.Number, Text: row.Title})
	}
	return titles, err
}
