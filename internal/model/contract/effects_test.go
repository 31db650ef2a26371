package contract

import (
	"reflect"
	"strings"
	"testing"
)

func withEffects(effects string) string {
	return "{title: T, effects: " + effects + ", obligations: [{id: o, statement: S.}]}"
}

func TestBadEffectsAreNamed(t *testing.T) {
	t.Parallel()
	for effects, field := range map[string]string{
		"{allow: [{operation: read}]}":                             "effects.allow[0].target",
		"{allow: [{operation: a, target: b, approval: always}]}":   "effects.allow[0].approval",
		"{allow: [{operation: a, target: b, approval: true}]}":     "effects.allow[0].approval",
		"{forbid: [{target: b}]}":                                  "effects.forbid[0].operation",
		"{forbids: []}":                                            "forbids",
		"{verify: ['']}":                                           "effects.verify[0].statement",
		"{verify: [{id: a, statement: A}, {id: a, statement: B}]}": "effects.verify[1].id",
		"{verify: [" + strings.Repeat("a, ", 100) + "a]}":          "at most 100",
		"{budget: {effects: -1}}":                                  "effects.budget.effects",
		"{budget: {cost: -0.5}}":                                   "effects.budget.cost",
		"{budget: {time: soon}}":                                   "effects.budget.time",
	} {
		if _, err := Parse([]byte(withEffects(effects))); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: got %v, want %s named", effects, err, field)
		}
	}
}

func TestEffectsAreOfTheTermsAndSurviveStoringAndEditing(t *testing.T) {
	t.Parallel()
	_, silent := historyOf(t, withEffects("null"))
	if _, empty := historyOf(t, withEffects("{allow: [], budget: {}}")); empty.digests().terms != silent.digests().terms {
		t.Error("an empty section changed the terms")
	}
	h, p := historyOf(t, withEffects("{verify: [Rows match., Rows match., {id: up, statement: It is up.}], budget: {effects: 0}}"))
	want := []Condition{{"rows-match", "Rows match."}, {"rows-match-2", "Rows match."}, {"up", "It is up."}}
	if !reflect.DeepEqual(p.Effects.Verify, want) || p.Effects.Budget.Effects == nil || p.digests().terms == silent.digests().terms {
		t.Errorf("got %+v", p.Effects)
	}
	if loaded, err := Load(p.JSON); err != nil || loaded.digests().terms != p.digests().terms {
		t.Errorf("the stored terms differ: %v", err)
	}
	if edited, err := h.Add("More.", "", Requested).Apply(p.YAML()); err != nil || edited.digests().terms != p.digests().terms {
		t.Errorf("the edited terms differ: %v", err)
	}
}

func TestWeakeningsOfEffects(t *testing.T) {
	t.Parallel()
	const all, guarded = "{operation: shell, target: '*'}", "{operation: shell, target: 'git push*', approval: required}"
	const owners = "{operation: shell, target: 'git push*', approval: owner}"
	for _, c := range []struct {
		was, is string
		want    []WeakeningKind
	}{
		{"{allow: [{operation: '*', target: a/*}]}", "{allow: [{operation: read, target: a/b*}], forbid: [{operation: x}], verify: [A], budget: {cost: 1}}", nil},
		{"null", "{allow: [" + guarded + "]}", []WeakeningKind{WiderEffects}},
		{"{allow: [{operation: read, target: a/*}]}", "{allow: [{operation: read, target: a/../*}]}", []WeakeningKind{WiderEffects}},
		{"{allow: [{operation: fetch, target: 'https://*.a.test/*'}]}", "{allow: [{operation: fetch, target: 'https://b.test/.a.test/*'}]}", []WeakeningKind{WiderEffects}},
		{"{allow: [" + all + ", " + guarded + "]}", "{allow: [" + all + "]}", []WeakeningKind{ApprovalDropped}},
		{"{allow: [" + all + ", " + guarded + "]}", "{allow: [" + all + "], forbid: [{operation: shell, target: 'git *'}]}", nil},
		{"{allow: [" + guarded + "]}", "{allow: [{operation: shell, target: 'git push*'}]}", []WeakeningKind{ApprovalDropped}},
		{"{allow: [" + guarded + "]}", "null", nil},
		{"{allow: [" + guarded + "]}", "{allow: [" + owners + "]}", []WeakeningKind{ApprovalDropped}},
		{"{allow: [" + owners + "]}", "{allow: [" + guarded + "]}", nil},
		{"{allow: [" + all + ", " + owners + "]}", "{allow: [" + all + "]}", []WeakeningKind{ApprovalDropped}},
		{"{allow: [{operation: edit, target: a, approval: required}]}", "null", []WeakeningKind{ApprovalDropped}},
		{"{forbid: [{operation: a}]}", "{forbid: [{operation: a, target: b*}]}", []WeakeningKind{ForbidDropped}},
		{"{forbid: [{operation: a, target: b*}]}", "{forbid: [{operation: '*'}]}", nil},
		{"{verify: [{id: a, statement: A}]}", "{verify: [{id: a, statement: B}]}", []WeakeningKind{ConditionDropped}},
		{"{budget: {effects: 2, time: 1h, cost: 1}}", "{budget: {effects: 1, time: 60m, cost: 1}}", nil},
		{"{budget: {effects: 2, time: 1h, cost: 1}}", "{budget: {effects: 3, time: 2h, cost: 1.5}}", []WeakeningKind{LargerBudget, LargerBudget, LargerBudget}},
		{"{budget: {effects: 0, time: 1h, cost: 0}}", "null", []WeakeningKind{LargerBudget, LargerBudget, LargerBudget}},
	} {
		_, was := historyOf(t, withEffects(c.was))
		_, is := historyOf(t, withEffects(c.is))
		wantKinds(t, c.was+" to "+c.is, is.WeakerThan(was.Definition, TermsID), c.want...)
	}
}
