package service

import (
	"context"
	"fmt"
	"strings"

	"assent/db"
	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/rules/facts"
	"assent/internal/store"
)

// begin reads the clock, the policy and the caller's rights.
func (s *Service) begin(ctx context.Context, conn *db.Tx, caller Caller, project string, founding bool) (*Tx, error) {
	opened, err := s.store.Open(ctx, conn, project)
	if err != nil {
		return nil, err
	}
	return s.enter(ctx, conn, opened[0], caller, founding)
}

// enter finds the caller's rights in a project. To a caller with none, the project does not exist.
func (s *Service) enter(ctx context.Context, conn *db.Tx, opened *store.Tx, caller Caller, founding bool) (_ *Tx, err error) {
	tx := &Tx{Tx: opened, service: s, conn: conn, caller: caller}
	tx.Member, err = s.member(caller, tx)
	if err != nil || founding {
		return tx, err
	}
	tx.Member.Environments = tx.Member.Rights.Reach()
	switch {
	case tx.Records.Policy != nil && (len(tx.Member.Rights) > 0 || caller.system):
		return tx, tx.LoadPolicy(ctx)
	case caller.Job != nil:
		return nil, problem.New(problem.NotFound, "There is no project %.120q, or none of its grants matches this job, which has %s.", tx.Key, caller.Job.Telling())
	default:
		missing := fmt.Sprintf("There is no project %.120q, or you have no role in it. One of its admins can give you one.", tx.Key)
		return nil, problem.New(problem.NotFound, "%s", strings.Join(append([]string{missing}, caller.Unmatched()...), "\n\n"))
	}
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

// Require refuses a caller who holds none of the roles. The act completes "You may not ...".
func (tx *Tx) Require(act string, roles ...access.Role) error {
	if tx.Member.Rights.Has(roles...) {
		return nil
	}
	return tx.forbid(act, "", roles)
}

// RequireIn returns the caller's rights of the given roles that reach an environment, or a refusal.
func (tx *Tx) RequireIn(environment, act string, roles ...access.Role) (access.Rights, error) {
	rights := tx.Member.Rights.In(environment, roles...)
	if len(rights) == 0 {
		return nil, tx.forbid(act, " in "+environment, roles)
	}
	return rights, nil
}

func (tx *Tx) forbid(act, where string, roles []access.Role) error {
	names := Map(roles, func(role access.Role) string { return string(role) })
	list := names[len(names)-1]
	if len(names) > 1 {
		list = strings.Join(names[:len(names)-1], ", ") + " or " + list
	}
	refusal := fmt.Sprintf("To %s, you need the role of %s%s. An admin of the project can grant it.", act, list, where)
	return problem.New(problem.Forbidden, "%s", tx.caller.Explain(refusal))
}

// MemberOn returns the caller with the rights that they have about a loaded revision. Only a CI job's can be fewer.
func (tx *Tx) MemberOn(revision *facts.Revision) access.Member {
	if tx.caller.Job == nil {
		return tx.Member
	}
	return revision.JobOn(tx.Member, tx.caller.Job.Commit())
}

// Is reports whether the caller is the person with this email, by their provider's word.
func (tx *Tx) Is(email string) bool {
	return tx.caller.Person != nil && email != "" && tx.caller.Person.Matches(tx.caller.Person.Issuer, map[string]string{"email": email})
}

// SpeaksAsRequester reports whether what the caller sends counts as a requester's own words. Nothing on a
// command line's login does, since an agent that runs as them uses it too, and writes the files that they push.
func (tx *Tx) SpeaksAsRequester() bool {
	return tx.Member.Rights.Has(access.Requester) && !tx.caller.byLogin
}

// Independent reports whether the caller may vouch for what an actor did: they are not that actor,
// and nobody answers for both. Where the policy has self-review, a machine's owner may.
func (tx *Tx) Independent(actor access.Actor, environment string) bool {
	me := tx.Member.Actor
	if settings := tx.Policy.Environment(environment); settings != nil && settings.SelfReview && me.Kind == access.Person && actor.Kind != access.Person {
		return true
	}
	return !tx.Related(me, actor)
}
