package contracts

import (
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Offer is a document to propose, with how it came in and what it leaves open.
type Offer struct {
	*contract.Proposal
	Via       *record.Via
	Questions []api.NewQuestion
	// Parents is set for a branch's file. It then makes a new version, even if it says the same as the latest.
	Parents []int
	// PassedOn is set if the caller did not write it, as with a checkout's file.
	PassedOn bool
	// Renames is set if it only gives the latest version, which is accepted, another title.
	Renames bool
}

// ProposeOffer stores the next version of a contract, unless the latest is the same, and asks those
// of its questions that nobody has asked. The contract must be loaded if it exists, and the caller
// must have passed MayPropose. It returns the number of the version that holds the offer.
func ProposeOffer(ctx context.Context, tx *service.Tx, key string, offer Offer) (int, error) {
	history := tx.Contract(key)
	fresh := history == nil || offer.Parents != nil || !offer.isVersion(history, history.Latest())
	if fresh {
		if _, err := store(ctx, tx, key, offer, ""); err != nil {
			return 0, err
		}
	}
	if err := askOnce(ctx, tx, key, offer.Questions...); err != nil {
		return 0, err
	}
	if fresh {
		if err := acceptByRule(ctx, tx, key); err != nil {
			return 0, err
		}
	}
	if history := tx.Contract(key); history.Retired() {
		return history.Latest(), nil
	}
	return tx.Contract(key).Latest(), markAgreed(ctx, tx, key)
}

// isVersion reports whether a version says what the offer does and, for a file, raises the same.
func (o Offer) isVersion(history *contract.History, number int) bool {
	version := history.Version(number)
	if version.Digest != o.Digest {
		return false
	}
	if o.Via == nil || o.Via.File == nil {
		return true
	}
	var raised []string
	if file := version.File(); file != nil {
		raised = file.Raises
	}
	return slices.Equal(raised, validate.Set(o.Via.File.Raises))
}

// askOnce puts questions on a loaded contract's latest version. It leaves out any that was asked
// before, by anyone, unless that one was withdrawn.
func askOnce(ctx context.Context, tx *service.Tx, key string, questions ...api.NewQuestion) error {
	history := tx.Contract(key)
	if len(questions) == 0 || history.Retired() {
		return nil
	}
	asked := history.Gists()
	for _, in := range questions {
		question, err := newQuestion(history, in)
		if err != nil {
			return err
		}
		if gist := contract.Gist(question); !asked[gist] {
			asked[gist] = true
			if err := tx.Make(ctx, question); err != nil {
				return err
			}
		}
	}
	return nil
}

// store appends the next version.
func store(ctx context.Context, tx *service.Tx, key string, offer Offer, answer string) (int, error) {
	if err := checkIncludes(ctx, tx, key, offer.Proposal); err != nil {
		return 0, err
	}
	version := &record.Version{Contract: key, Number: 1, Parents: offer.Parents, Digest: offer.Digest, Document: offer.JSON, Source: offer.YAML(), Answer: answer, Renames: offer.Renames, Via: offer.Via}
	version.ByRequester = new(!offer.PassedOn && tx.SpeaksAsRequester())
	if history := tx.Contract(key); history != nil {
		if history.Retired() {
			return 0, history.ErrRetired()
		}
		version.Number = history.Latest() + 1
		if version.Via == nil {
			version.Via = history.Inherited(offer.Definition)
		}
	}
	if err := tx.Make(ctx, version); err != nil {
		return 0, err
	}
	tx.Definitions[version.ID] = offer.Definition
	return version.Number, askContradictions(ctx, tx, key, version.Number)
}
