package transitions

import (
	"context"

	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/rules/gate"
	"assent/internal/service"
)

// kind is all in which a release's transition and an effect's differ. Reviewing, settling and
// listing know only this.
type kind interface {
	// noun is what a sentence calls it, and indefinite the same with its article.
	noun() string
	indefinite() string
	judge(*service.Tx) judgment
	// grounds returns the ledger entries that judge reads, and the digest of its facts.
	grounds(*service.Tx) ([]int64, string)
	// moot says why a held one is no longer worth deciding, if it is not.
	moot(*service.Tx) string
	admit(context.Context, *service.Tx, gate.Evaluation) error

	// cast returns the reviews that could bear on it.
	cast(*service.Tx) []*record.Review
	// barred refuses the approval of a caller who has a part in it.
	barred(*service.Tx) error
	// retractable returns the reviews that the caller would take back.
	retractable(*service.Tx) ([]string, error)
	// unsaid returns what else ends when a review is taken back with this comment.
	unsaid(tx *service.Tx, comment string) []record.Record
	mayCancel(*service.Tx) error

	describe(*service.Tx, *api.TransitionSummary)
	view(context.Context, *service.Tx) (api.Transition, error)
}

// judgment is the gate's answer on the facts as they are now, with what an approval would be given for.
type judgment struct {
	gate.Evaluation
	Bindings record.Bindings
}

func (s State) kind() kind {
	if s.Type == record.ToEffect {
		return ofEffect{s}
	}
	return ofRelease{s}
}
