package pages_test

import (
	"slices"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/api"
)

func TestAnUnverifiedAdminIsNotToldToAskHerself(t *testing.T) {
	p := ParallelProject(t)
	claims := p.Claims("operator")
	claims.Email, claims.EmailVerified = OperatorEmail, false
	admin := p.PersonWith(claims)
	WantTrue(t, "she is not among those to ask", !slices.Contains(Get[api.Inbox](admin.AtRoot(), "/inbox").OK().Ask, OperatorEmail))
	admin.SignIn().Open("/inbox").Says("does not say that " + OperatorEmail + " is verified")
}

func TestAForgeThatKeepsFailingReachesTheAdmins(t *testing.T) {
	p := ParallelProject(t)
	forge := p.StartGitLab()
	connected := p.Connect(forge)
	WantList(t, "while it works", p.Admin.InboxOf(api.ToReconnect))

	forge.SetDown(true)
	conn := p.Server.SQL(t)
	// A pass that began before the forge went down may still clear the failure.
	Eventually(t, "the admin's inbox has it", func() bool {
		Execute(t, conn, "UPDATE forge_connections SET failure = 'It is down.', failed_at = now() - interval '1 hour' WHERE project = $1", p.Key)
		return slices.Equal(p.Admin.InboxOf(api.ToReconnect), []string{"The connection to " + connected.Repository + " has stopped working"})
	})
	WantList(t, "a reviewer's", p.Reviewer.InboxOf(api.ToReconnect))

	forge.SetDown(false)
	p.Connect(forge)
	WantList(t, "once it is connected anew", p.Admin.InboxOf(api.ToReconnect))
}
