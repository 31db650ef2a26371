package handlers

import (
	"net/http"

	"assent/internal/base/problem"
)

func diskFull(cause error) *problem.Error {
	return &problem.Error{Code: problem.Unavailable, Cause: cause,
		Message: "The disk that holds Assent's database is full. Ask whoever runs Assent to free some space, and then try again."}
}

func (s *server) outOfSpace() bool { return s.DiskFull != nil && s.DiskFull() }

// checkSpace refuses a write before PostgreSQL runs out of space, which would stop reads too. A DELETE
// goes through, and so does signing in or out, so that access can still be revoked.
func (s *server) checkSpace(route Route) error {
	signsInOrOut := route.Path == ownLoginsPath || route.Path == signOutsPath
	if route.Method != http.MethodGet && route.Method != http.MethodDelete && !signsInOrOut && s.outOfSpace() {
		return diskFull(nil)
	}
	return nil
}
