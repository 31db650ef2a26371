package operator

import (
	"slices"
	"strconv"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/text"
	"assent/internal/model/record"
	"assent/web/parts"
	"assent/web/ui"
)

func runTitle(r api.RunSummary) string {
	return ui.Clipped(r.Title, 200)
}

func effectTitle(e api.Effect) string { return text.Line(ui.Clipped(e.Operation+" "+e.Target, 160)) }

// unsettled lists the effects that someone has yet to approve, report on or reconcile.
func unsettled(effects []api.Effect) []api.Effect {
	return ui.Only(effects, func(e api.Effect) bool {
		return e.Status == record.EffectHeld || e.Status == record.EffectDispatched || e.Status == record.EffectInDoubt
	})
}

// A timelineRow is a line of a run's timeline. An effect's last line also shows its status.
type timelineRow struct {
	api.RunEvent
	tone  ui.Tone
	state *ui.Term
}

// timelineRows returns a run's timeline, newest first.
func timelineRows(run api.Run) (all []timelineRow) {
	untold := map[string]record.EffectStatus{}
	for _, effect := range run.Effects {
		untold[effect.ID] = effect.Status
	}
	for _, event := range slices.Backward(run.Timeline) {
		m := timelineRow{RunEvent: event, tone: parts.RunStates.Of(event.RunStatus).Tone}
		if status, last := untold[event.Effect]; last {
			m.state = new(parts.EffectStates.Of(status))
			m.tone = m.state.Tone
			delete(untold, event.Effect)
		} else if event.Kind == api.RunVerified {
			m.tone = ui.Good
		}
		all = append(all, m)
	}
	return all
}

func amount(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// usedOf says how much of a limit is used, or nothing if there is neither a limit nor any use.
func usedOf[N int | float64](used N, most *N) string {
	// A sum of decimal costs carries binary noise in its last digits.
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(used), 'g', 12, 64), 64) // it was just formatted
	switch {
	case most != nil:
		return amount(rounded) + " of " + amount(float64(*most)) + " used"
	case used > 0:
		return amount(rounded) + " used, with no limit"
	default:
		return ""
	}
}

var bracketedID = lazyregexp.Regexp(` \((run|effect|residual)_[a-z2-7]{20}\)`)

func withoutIDs(sentences []string) []string {
	return ui.Mapped(sentences, func(sentence string) string { return bracketedID().ReplaceAllString(sentence, "") })
}
