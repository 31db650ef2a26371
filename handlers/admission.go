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
	cachedMembers               = 10_000
	projectTenant, callerTenant = "project ", "caller "
)

// membership is a cached note that a caller has a role in a project. It only picks the limiter's tenant. It never
// authorizes: every operation reads the grants again.
type membership struct{ actor, project string }

// identify finds the caller, unless too many are being looked up in the database already.
func (s *server) identify(r *http.Request, find func(*http.Request) (service.Caller, error)) (service.Caller, error) {
	// An ID token needs no database, and a provider that hangs must not shut out the others.
	if s.Capacity == nil || strings.HasPrefix(r.URL.Path, api.Prefix) && strings.Contains(bearerToken(r), ".") {
		return find(r)
	}
	return limiter.Identify(s.Capacity, func() (service.Caller, error) { return find(r) })
}

// run runs a route's operation in a slot of the limiter. The body is read before, or while the slot is yielded,
// and the reply is sent after, so a slow client holds no slot.
func (s *server) run(r *http.Request, route Route, caller service.Caller, from input) (out outcome, err error) {
	if err := s.checkSpace(route); err != nil {
		return out, err
	}
	err = s.withSlot(r, caller, from, func(ctx context.Context) (err error) {
		if from.report != nil {
			out, err = runReport(ctx, route, caller, from)
		} else {
			out, err = route.run(ctx, caller, from)
		}
		return err
	})
	return out, err
}

func (s *server) withSlot(r *http.Request, caller service.Caller, from input, work func(context.Context) error) error {
	if s.Capacity == nil {
		return work(r.Context())
	}
	member := membership{caller.Actor().ID, from.path.Get("project")}
	tenant, err := s.tenantOf(r.Context(), caller, member)
	if err == nil {
		if strings.HasPrefix(tenant, projectTenant) { // log the project only once it is known to exist
			telemetry.From(r.Context()).Project = member.project
		}
		err = s.Capacity.Work(r.Context(), tenant, work)
	}
	if problem.Is(err, problem.NotFound) {
		s.members.Remove(member) // they may have lost their role
	}
	return err
}

// tenantOf returns the project as the tenant only for a caller with a role in it, so that outsiders cannot use up
// its slots. The query for the role runs under the caller's own tenant.
func (s *server) tenantOf(ctx context.Context, caller service.Caller, member membership) (string, error) {
	if member.project == "" || !isText(member.project) {
		return callerTenant + member.actor, nil
	}
	known := caller.Token != nil && caller.Token.Project == member.project
	if !known {
		_, known = s.members.Get(member)
	}
	if !known {
		err := s.Capacity.Work(ctx, callerTenant+member.actor, func(ctx context.Context) error {
			_, err := service.Read(ctx, s.Service, caller, member.project, func(*service.Tx) (api.None, error) { return api.None{}, nil })
			return err
		})
		if err != nil {
			return "", err
		}
		s.members.Add(member, struct{}{})
	}
	return projectTenant + member.project, nil
}
