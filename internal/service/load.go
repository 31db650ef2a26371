package service

import (
	"context"
	"slices"

	"assent/db"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/policy"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
)

// begin reads the clock, the policy and the caller's rights. To a caller with none, the project
// does not exist.
func (s *Service) begin(ctx context.Context, conn *db.Tx, caller Caller, project string) (*Tx, error) {
	group, err := s.group(ctx, conn, []string{project})
	if err != nil {
		return nil, err
	}
	return group[0], s.enter(ctx, group[0], caller, false)
}

// storedRow is a record as the queries that load them give it.
type storedRow = struct {
	Entry int64
	Kind  string
	Body  []byte
}

// decodeRows returns the distinct records of rows that are in the ledger's order, by project.
func decodeRows[Row ~storedRow](rows []Row) (map[string][]record.Record, error) {
	records := map[string][]record.Record{}
	return records, eachRecord(rows, func(rec record.Record, _ int) {
		records[rec.Head().Project] = append(records[rec.Head().Project], rec)
	})
}

func eachRecord[Row ~storedRow](rows []Row, take func(rec record.Record, size int)) error {
	var last int64
	for _, stored := range rows {
		if row := storedRow(stored); row.Entry != last {
			rec, err := record.Decode(record.Kind(row.Kind), row.Entry, row.Body)
			if err != nil {
				return err
			}
			last = row.Entry
			take(rec, len(row.Body))
		}
	}
	return nil
}

// fill makes the transaction's records anew, from its policy and grants and from more.
func (tx *Tx) fill(more []record.Record) {
	tx.Project = &facts.Project{Records: tx.set(more), Policy: tx.Policy, Definitions: tx.Definitions}
}

func (tx *Tx) set(more []record.Record) *record.Set {
	set := record.NewSet()
	if tx.Records != nil {
		set.Work = tx.Records.Work // LoadWork only ever adds to it
	}
	for _, rec := range slices.Concat(tx.terms.records, more) {
		mustBeUnchanged(rec)
		set.Add(rec)
	}
	return set
}

func (s *Service) enter(ctx context.Context, tx *Tx, caller Caller, founding bool) (err error) {
	tx.person, tx.job = caller.Person, caller.Job
	if tx.Member, err = s.member(caller, tx); err != nil || founding {
		return err
	}
	tx.Member.Environments = tx.Member.Rights.Reach()
	if tx.Records.Policy == nil || len(tx.Member.Rights) == 0 && !caller.system {
		if caller.Job != nil {
			return problem.New(problem.NotFound, "There is no project %.120q, or none of its grants matches this job, which has %s.", tx.Key, caller.Job.Telling())
		}
		return problem.New(problem.NotFound, "There is no project %.120q, or you have no role in it. One of its admins can give you one.", tx.Key)
	}
	tx.Policy, err = s.policy(ctx, tx.Q, tx.Records.Policy)
	return err
}

func (s *Service) member(caller Caller, tx *Tx) (access.Member, error) {
	switch {
	case caller.Person != nil:
		member := tx.Records.Member(*caller.Person, tx.Now)
		member.Rights = append(member.Rights, s.RightsEverywhere(caller)...)
		return member, nil
	case caller.Job != nil:
		return tx.Records.Member(*caller.Job, tx.Now), nil
	case caller.Token != nil && caller.Token.Project == tx.Key:
		// It may have ended since it was looked up, or while this waited for the lock.
		return caller.Token.Member(), usable(caller.Token, tx.Records.Revoked(caller.Token.ID), tx.Now)
	default:
		return access.Member{Actor: caller.Actor()}, nil
	}
}

func (s *Service) policy(ctx context.Context, q *db.Queries, head *record.Policy) (*policy.Policy, error) {
	if parsed, ok := s.policies.Get(head.ID); ok {
		return parsed, nil
	}
	stored, err := q.GetPolicy(ctx, head.Project, head.Version)
	if err != nil {
		return nil, err
	}
	parsed, err := policy.Load(stored.Document)
	if err == nil {
		s.policies.Put(head.ID, parsed, len(stored.Document))
	}
	return parsed, err
}

// wanted is what a transaction has asked to have loaded.
type wanted struct{ contracts, revisions, outlines []string }

// LoadContracts adds the records of some contracts to what is loaded.
func (tx *Tx) LoadContracts(ctx context.Context, keys ...string) error {
	return tx.load(ctx, wanted{contracts: keys})
}

// LoadRevisions adds all that the gate reads about some revisions.
func (tx *Tx) LoadRevisions(ctx context.Context, revisions ...string) error {
	return tx.load(ctx, wanted{revisions: revisions})
}

// Load is LoadContracts and LoadRevisions at once.
func (tx *Tx) Load(ctx context.Context, keys, revisions []string) error {
	return tx.load(ctx, wanted{contracts: keys, revisions: revisions})
}

// LoadOutlines adds what a list shows of some revisions: their subjects, authors, claims and
// deployments. That is too little to ask the gate.
func (tx *Tx) LoadOutlines(ctx context.Context, revisions ...string) error {
	return tx.load(ctx, wanted{outlines: revisions})
}

// load takes a few queries, however much is wanted.
// It makes the records anew, so histories and revisions that were taken before it go out of date.
func (tx *Tx) load(ctx context.Context, more wanted) error {
	have := tx.loaded
	want := wanted{union(have.contracts, more.contracts), union(have.revisions, more.revisions), union(have.outlines, more.outlines)}
	tx.loaded = want
	unknown := slices.ContainsFunc(more.contracts, func(key string) bool { return tx.Records.Contracts[key] == nil })
	if !unknown && len(want.revisions) == len(have.revisions) && len(want.outlines) == len(have.outlines) && !tx.looksElsewhere() {
		return nil
	}
	return Group{tx}.load(ctx, want)
}

func union(have, more []string) []string {
	all := append(append([]string{}, have...), more...)
	slices.Sort(all)
	return slices.Compact(all)
}

// OpenContract loads a contract, and returns its history or the refusal.
func (tx *Tx) OpenContract(ctx context.Context, key string) (*contract.History, error) {
	if err := tx.LoadContracts(ctx, key); err != nil {
		return nil, err
	}
	if history := tx.Contract(key); history != nil {
		return history, nil
	}
	return nil, Missing("contract", key)
}

// locate returns a candidate as it was made, which only OpenCandidate shows to be stored.
func (tx *Tx) locate(ctx context.Context, id string) (*record.Candidate, error) {
	if candidate, known := tx.service.candidates.Get(inProject{tx.Key, id}); known {
		return candidate, nil
	}
	candidate, err := tx.Q.GetCandidate(ctx, tx.Key, id)
	if err != nil {
		return nil, Found(err, "candidate", id)
	}
	tx.service.keepCandidate(candidate)
	return candidate, nil
}

// OpenCandidate loads a candidate's revision, and returns both or the refusal.
func (tx *Tx) OpenCandidate(ctx context.Context, id string) (*record.Candidate, *facts.Revision, error) {
	located, err := tx.locate(ctx, id)
	if err == nil {
		err = tx.LoadRevisions(ctx, located.Revision)
	}
	if err != nil {
		return nil, nil, err
	}
	revision := tx.Revision(located.Revision)
	if candidate := record.Find(revision.Candidates, id); candidate != nil {
		return candidate, revision, nil
	}
	return nil, nil, Missing("candidate", id)
}
