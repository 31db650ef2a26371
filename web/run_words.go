package web

import (
	"cmp"
	"slices"
	"strconv"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/text"
	"assent/internal/model/record"
)

var runStates = glossary[record.RunStatus]{
	record.RunExecuting:   {"Under way", quiet, ""},
	record.RunAwaiting:    {"Waiting for a person", waiting, ""},
	record.RunReconciling: {"In doubt", caution, "Nobody knows how something that it did turned out."},
	record.RunComplete:    {"Complete", good, "This run is complete."},
	record.RunPartial:     {"Partly done", caution, "This run did only some of its work."},
	record.RunFailed:      {"Failed", bad, "This run failed."},
	record.RunCancelled:   {"Cancelled", quiet, "This run was cancelled."},
	record.RunQuarantined: {"Quarantined", bad, "This run may do nothing more until a reviewer has looked into it."},
}

// effectStates keeps the good tone for what was seen to happen. Being allowed is not being done.
var effectStates = glossary[record.EffectStatus]{
	record.EffectAllowed:    {"Allowed", quiet, "This is allowed. Nobody has reported starting it."},
	record.EffectHeld:       {"Held", waiting, "This may not be done until it is approved."},
	record.EffectDenied:     {"Denied", bad, "This was denied."},
	record.EffectEnded:      {"Ended", quiet, "No start of this is on record, and it can no longer be started."},
	record.EffectDispatched: {"Started", waiting, "This was started. Its outcome has not been reported yet."},
	record.EffectInDoubt:    {"In doubt", caution, "Nobody knows whether this happened."},
	record.EffectConfirmed:  {"Done", good, "This was done, and was seen to work."},
	record.EffectFailed:     {"Failed", bad, "This was tried, and failed."},
}

var sightings = glossary[record.Observed]{
	record.SeenConfirmed: {"It happened", good, "It was done as asked."},
	record.SeenFailed:    {"It failed or did not happen", bad, "It may be asked for again."},
	record.SeenUncertain: {"It cannot be told", caution, "It is in doubt until a verifier or a reviewer finds out."},
}

func runTitle(r api.RunSummary) string { return clipped(cmp.Or(r.Purpose, "A run by "+r.By.Name), 200) }

func effectTitle(e api.Effect) string { return text.Line(clipped(e.Operation+" "+e.Target, 160)) }

// unsettled lists the effects that someone has yet to approve, report on or reconcile.
func unsettled(effects []api.Effect) []api.Effect {
	return only(effects, func(e api.Effect) bool {
		return e.Status == record.EffectHeld || e.Status == record.EffectDispatched || e.Status == record.EffectInDoubt
	})
}

// A moment is a line of a run's timeline. An effect's last line also says how it stands.
type moment struct {
	api.RunEvent
	tone  tone
	state *term
}

// moments returns a run's timeline, newest first.
func moments(run api.Run) (all []moment) {
	untold := map[string]record.EffectStatus{}
	for _, effect := range run.Effects {
		untold[effect.ID] = effect.Status
	}
	for _, event := range slices.Backward(run.Timeline) {
		m := moment{RunEvent: event, tone: runStates.of(event.RunStatus).tone}
		if status, last := untold[event.Effect]; last {
			m.state = new(effectStates.of(status))
			m.tone = m.state.tone
			delete(untold, event.Effect)
		} else if event.Kind == api.RunVerified {
			m.tone = good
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

// notDrawn counts what a lineage leaves out.
func notDrawn(l api.Lineage) string {
	var parts []string
	if l.MoreRuns > 0 {
		parts = append(parts, count(l.MoreRuns, "more run"))
	}
	if l.MoreEffects > 0 {
		parts = append(parts, count(l.MoreEffects, "more effect")+" of the runs shown")
	}
	return and(parts)
}

var bracketedID = lazyregexp.Regexp(` \((run|effect|residual)_[a-z2-7]{20}\)`)

func withoutIDs(sentences []string) (plain []string) {
	for _, sentence := range sentences {
		plain = append(plain, bracketedID().ReplaceAllString(sentence, ""))
	}
	return plain
}
