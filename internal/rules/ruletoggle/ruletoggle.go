// Package ruletoggle lets a test build switch off one rule of the gate, to show that the conformance
// suite notices. Only the build tag "switches" makes such a build. In any other, every rule is on.
package ruletoggle

// Variable names the rule to switch off, in the environment of a test build.
const Variable = "SWITCH_OFF_RULE"

// How the names start of the rules that Apply and Gives switch.
const (
	OfFunction = "rule/"
	OfRelease  = "release/"
	OfEffect   = "effect/"
)
