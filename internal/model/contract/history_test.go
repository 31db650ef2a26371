package contract_test

import (
	"strings"
	"testing"
)

// shipped is a contract whose first version stands in live.
func shipped(t *testing.T) *story { return begin(t).version("", a).accept(1).release(1, "live", "r1") }

func TestGoverningAndSuperseded(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		name                         string
		story                        *story
		claim, governing, superseded int
	}{
		{"unclaimed and never shipped", begin(t).version("", a).accept(1), 0, 0, 0},
		{"shipped elsewhere", begin(t).version("", a).accept(1).release(1, "staging", "r1"), 0, 0, 0},
		{"shipped unaccepted", begin(t).version("", a).release(1, "live", "r1").accept(1), 0, 0, 0},
		{"unclaimed and standing", shipped(t).version("", a, b).accept(2), 0, 1, 0},
		{"a rollback does not lower it", shipped(t).version("", a, b).accept(2).release(2, "live", "r2").release(1, "live", "r1"), 0, 2, 0},
		{"a newer claim", shipped(t).version("", a, b), 2, 2, 0},
		{"the standing claim stays current", shipped(t).version("", a, b).accept(2), 1, 1, 0},
		{"a claim behind a proposal", begin(t).version("", a).accept(1).version("", a, b), 1, 1, 0},
		{"a claim behind the agreed", begin(t).version("", a).version("", a, b).accept(2), 1, 1, 2},
		{"behind the once agreed", begin(t).version("", a).version("", a, b).accept(2).ask("q").answer("q", "yes"), 1, 1, 2},
		{"a claim for elsewhere", begin(t).version("staging", a), 1, 0, 0},
		{"narrowed, unaccepted", shipped(t).version("staging", a), 2, 2, 0},
		{"narrowed and accepted", shipped(t).version("staging", a).accept(2), 2, 0, 0},
		{"narrowed and shipped", shipped(t).version("staging", a).accept(2).release(2, "live", "r2"), 0, 0, 0},
		{"an old narrow claim", begin(t).version("staging", a).accept(1).version("", a).accept(2).release(2, "live", "r1"), 1, 1, 2},
		{"a narrowing since undone", shipped(t).version("staging", a).accept(2).version("", a).accept(3), 2, 2, 3},
		{"retired", shipped(t).retire(), 0, 0, 0},
		{"retired and claimed", shipped(t).retire(), 1, 0, 0},
	} {
		history := row.story.history()
		if got := history.Governing(row.claim, "live"); got != row.governing {
			t.Errorf("%s: version %d governs", row.name, got)
		}
		if got := history.Superseded(row.claim, "live"); row.claim > 0 && got != row.superseded {
			t.Errorf("%s: superseded by %d", row.name, got)
		}
	}
}

func TestStands(t *testing.T) {
	t.Parallel()
	narrowed := func() *story { return shipped(t).version("staging", a).accept(2).release(2, "staging", "r2") }
	for _, row := range []struct {
		name    string
		story   *story
		version int
		want    bool
	}{
		{"in one of two", shipped(t), 1, false},
		{"in both", shipped(t).release(1, "staging", "r1"), 1, true},
		{"in all that it governs", begin(t).version("live", a).accept(1).release(1, "live", "r1"), 1, true},
		{"nowhere, and governs nowhere", begin(t).version("other", a).accept(1), 1, false},
		{"not yet where it lifts a promise", narrowed(), 2, false},
		{"there too", narrowed().release(2, "live", "r2"), 2, true},
	} {
		if got := row.story.history().Stands(row.version, []string{"staging", "live"}); got != row.want {
			t.Errorf("%s: got %v", row.name, got)
		}
	}
}

func TestUnvisited(t *testing.T) {
	t.Parallel()
	onlyLive, both := map[string]bool{"live": true}, map[string]bool{"live": true, "staging": true}
	for _, row := range []struct {
		name       string
		story      *story
		version    int
		hadRelease map[string]bool
		want       string
	}{
		{"staging is skipped", shipped(t), 1, onlyLive, "staging"},
		{"staging has had other releases", shipped(t), 1, both, ""},
		{"released nowhere", begin(t).version("", a).accept(1), 1, onlyLive, ""},
		{"released before it was accepted", begin(t).version("", a).release(1, "live", "r1").accept(1), 1, onlyLive, ""},
		{"a newer version", shipped(t).version("", a, b).accept(2), 2, onlyLive, ""},
		{"it governs only staging", begin(t).version("staging", a).accept(1).release(1, "live", "r1"), 1, onlyLive, ""},
	} {
		got := row.story.history().Unvisited(row.version, []string{"staging", "live"}, row.hadRelease)
		if strings.Join(got, " ") != row.want {
			t.Errorf("%s: got %v", row.name, got)
		}
	}
}

func TestIsNew(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		name     string
		story    *story
		claim    int
		revision string
		want     bool
	}{
		{"first here", begin(t).version("", a).accept(1).release(1, "staging", "r1"), 1, "r2", true},
		{"another revision brought it", shipped(t), 1, "r2", false},
		{"this revision brought it", shipped(t).release(1, "live", "r2"), 1, "r1", true},
		{"this revision came second", shipped(t).release(1, "live", "r2"), 1, "r2", false},
		{"a new promise", shipped(t).version("", a, b).accept(2), 2, "r2", true},
		{"a new proposal", shipped(t).version("", a, b), 2, "r2", true},
		{"only a new title", shipped(t).propose("title: U\nobligations: [" + a + "]"), 2, "r2", false},
	} {
		if got := row.story.history().IsNew(row.claim, "live", row.revision); got != row.want {
			t.Errorf("%s: got %v", row.name, got)
		}
	}
}
