package policy

import (
	"slices"

	"assent/internal/pattern"
	"assent/internal/scope"
	"assent/internal/valid"
)

// ControlPlane edits the usual list of files whose change needs an approval.
type ControlPlane struct {
	Add []string `json:"add,omitempty"`
	// Except takes files off the usual list, and none off Add.
	Except []string `json:"except,omitempty"`
}

// IsZero keeps an edit that does nothing out of the policy's digest.
func (c ControlPlane) IsZero() bool { return len(c.Add)+len(c.Except) == 0 }

// Touched returns the changed paths that are part of the control plane, sorted and distinct.
func (c ControlPlane) Touched(changes []scope.Change) []string {
	usual := slices.DeleteFunc(scope.ControlPlane(scope.DefaultControlPlane, changes), func(path string) bool { return pattern.AnyPath(c.Except, path) })
	return valid.Set(append(usual, scope.ControlPlane(c.Add, changes)...))
}

func (c ControlPlane) validate(field string) error {
	return valid.First(valid.Each(field+".add", c.Add, valid.PathPattern), valid.Each(field+".except", c.Except, valid.PathPattern))
}
