package contract_test

import (
	"slices"
	"strings"
	"testing"

	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

// Obligations that the stories are told with.
const (
	a         = "{id: a, statement: A}"
	aReworded = "{id: a, statement: Other}"
	b         = "{id: b, statement: B}"
	private   = "{id: a, statement: A, area: privacy}"
	rechecked = "{id: a, statement: A, area: privacy, checks: [{id: c, method: test}]}"
	costly    = "{id: a, statement: A, area: money}"
)

// story writes a contract's records, one act at a time.
type story struct {
	t           *testing.T
	records     record.Contract
	definitions []*contract.Definition
}

func begin(t *testing.T) *story { return &story{t: t} }

func (s *story) history() *contract.History {
	return contract.NewHistory("key", s.records, s.definitions)
}

func (s *story) settle() *story {
	if version := s.history().NewlyAgreed(); version > 0 {
		s.records.Agreements = append(s.records.Agreements, &record.Agreement{Version: version})
	}
	return s
}

func (s *story) propose(text string) *story {
	definition, err := contract.Load(parse(s.t, text).JSON)
	if err != nil {
		s.t.Fatal(err)
	}
	s.definitions = append(s.definitions, definition)
	s.records.Versions = append(s.records.Versions, &record.Version{Number: len(s.definitions)})
	return s.settle()
}

func (s *story) version(environments string, obligations ...string) *story {
	return s.propose("title: T\nenvironments: [" + environments + "]\nobligations: [" + strings.Join(obligations, ",") + "]")
}

// by names who proposed the latest version.
func (s *story) by(actor access.Actor) *story {
	s.records.Versions[len(s.definitions)-1].By = actor
	return s
}

// accept accepts the named clauses of a version, or all that await it.
func (s *story) accept(version int, ids ...string) *story {
	commitment := &record.Commitment{Version: version}
	for _, c := range s.history().Clauses(version) {
		if len(ids) == 0 && !c.Accepted || slices.Contains(ids, c.ID) {
			commitment.Clauses = append(commitment.Clauses, record.Accepted{ID: c.ID, Digest: c.Digest, Wording: c.Wording})
		}
	}
	s.records.Commitments = append(s.records.Commitments, commitment)
	return s.settle()
}

func (s *story) ask(id string, affects ...string) *story {
	s.records.Questions = append(s.records.Questions,
		&record.Question{Header: record.Header{ID: id}, Version: len(s.definitions), Affects: affects, Consequential: id != "aside"})
	return s
}

func (s *story) answer(question, option string) *story {
	s.records.Answers = append(s.records.Answers, &record.Answer{Question: question, Option: option, From: s.history().AnswersFrom()})
	return s.settle()
}

func (s *story) dismiss(question string) *story {
	s.records.Closures = append(s.records.Closures, &record.Closure{Question: question})
	return s
}

func (s *story) release(version int, environment, revision string) *story {
	s.records.Promises = append(s.records.Promises,
		&record.Promise{Version: version, Environment: environment, Revision: revision, Standing: s.history().Accepted(version)})
	return s
}

func (s *story) retire() *story {
	s.records.Retirement = &record.Retirement{}
	return s
}

func (s *story) clause(version int, id string) contract.Clause {
	clauses := s.history().Clauses(version)
	return clauses[slices.IndexFunc(clauses, func(c contract.Clause) bool { return c.ID == id })]
}
