package contracts

import (
	"context"
	"errors"
	"sync"

	"assent/internal/api"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
	"assent/internal/service"
)

var errMustPropose = errors.New("no version will do for the document")

// Match finds the newest version that equals a document, and proposes it if there is none. It
// takes the lock only when it must propose.
func (o Ops) Match(ctx context.Context, caller service.Caller, in api.FindVersion) (api.FoundVersion, error) {
	file, invalid := readDocument(in.Key, in.Name, in.Document, in.Earlier)
	match := func(tx *service.Tx, propose func(Offer) (int, error)) (found api.FoundVersion, err error) {
		if err := validate.First(validate.Name("key", in.Key), validate.Optional("release_to", in.ReleaseTo, validate.Name), invalid); err != nil {
			return found, err
		}
		if err := tx.LoadContracts(ctx, in.Key); err != nil {
			return found, err
		}
		version, offer, err := file.find(ctx, tx, in.Key)
		proposed := version == 0
		if proposed && err == nil {
			version, err = propose(offer)
		}
		if err != nil {
			return found, err
		}
		history := tx.Contract(in.Key)
		if file.undoesRelease(tx, history, version, in.ReleaseTo) {
			offer.Parents, proposed = history.ParentsFor(offer.Definition, history.Standing(in.ReleaseTo)), true
			if version, err = propose(offer); err != nil {
				return found, err
			}
		}
		if proposed {
			return api.FoundVersion{Key: in.Key, Version: version, Proposed: true, Claim: true}, nil
		}
		return foundVersion(tx, history, version, releasedTo(ctx, tx))
	}
	found, err := service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.FoundVersion, error) {
		return match(tx, func(Offer) (int, error) { return 0, errMustPropose })
	})
	if !errors.Is(err, errMustPropose) {
		return found, err
	}
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.FoundVersion, error) {
		return match(tx, func(offer Offer) (int, error) {
			if err := MayPropose(tx, "propose this new version of "+in.Key); err != nil {
				return 0, err
			}
			offer.PassedOn = true
			return ProposeOffer(ctx, tx, in.Key, offer)
		})
	})
}

// undoesRelease reports whether to release a version would undo what another branch released, which is then proposed
// to the requesters. For a caller who may not propose, the gate holds the version as superseded.
func (s sent) undoesRelease(tx *service.Tx, history *contract.History, version int, environment string) bool {
	return history.Diverged(version, history.Standing(environment)) && s.Change == nil && !history.Retired() && MayPropose(tx, "") == nil
}

// releasedTo returns a function that says which environments have had a release. It asks at most once.
func releasedTo(ctx context.Context, tx *service.Tx) func() (map[string]bool, error) {
	return sync.OnceValues(func() (map[string]bool, error) {
		newest, err := tx.Q.ListLastReleased(ctx, tx.Key)
		hadRelease := map[string]bool{}
		for _, release := range newest {
			hadRelease[release.Environment] = true
		}
		return hadRelease, err
	})
}

// foundVersion says where a version still needs a claim.
func foundVersion(tx *service.Tx, history *contract.History, version int, released func() (map[string]bool, error)) (api.FoundVersion, error) {
	found := api.FoundVersion{Key: history.Key, Version: version, Retired: history.Retired()}
	found.Claim = !found.Retired && !history.Stands(version, tx.Policy.Names)
	found.Outdated, found.Unvisited = history.Outdated(version, tx.Policy.Names)
	if !found.Claim || found.Outdated || len(history.Promises) == 0 {
		return found, nil
	}
	hadRelease, err := released()
	if err != nil {
		return api.FoundVersion{}, err
	}
	found.Unvisited = history.Unvisited(version, tx.Policy.Names, hadRelease)
	return found, nil
}
