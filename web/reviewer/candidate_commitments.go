package reviewer

import (
	"net/url"
	"slices"

	"assent/internal/api"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/rules/gate"
	"assent/web/parts"
	"assent/web/ui"
)

// An obligationRow is one obligation, with its state in each environment.
type obligationRow struct {
	obligationKey
	optional bool
	cells    []obligationCell
}

// An obligationKey includes the statement, since environments may stand on different versions.
type obligationKey struct{ contract, id, statement string }

// An obligationCell has no checks where the obligation does not apply.
type obligationCell struct {
	checks     []gate.CheckState
	waived     []string // check ids
	unaccepted bool
}

// state never shows a waived check as one that passed.
func (c obligationCell) state(check gate.CheckState) ui.Term {
	if slices.Contains(c.waived, check.Check) {
		return ui.Term{Words: "Waived, not met", Tone: ui.Caution}
	}
	return parts.Codes.Of(check.Status)
}

// concern ranks a row: 0 if it fails anywhere, 1 if anything is open, and else 2.
func (r *obligationRow) concern() int {
	rank := 2
	for _, cell := range r.cells {
		for _, check := range cell.checks {
			if parts.Codes.Of(check.Status).Tone == ui.Bad {
				return 0
			} else if check.Status != gate.Satisfied || cell.unaccepted {
				rank = 1
			}
		}
	}
	return rank
}

// obligationRows sets each obligation against each environment, failures first.
func obligationRows(environments []api.Evaluation) (rows []*obligationRow) {
	known := map[obligationKey]*obligationRow{}
	for i, e := range environments {
		cells := map[[2]string]*obligationCell{}
		for _, check := range e.Checks {
			key := obligationKey{check.Contract, check.Obligation, check.Statement}
			if known[key] == nil {
				known[key] = &obligationRow{key, check.Strength == contract.Should, make([]obligationCell, len(environments))}
				rows = append(rows, known[key])
			}
			cell := &known[key].cells[i]
			cell.checks, cells[[2]string{key.contract, key.id}] = append(cell.checks, check), cell
			known[key].optional = known[key].optional && check.Strength == contract.Should
		}
		for _, r := range e.Reasons {
			if cell := cells[[2]string{r.Contract, r.Obligation}]; cell != nil && r.Waived {
				cell.waived = append(cell.waived, r.Check)
			} else if cell != nil && r.Code == reason.ClauseUnaccepted {
				cell.unaccepted = true
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b *obligationRow) int { return a.concern() - b.concern() })
	return rows
}

// tells reports whether a row says anything of a candidate: it is built for it, or something is wrong or flaky.
// Where its release is over, a check that never ran on it says nothing: most such were promised later.
func (r *obligationRow) tells(c api.CandidateDetail) bool {
	for i, cell := range r.cells {
		past := standingIn(c, c.Environments[i]).past()
		for _, check := range cell.checks {
			calm := check.Status == gate.Satisfied || past && check.Status == reason.EvidenceMissing
			if !calm || cell.unaccepted || len(check.Flaky) > 0 {
				return true
			}
		}
	}
	return slices.ContainsFunc(c.Claims, func(claim api.Claim) bool { return claim.Contract == r.contract })
}

// inLineage asks for the row's lineage, in the last environment where it applies.
func (r *obligationRow) inLineage(environments []api.Evaluation) url.Values {
	query := url.Values{"commitment": {r.contract + "/" + r.id}, "now": {"true"}}
	for i, cell := range r.cells {
		if len(cell.checks) > 0 {
			query.Set("environment", environments[i].Environment)
		}
	}
	return query
}
