package gate

import (
	"strings"
	"time"

	"assent/internal/model/access"
	"assent/internal/rules/ruletoggle"
)

// areas returns those from which any change needs an approval.
func (t *evaluator) areas() []string {
	switch {
	case t.oneStepBack():
		return nil
	case t.History == nil:
		return t.Environment.AreasFor(t.risk)
	default:
		return areasOf(t.changes, func(c ChangeState) []string { return c.areas })
	}
}

func areasOf(changes []ChangeState, of func(ChangeState) []string) (areas []string) {
	for _, c := range changes {
		areas = append(areas, of(c)...)
	}
	return access.DistinctAreas(areas)
}

// speaksFor reports whether an approval is an area's: its reviewer had the area then, and still has.
func (a *Approval) speaksFor(area string, now time.Time) bool {
	return a.Areas[area].Lasts(now) || !ruletoggle.On("approval/area")
}

// OpenToAnyReviewer reports whether the change lacks more approvals than the one that an area must give.
func (c ChangeState) OpenToAnyReviewer() bool {
	return c.Required-len(c.Approvals) > min(len(c.AreasLacking), 1)
}

// OpenToAnyReviewer is the same for what is not a list of changes.
func (a Approvals) OpenToAnyReviewer() bool {
	return a.Required-len(a.Counted) > min(len(a.AreasLacking), 1)
}

// ReviewersFor begins a sentence on who must approve for some areas: "A reviewer for security and one for legal".
func ReviewersFor(areas []string) string {
	return "A reviewer for " + strings.Join(areas, " and one for ")
}

func areasInMessage(lacking []string) string {
	if len(lacking) == 0 {
		return ""
	}
	return " " + ReviewersFor(lacking) + " must be among those who approve."
}

func areasRemedy(lacking []string) string {
	if len(lacking) == 0 {
		return ""
	}
	return " A reviewer approves for the areas that their grant names. If nobody has " + strings.Join(lacking, " or ") + ", an admin can grant it."
}
