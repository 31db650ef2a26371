package policy

import (
	"slices"
	"strconv"

	"assent/internal/base/digest"
	"assent/internal/base/glob"
	"assent/internal/base/validate"
	"assent/internal/model/scope"
)

// ControlPlane edits the usual list of files whose change needs an approval.
type ControlPlane struct {
	Add []string `json:"add,omitempty"`
	// Except takes files off the usual list, and none off Add.
	Except []string `json:"except,omitempty"`
	// First makes the usual list that of release 1.0.0, to replay its decisions. No policy can set it.
	First bool `json:"-"`
}

// IsZero keeps an edit that does nothing out of the policy's digest.
func (c ControlPlane) IsZero() bool { return len(c.Add)+len(c.Except) == 0 }

// Key is the same for two control planes only if they guard the same files.
func (c ControlPlane) Key() string { return digest.Of(c) + strconv.FormatBool(c.First) }

// Touched returns the changed paths that are part of the control plane, sorted and distinct.
func (c ControlPlane) Touched(changes []scope.Change) []string {
	patterns := scope.DefaultControlPlane
	if c.First {
		patterns = scope.FirstControlPlane
	}
	usual := slices.DeleteFunc(scope.ControlPlane(patterns, changes), func(path string) bool { return glob.AnyPath(c.Except, path) })
	return validate.Set(append(usual, scope.ControlPlane(c.Add, changes)...))
}

func (c ControlPlane) validate(field string) error {
	return validate.First(validate.Each(field+".add", c.Add, validate.PathPattern), validate.Each(field+".except", c.Except, validate.PathPattern))
}
