package contracts

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/importcheck"
	"assent/internal/service"
)

// Import proposes another project's contract, which must be loaded, and opens its questions. It
// returns the number here of each of its versions.
func Import(ctx context.Context, tx *service.Tx, source *importcheck.Source, theirs *contract.History, out *api.Import) ([]int, error) {
	had := 0
	if ours := tx.Contract(theirs.Key); ours != nil {
		had = ours.Latest()
	}
	if follows(tx.Contract(theirs.Key), theirs) {
		for _, v := range theirs.Versions[had:] {
			proposal := source.Proposals[v.ID]
			version := &record.Version{
				Contract: v.Contract, Number: v.Number, Parents: v.Parents, Digest: proposal.Digest, Document: proposal.JSON, Source: proposal.YAML(),
				Imported: new(source.Origin(v.Header, v.Imported)),
			}
			if err := tx.Make(ctx, version); err != nil {
				return nil, err
			}
			tx.Definitions[version.ID] = proposal.Definition
			if err := markAgreed(ctx, tx, v.Contract); err != nil {
				return nil, err
			}
			out.Versions++
		}
	}
	numbers, err := numbersIn(tx.Contract(theirs.Key), theirs)
	if err != nil {
		return nil, err
	}
	for _, q := range theirs.Questions {
		question, err := reopened(tx.Contract(theirs.Key), source, theirs.Asked(q, theirs.Latest()))
		if err == nil && question != nil {
			question.Version = max(had, numbers[q.Version-1])
			err = tx.Make(ctx, question)
			out.Questions++
		}
		if err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

// follows reports whether their history only continues ours, which then has no version of its own.
func follows(ours, theirs *contract.History) bool {
	return ours == nil || !ours.Retired() && ours.Latest() < theirs.Latest() &&
		slices.EqualFunc(ours.Versions, theirs.Versions[:ours.Latest()], func(a, b *record.Version) bool { return a.Imported != nil && a.Digest == b.Digest })
}

// numbersIn finds each of their versions among ours. The latest must be there, and stands in for any that is not.
func numbersIn(ours, theirs *contract.History) ([]int, error) {
	numbers := make([]int, theirs.Latest())
	for i, v := range theirs.Versions {
		for _, own := range ours.Versions {
			if own.Digest == v.Digest && numbers[i] != v.Number {
				numbers[i] = own.Number
			}
		}
	}
	latest := numbers[len(numbers)-1]
	if latest == 0 {
		why := "It says something else"
		if lost := importcheck.Lost(ours.Key, theirs.Definition(theirs.Latest()), ours.Definition(ours.Latest())); lost != "" {
			why = "It lacks " + lost
		}
		return nil, problem.New(problem.Conflict, "Nothing was imported, because this project already has a contract %s, and an import overwrites none. %s. "+
			"Propose the bundle's latest version here yourself, or import into another project.", ours.Key, why)
	}
	return service.Map(numbers, func(number int) int { return cmp.Or(number, latest) }), nil
}

// reopened returns a question to ask here, or nil if it was asked already, taken back, or affects nothing that is left.
func reopened(ours *contract.History, source *importcheck.Source, asked contract.Asked) (*record.Question, error) {
	origin := source.Origin(asked.Header, asked.Imported)
	affects := slices.DeleteFunc(slices.Clone(asked.Affects), func(id string) bool { return len(ours.Affected(&record.Question{Affects: []string{id}})) == 0 })
	if ours.Retired() || asked.Status == contract.Withdrawn || len(affects) == 0 && len(asked.Affects) > 0 ||
		slices.ContainsFunc(ours.Questions, func(q *record.Question) bool { return q.FirstID() == origin.Record }) {
		return nil, nil
	}
	in := api.NewQuestion{Text: asked.Text, Why: asked.Why, Affects: affects, Environments: asked.Environments, Revision: asked.Revision, Consequential: &asked.Consequential}
	for _, option := range asked.Options {
		if ours.Rewordable(&record.Question{Affects: affects}) == nil {
			option.Statement = ""
		}
		in.Options = append(in.Options, api.Option{ID: option.ID, Label: option.Label, Consequence: option.Consequence, Statement: option.Statement})
	}
	if answer := asked.Answer; answer != nil {
		in.Why += fmt.Sprintf("\n\nIn %s, %s answered “%s”. That does not count here.", source.Name, answer.By.Name, asked.Said(answer))
	}
	question, err := newQuestion(ours, in)
	if err != nil {
		return nil, problem.New(problem.Invalid, "Nothing was imported, because the question %.120q on %s cannot be asked here: %v", asked.Text, ours.Key, err)
	}
	question.Imported = &origin
	return question, nil
}
