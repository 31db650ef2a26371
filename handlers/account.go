package handlers

import (
	"fmt"

	"assent/internal/api"
	"assent/internal/service"
	"assent/web/account"
)

const signOutsPath = "/sign-outs"

func accountRoutes(s *service.Service) []Route {
	const me = "/me"
	return []Route{
		get(me, "Read who the caller is, and which browsers and command lines are signed in as them", s.Account, account.MePage),
		get(api.ConfirmPath, "Find the command line that waits with a code", s.FindLogin, account.ConfirmLoginPage),
		post(ownLoginsPath, "Let a command line act as the caller", s.ConfirmLogin, func(api.ConfirmLogin, api.Login) pageResult {
			return goTo(me, "Your command line is signed in. Go back to your terminal.")
		}),
		remove(ownLoginsPath+"/{id}", "Sign a command line out", s.EndLogin, func(api.EndLogin) pageResult {
			return goTo(me, "That command line is signed out.")
		}),
		remove("/me/sessions/{id}", "Sign one of the caller's browsers out", s.EndOwnSession, func(api.EndSession) pageResult {
			return goTo(me, "That browser is signed out.")
		}),
		remove("/me/sessions", "Sign out all of the caller's other browsers and command lines", s.EndOtherSignIns, func(api.None) pageResult {
			return goTo(me, "You are signed out everywhere else.")
		}),
		post(signOutsPath, "Sign a person out everywhere, or everyone", s.SignOut, func(_ api.SignOut, out api.SignedOut) pageResult {
			if out == (api.SignedOut{}) {
				return goTo(me, "No browser or command line matched, so nobody was signed out.")
			}
			return goTo(me, fmt.Sprintf("Signed out. Browsers: %d. Command lines: %d.", out.Sessions, out.Logins))
		}),
	}
}
