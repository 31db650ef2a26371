package effect

import (
	"slices"
	"testing"
	"time"

	"assent/internal/model/action"
	"assent/internal/model/policy"
)

func TestEachVersionKeepsItsControlPlane(t *testing.T) {
	t.Parallel()
	for file, first := range map[string]Outcome{"AGENTS.md": Held, ".mcp.json": Allowed} {
		f := &Facts{Action: Action{Kind: action.File, Operation: action.Edit, Target: file}, Environment: &policy.Environment{}, Own: []Terms{{Accepted: true}}}
		then, now := Decide(f.Under(RulesOf(1)), time.Time{}), Decide(f.Under(CurrentRules()), time.Time{})
		if then.Outcome != first || now.Outcome != Held {
			t.Errorf("an edit of %s was %s, and is %s", file, then.Outcome, now.Outcome)
		}
	}
}

func TestAStarAfterAHostLengthenedItOnlyUnderTheFirstRules(t *testing.T) {
	t.Parallel()
	f := factsWith(asking(action.Fetch, "https://a.test.other.test/"))
	f.Own[0].Effects.Allow = []action.Permit{{Operation: action.Fetch, Target: "https://a.test*"}}
	then, now := Decide(f.Under(RulesOf(1)), noon), Decide(f.Under(CurrentRules()), noon)
	if then.Outcome != Allowed || now.Outcome != Denied {
		t.Errorf("it was %s, and is %s", then.Outcome, now.Outcome)
	}
}

func TestWhichActionsEachVersionTakesForTheSame(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		a, b  [2]string
		since int // the first version in which they are the same, or 0 for none
	}{
		{[2]string{"charge", "orders/42"}, [2]string{"charge", "orders/x/../42/"}, 1},
		{[2]string{"charge", "orders/42"}, [2]string{"Charge ", "Orders/42"}, 2},
		{[2]string{"charge", "orders/42"}, [2]string{"charge", "orders%2F42"}, 2},
		{[2]string{"charge", "orders/42"}, [2]string{"charge", "orders/421"}, 0},
		{[2]string{"charge", "orders/42"}, [2]string{"charge", "orders/*"}, 0},
		{[2]string{"charge", "orders/42"}, [2]string{"refund", "orders/42"}, 0},
		{[2]string{"post", "https://shop.test/pay"}, [2]string{"post", "https://SHOP.test:443/Pay/"}, 2},
		{[2]string{"post", "https://shop.test/pay"}, [2]string{"post", "https://shop.test/pay?again"}, 2},
		{[2]string{"post", "https://shop.test/pay?id=1"}, [2]string{"post", "https://shop.test/pay?id=2"}, 0},
		{[2]string{"shell", "rm -r ./old/"}, [2]string{"shell", "rm  -r old"}, 2},
		{[2]string{"shell", "rm -r old"}, [2]string{"Shell", "rm -r old"}, 2},
		{[2]string{"shell", "git branch -d x"}, [2]string{"shell", "git branch -D x"}, 0},
	} {
		a, b := Action{Operation: c.a[0], Target: c.a[1]}.Read(), Action{Operation: c.b[0], Target: c.b[1]}.Read()
		for version := 1; version <= RulesVersion; version++ {
			rules := RulesOf(version)
			want := c.since > 0 && version >= c.since
			if rules.Same(a, b) != want || rules.Same(b, a) != want {
				t.Errorf("version %d, %q and %q: want the same to be %t, in either order", version, c.a, c.b, want)
			}
		}
		if c.since > 0 && !slices.ContainsFunc(a.Keys(), func(key string) bool { return slices.Contains(b.Keys(), key) }) {
			t.Errorf("%q and %q share no key", c.a, c.b)
		}
	}
}
