//go:build switches

package ruletoggle

import (
	"os" //nolint:depguard // Only the test build has this file, which reads the rule to switch off.
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"assent/internal/model/reason"
)

// Built reports whether this build has switches.
const Built = true

var off = os.Getenv(Variable)

// On reports whether the rule with this name applies.
func On(name string) bool { return name != off }

// Gives reports whether an effect is denied or held for reasons with this code.
func Gives(code reason.Code) bool { return On(OfEffect + string(code)) }

// Apply returns the reasons that a rule gives against a release. A rule is switched off whole by its
// function's name, and in part by a reason's code.
func Apply[T any](rule func(T) []reason.Reason, facts T) []reason.Reason {
	function := runtime.FuncForPC(reflect.ValueOf(rule).Pointer()).Name()
	if !On(OfFunction + strings.TrimPrefix(path.Ext(function), ".")) {
		return nil
	}
	return slices.DeleteFunc(rule(facts), func(r reason.Reason) bool { return !On(OfRelease + string(r.Code)) })
}
