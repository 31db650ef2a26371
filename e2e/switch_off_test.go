//go:build switches

package e2e

import (
	"maps"
	"regexp"
	"slices"
	"testing"
)

var failedPlaying = regexp.MustCompile(`--- FAIL: TestConformance/(\S+/\S+)`)

// Each rule's case is played in a process of its own, against a server that is restarted without the rule.
func TestEveryRuleIsMissed(t *testing.T) {
	o := startOutsider(t)
	o.env = append(o.env, unauditedVariable+"=1")
	for _, rule := range rulesInSource(t) {
		wantTrue(t, "missedBy names a case for "+rule, missedBy[rule] != "")
	}
	// A failure counts only if the same playing passes on this server with every rule on.
	sound := map[string]bool{}
	for _, rule := range slices.Sorted(maps.Keys(missedBy)) {
		t.Run(rule, func(t *testing.T) {
			o.switchOff(t, rule)
			said, _ := o.play(playingsPattern(missedBy[rule]))
			failed := failedPlaying.FindStringSubmatch(said)
			wantTrue(t, missedBy[rule]+" fails without the rule:\n"+said, failed != nil)
			t.Log("missed by", failed[1])
			sound[failed[1]] = true
		})
	}
	wantTrue(t, "some rule was switched off", len(sound) > 0)
	o.switchOff(t, "")
	said, passed := o.play(playingsPattern(slices.Sorted(maps.Keys(sound))...))
	wantTrue(t, "with every rule on, the same cases pass:\n"+said, passed)
}
