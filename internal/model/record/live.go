package record

import (
	"slices"

	"assent/internal/model/access"
	"assent/internal/model/reason"
)

// Restoration makes a withdrawn release active again. It holds what a decision does, since the gate
// was asked anew: about the release's transition, as in a dry run.
type Restoration struct {
	Header
	Revision string        `json:"revision"`
	Release  string        `json:"release"`
	Comment  string        `json:"comment"`
	Rights   access.Rights `json:"rights"`
	// Reasons are those that stood waived.
	Reasons    []reason.Reason `json:"reasons"`
	SelfReview bool            `json:"self_review,omitempty"`
	Bindings   Bindings        `json:"bindings"`
	Read       []int64         `json:"read,omitempty"`
	Facts      string          `json:"facts"`
	Rules      int             `json:"rules"`
}

// Alert notes that what puts a live release at risk has changed, so that people are told of each
// thing once. With no reasons, the risk has passed. No rule reads it.
type Alert struct {
	Header
	Revision string          `json:"revision"`
	Release  string          `json:"release"`
	Reasons  []reason.Reason `json:"reasons,omitempty"`
	// News is set if one of the reasons is about something that the alert before was not.
	News bool `json:"news,omitempty"`
}

// Withdrawal returns the record that took a release back, or nil if there is none or it was restored since.
func (r *Revision) Withdrawal(release string) *Withdrawal {
	for _, withdrawal := range slices.Backward(r.Withdrawals) {
		if withdrawal.Release != release {
			continue
		}
		if restoration := r.Restoration(release); restoration == nil || restoration.Entry < withdrawal.Entry {
			return withdrawal
		}
		break
	}
	return nil
}

// Restoration returns the last record that brought a release back, or nil.
func (r *Revision) Restoration(release string) *Restoration {
	for _, restoration := range slices.Backward(r.Restorations) {
		if restoration.Release == release {
			return restoration
		}
	}
	return nil
}
