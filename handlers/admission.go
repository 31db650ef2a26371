package handlers

import (
	"context"
	"net/http"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/infra/limiter"
	"assent/internal/infra/telemetry"
	"assent/internal/service"
)

const (
	rememberedMembers         = 10_000
	projectShare, callerShare = "project ", "caller "
)

// membership is a caller who was seen to have a role in a project. It only chooses the share that
// they wait in: what they may do is read afresh by every operation.
type membership struct{ actor, project string }

// identify finds the caller, unless too many are being looked up in the database already.
func (s *server) identify(r *http.Request, find func(*http.Request) (service.Caller, error)) (service.Caller, error) {
	// An ID token needs no database, and a provider that hangs must not shut out the others.
	if s.Capacity == nil || strings.HasPrefix(r.URL.Path, api.Prefix) && strings.Contains(bearerToken(r), ".") {
		return find(r)
	}
	return limiter.Identify(s.Capacity, func() (service.Caller, error) { return find(r) })
}

// run runs a route's operation when it has its turn. The body was read before, or is read aside, and
// the reply is sent after, so a slow client holds no place.
func (s *server) run(r *http.Request, route Route, caller service.Caller, from input) (out outcome, err error) {
	err = s.inTurn(r, caller, from, func(ctx context.Context) (err error) {
		if from.report != nil {
			out, err = runReport(ctx, route, caller, from)
		} else {
			out, err = route.run(ctx, caller, from)
		}
		return err
	})
	return out, err
}

func (s *server) inTurn(r *http.Request, caller service.Caller, from input, work func(context.Context) error) error {
	if s.Capacity == nil {
		return work(r.Context())
	}
	member := membership{caller.Actor().ID, from.path.Get("project")}
	share, err := s.shareOf(r.Context(), caller, member)
	if err == nil {
		if strings.HasPrefix(share, projectShare) { // only now is it known to be a key, and not whatever was typed
			telemetry.From(r.Context()).Project = member.project
		}
		err = s.Capacity.Work(r.Context(), share, work)
	}
	if problem.Is(err, problem.NotFound) {
		s.members.Remove(member) // they may have lost their role
	}
	return err
}

// shareOf names a project's share only for one who has a role in it. That is found out in their own.
func (s *server) shareOf(ctx context.Context, caller service.Caller, member membership) (string, error) {
	if member.project == "" || !isText(member.project) {
		return callerShare + member.actor, nil
	}
	known := caller.Token != nil && caller.Token.Project == member.project
	if !known {
		_, known = s.members.Get(member)
	}
	if !known {
		err := s.Capacity.Work(ctx, callerShare+member.actor, func(ctx context.Context) error {
			_, err := service.Read(ctx, s.Service, caller, member.project, func(*service.Tx) (api.None, error) { return api.None{}, nil })
			return err
		})
		if err != nil {
			return "", err
		}
		s.members.Add(member, struct{}{})
	}
	return projectShare + member.project, nil
}
