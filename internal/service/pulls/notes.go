package pulls

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"assent/db"
	"assent/internal/base/lists"
	"assent/internal/model/record"
)

// Notes is what Assent has written on a pull request, and seen of it while it was open.
type Notes struct {
	// Comment is the id of its comment, and Written the digest of what that says, if that is certain.
	Comment int64  `json:"comment,omitempty"`
	Written string `json:"written,omitempty"`
	// Quotes is set if the comment, or its history of edits, may hold people's words.
	Quotes bool `json:"quotes,omitempty"`
	// ReadAt is the digest of the pull request when the comment was last read back.
	ReadAt string `json:"read_at,omitempty"`
	// RepeatAt is set after a write that got no answer. That may land late, so the comment is then written once more.
	RepeatAt *time.Time `json:"repeat_at,omitempty"`
	Shown    []Showing  `json:"shown,omitempty"`
	// Forks holds, by review, those of the diff that it was given on. They are kept while the target is not the default
	// branch, since it may then be changed. Updated is when the pull request had last changed as they were looked for.
	Forks   map[string][]string `json:"forks,omitempty"`
	Updated time.Time           `json:"updated,omitzero"`
	// Target is the branch that it was last seen to be for. Once that has changed, Brings holds the commits that its
	// diff then showed.
	Target string   `json:"target,omitempty"`
	Brings []string `json:"brings,omitempty"`
}

// A Showing says that the comment has shown some reasons for a head, to every review but those that came before it.
// No clocks are compared, since a forge's tell only seconds.
type Showing struct {
	Head   string        `json:"head"`
	Looks  []record.Look `json:"looks"`
	Before []string      `json:"before,omitempty"`
}

// LoadNotes returns the notes on some pull requests, by number.
func LoadNotes(ctx context.Context, q *db.Queries, connected *record.Forge, numbers []int) (map[int]Notes, error) {
	rows, err := q.ListPullNotes(ctx, connected.Project, connected.Key(), numbers)
	if err != nil {
		return nil, err
	}
	all := map[int]Notes{}
	for _, row := range rows {
		var notes Notes
		if err := json.Unmarshal(row.Notes, &notes); err != nil {
			return nil, err
		}
		all[row.Number] = notes
	}
	return all, nil
}

// SaveNotes replaces the notes on a pull request. Only the holder of the connection's lease may.
func (c *Connection) SaveNotes(ctx context.Context, number int, notes Notes) error {
	encoded, err := json.Marshal(notes)
	if err != nil {
		return err
	}
	return c.q.SetPullNotes(ctx, db.SetPullNotesParams{Project: c.Record.Project, Repository: c.Record.Key(), Number: number, Notes: encoded})
}

// Unshown returns those of some reasons that the comment has not yet shown for a head.
func (n Notes) Unshown(head string, looks []record.Look) []record.Look {
	shown := n.seenBy(record.ForgeReview{Commit: head})
	return lists.Filter(looks, func(look record.Look) bool {
		return !slices.ContainsFunc(shown, func(other record.Look) bool { return other.ID == look.ID })
	})
}

func (n Notes) seenBy(review record.ForgeReview) (looks []record.Look) {
	for _, showing := range n.Shown {
		if showing.Head == review.Commit && !slices.Contains(showing.Before, review.ID) {
			looks = append(looks, showing.Looks...)
		}
	}
	return looks
}

// with returns the pull request with what each approval was shown.
func (m *merged) with(notes Notes) record.PullRequest {
	pull := m.Pull
	pull.Reviews = lists.Map(pull.Reviews, func(review record.ForgeReview) record.ForgeReview {
		if review.Verdict != record.ForgeApproved {
			return review
		}
		review.Saw = notes.seenBy(review)
		if !review.At.After(m.Retargeted) && !m.Retargeted.IsZero() {
			forks, seen := notes.Forks[review.ID]
			review.Forks, review.OtherTarget = forks, !seen
		}
		return review
	})
	return pull
}
