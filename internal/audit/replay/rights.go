package replay

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"assent/internal/model/access"
	"assent/internal/model/record"
)

// acts checks that a record's maker held the rights that it cites, and that each has one of some roles in an environment.
func (r *Replay) acts(head *record.Header, environment string, rights access.Rights, roles ...access.Role) error {
	if len(rights) == 0 || len(rights.In(environment, roles...)) != len(rights) {
		return fmt.Errorf("it takes the role of %s in %.120q, which is not what it cites", roles[0], environment)
	}
	return r.holds(head.By, head.At, rights)
}

// environmentOf returns that of an earlier transition, release or run, or "" if the reference is broken.
func (r *Replay) environmentOf(id string) string {
	switch rec := r.ids[id].(type) {
	case *record.Transition:
		return rec.Environment
	case *record.Release:
		return rec.Environment
	case *record.Run:
		return rec.Environment
	default:
		return ""
	}
}

// mayReview takes any role for an owner to whom an effect's approval is left.
func (r *Replay) mayReview(review *record.Review) error {
	t, ok := r.ids[review.Transition].(*record.Transition)
	if ok && t.Effect.OwnerMayReview(review.By) && len(review.Rights) > 0 {
		return r.holds(review.By, review.At, review.Rights)
	}
	return r.acts(review.Head(), review.Environment, review.Rights, access.Reviewer)
}

func (r *Replay) mayPost(upload *record.Evidence) error {
	err := r.holds(upload.By, upload.At, upload.Rights)
	if err != nil || upload.Poster == nil {
		return err
	}
	return r.holds(upload.Poster.By, upload.At, upload.Poster.Rights)
}

func (r *Replay) mayClose(closure *record.Closure) error {
	if !closure.Withdrawn {
		return r.requests(closure.Head(), closure.Grants)
	}
	if asked := earlier[*record.Question](r, closure.Question); asked == nil || asked.By.ID != closure.By.ID || asked.Imported != nil {
		return errors.New("it withdraws a question that its maker did not ask")
	}
	return nil
}

func (r *Replay) requests(head *record.Header, grants []string) error {
	rights, err := r.cited(head, grants)
	if err == nil && !rights.Has(access.Requester) {
		return errors.New("it takes the role of requester, which is not what it cites")
	}
	return err
}

func (r *Replay) cited(head *record.Header, grants []string) (rights access.Rights, _ error) {
	for _, id := range grants {
		given, err := r.given(id, head.By, head.At)
		if err != nil {
			return nil, err
		}
		rights = append(rights, given...)
	}
	return rights, nil
}

func (r *Replay) holds(actor access.Actor, at time.Time, rights access.Rights) error {
	for _, right := range rights {
		given, err := r.given(right.Grant, actor, at)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(given, func(g access.Right) bool { return gives(g, right) }) {
			return fmt.Errorf("it cites %.120q for a role, grade, reach or term which that does not give", right.Grant)
		}
	}
	return nil
}

func gives(given, cited access.Right) bool {
	sameEnd := given.ExpiresAt == cited.ExpiresAt || given.ExpiresAt != nil && cited.ExpiresAt != nil && given.ExpiresAt.Equal(*cited.ExpiresAt)
	return given.Role == cited.Role && (given.Grade == cited.Grade || given.Grade.Meets(cited.Grade)) && sameEnd &&
		slices.Equal(given.Environments, cited.Environments) && slices.Equal(given.Areas, cited.Areas) && given.EveryArea == cited.EveryArea
}

// given returns what a grant, a token or a signer gave an actor at some time.
func (r *Replay) given(id string, actor access.Actor, at time.Time) (rights access.Rights, _ error) {
	var theirs bool
	switch source := r.ids[id].(type) {
	case *record.Grant:
		rights, theirs = access.Rights{source.Right()}, couldMatch(source, actor)
	case *record.Token:
		rights, theirs = source.Member().Rights, actor.ID == id && actor.Kind == access.Machine && r.ownerFits(source, actor)
	case *record.Signer:
		rights, theirs = source.Member().Rights, actor.ID == id && actor.Kind == access.Machine
	default:
		// These two come from how the server was started, which no ledger shows.
		switch id {
		case access.LocalIssuer:
			rights, theirs = access.EveryRight(), actor.ID == access.LocalPerson("", "").Actor().ID
		case access.Operator:
			rights, theirs = access.OperatorRights(), true
		default:
			return nil, fmt.Errorf("it cites %.120q, which is no earlier grant, token or signer", id)
		}
	}
	switch {
	case !theirs:
		return nil, fmt.Errorf("it cites %.120q, which is not for %.120q", id, actor.Name)
	case r.revoked[id]:
		return nil, fmt.Errorf("it cites %.120q, which had been revoked", id)
	case slices.ContainsFunc(rights, func(right access.Right) bool { return right.Expired(at) }):
		return nil, fmt.Errorf("it cites %.120q, which had expired", id)
	}
	return rights, nil
}

// ownerFits allows for release 1.0.0, under which an implementer's token that names no owner had none.
// That ends with the ledger's first record in which such a token is its maker's.
func (r *Replay) ownerFits(token *record.Token, actor access.Actor) bool {
	return actor.Owner == token.OwnerOrMaker() || actor.Owner == token.Owner && !r.makersOwn
}

// couldMatch compares what a record keeps of an identity with a grant. Its other claims are not kept.
func couldMatch(grant *record.Grant, actor access.Actor) bool {
	if grant.Workload {
		return actor.Kind == access.Machine
	}
	email, named := grant.Claims["email"]
	person := access.Identity{Issuer: grant.Issuer, Email: actor.Email, EmailVerified: true}
	return actor.Kind == access.Person && strings.HasPrefix(actor.ID, grant.Issuer+"#") && (!named || person.Matches(grant.Issuer, map[string]string{"email": email}))
}
