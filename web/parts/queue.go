package parts

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"assent/internal/api"
	"assent/internal/model/reason"
	"assent/web/ui"
)

// QueueItem is a held release or action, as a row shows it.
type QueueItem struct {
	api.Glance
	URL    string
	Since  time.Time
	Action bool
}

// A Queue is the releases, or the actions, that wait for one environment. Its newest comes first.
type Queue []QueueItem

// Queues sorts held transitions into one queue for each kind and environment. Releases come first, and
// the last of the environments, which is the strictest.
func Queues(held []api.TransitionSummary, environments []string) (queues []Queue) {
	for _, action := range []bool{false, true} {
		for _, environment := range slices.Backward(environments) {
			var queue Queue
			for _, t := range held {
				if t.Environment == environment && (t.Effect != nil) == action {
					queue = queue.With(QueueItem{*t.Glance, t.URL, t.At, action})
				}
			}
			if len(queue) > 0 {
				queues = append(queues, queue)
			}
		}
	}
	return queues
}

// With returns the queue with one more item in its place.
func (q Queue) With(item QueueItem) Queue {
	i, _ := slices.BinarySearchFunc(q, item.Since, func(other QueueItem, since time.Time) int { return since.Compare(other.Since) })
	return slices.Insert(q, i, item)
}

// Noun is what the queue's items are called.
func (q Queue) Noun() string { return ui.Either(q[0].Action, "action", "release") }

// Heading says what waits, and for where.
func (q Queue) Heading() string {
	return ui.Count(len(q), q.Noun()) + " held " + ui.Either(q[0].Action, "in ", "for ") + q[0].Environment
}

// reason gives the gravest reason in a few words, and whatever its message adds to them.
func (item QueueItem) reason() ui.Term {
	term := Codes.Of(item.Code)
	term.About = item.Message
	if item.Code == reason.ApprovalRequired {
		term.Words, term.Tone = "Needs only approval", ui.Yours
		term.About = strings.TrimSpace(strings.TrimPrefix(item.Message, "A reviewer must approve this release to "+item.Environment+"."))
	}
	if _, quote, found := strings.Cut(item.Message, ": “"); found && (item.Code == reason.EvidenceMissing || item.Code == reason.EvidenceConflict) {
		term.About = "“" + quote // the words before the commitment only repeat the mark, and a row has little room
	}
	if item.MoreReasons > 0 {
		term.Words += ", and " + strconv.Itoa(item.MoreReasons) + " more"
	}
	return term
}

func (item QueueItem) authors() string {
	const mostNamed = 2
	names := strings.Join(ui.UpTo(item.Authors, mostNamed), ", ")
	if more := len(item.Authors) - mostNamed; more > 0 {
		return names + " +" + strconv.Itoa(more)
	}
	return names
}

// checks agrees with the row's reason: if only approval holds it, then its unmet checks are optional or waived.
func (item QueueItem) checks() ui.Term {
	c := item.Checks
	switch {
	case item.Code != reason.ApprovalRequired || c.Passed == c.Total:
		return checksTerm(c)
	case c.Failed > 0:
		return ui.Term{Words: ui.Count(c.Failed, "check") + " failed, not required", Tone: ui.Caution}
	default:
		return ui.Term{Words: fmt.Sprintf("%d passed, %d not required", c.Passed, c.Total-c.Passed), Tone: ui.Quiet}
	}
}

func checksTerm(c api.CheckCount) ui.Term {
	all := ui.Count(c.Total, "check")
	switch {
	case c.Total == 0:
		return ui.Term{Words: "No checks", Tone: ui.Caution}
	case c.Failed > 0:
		return ui.Term{Words: fmt.Sprintf("%d of %s failed", c.Failed, all), Tone: ui.Bad}
	case c.Passed < c.Total:
		return ui.Term{Words: fmt.Sprintf("%d of %s passed", c.Passed, all), Tone: ui.Waiting}
	default:
		return ui.Term{Words: all + " passed", Tone: ui.Good}
	}
}

func approvalsTerm(a api.ApprovalCount) ui.Term {
	tone := ui.Either(a.Lacking, ui.Quiet, ui.Good)
	switch {
	case a.Lacking && a.Given >= a.Needed: // enough people, but not the ones that the policy names
		return ui.Term{Words: "Needs another approval", Tone: tone}
	case a.Needed == 0:
		return ui.Term{Words: "No approvals required", Tone: ui.Quiet}
	case a.ByChange:
		return ui.Term{Words: fmt.Sprintf("%d of %s approved", a.Given, ui.Count(a.Needed, "change")), Tone: tone}
	default:
		return ui.Term{Words: fmt.Sprintf("%d of %s", min(a.Given, a.Needed), ui.Count(a.Needed, "approval")), Tone: tone}
	}
}
