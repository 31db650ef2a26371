package candidates

import (
	"context"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
)

// Strike takes a mistaken author or claim off a revision. It stays off, although every pipeline
// step submits the checkout again.
func (o Ops) Strike(ctx context.Context, caller service.Caller, in api.NewStrike) (api.Candidate, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Candidate, error) {
		if err := validate.First(tx.Require("strike an author or a claim", access.Admin), validate.Text("reason", in.Reason)); err != nil {
			return api.Candidate{}, err
		}
		candidate, revision, err := tx.OpenCandidate(ctx, in.ID)
		if err != nil {
			return api.Candidate{}, err
		}
		strikes, err := strikesFor(tx, revision, in)
		if err == nil {
			err = tx.Make(ctx, strikes...)
		}
		return View(tx, candidate), err
	})
}

func strikesFor(tx *service.Tx, revision *facts.Revision, in api.NewStrike) ([]record.Record, error) {
	strike := record.Strike{Revision: revision.Name, Reason: strings.TrimSpace(in.Reason)}
	if (in.Author == "") == (in.Contract == "") {
		return nil, problem.Field("author", "name either an author or a contract to strike")
	}
	if in.Contract != "" {
		claim, err := parseClaim(tx, "contract", in.Contract)
		claimed := revision.Claim(claim.Contract)
		if err != nil || claimed == 0 || claim.Version != 0 && claim.Version != claimed {
			return nil, problem.Field("contract", "this revision does not claim %.120q", in.Contract)
		}
		strike.Claim = &record.Claim{Contract: claim.Contract, Version: claimed}
		return []record.Record{&strike}, nil
	}
	// A person who submitted the revision is an author under their id too.
	var strikes []record.Record
	for _, author := range revision.Authors() {
		if slices.Contains([]string{in.Author, access.FoldEmail(in.Author)}, AuthorName(revision, author)) {
			struck := strike
			struck.Author = author
			strikes = append(strikes, &struck)
		}
	}
	if len(strikes) == 0 {
		return nil, problem.Field("author", "%.120q is not among this revision's authors", in.Author)
	}
	return strikes, nil
}
