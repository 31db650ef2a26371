package api

import (
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

// NewQuestion asks on a contract's latest version.
type NewQuestion struct {
	InContract
	Text          string   `json:"text"`
	Why           string   `json:"why,omitempty"`
	Options       []Option `json:"options,omitempty"`
	Affects       []string `json:"affects,omitempty" doc:"Obligation ids. None is every clause."`
	Environments  Names    `json:"environments,omitempty"`
	Revision      string   `json:"revision,omitempty"`
	Consequential *bool    `json:"consequential,omitempty" doc:"True unless given."`
}

// Option is an answer that a new question offers.
type Option struct {
	ID          string `json:"id,omitempty" doc:"Its place in the list, from 1, unless given."`
	Label       string `json:"label"`
	Consequence string `json:"consequence,omitempty"`
	Statement   string `json:"statement,omitempty" doc:"Choosing the option proposes this wording for the one obligation that the question affects."`
}

// FindQuestions asks for the questions.
type FindQuestions struct {
	SearchIn
	Status contract.QuestionStatus `query:"status" json:"-" doc:"open, answered, dismissed or withdrawn."`
}

// Question is a question, as it stands for one version of its contract.
type Question struct {
	ID            string                  `json:"id"`
	Digest        string                  `json:"digest"`
	Status        contract.QuestionStatus `json:"status"`
	Contract      string                  `json:"contract"`
	Version       int                     `json:"version"`
	Text          string                  `json:"text"`
	Why           string                  `json:"why,omitempty"`
	Options       []record.Option         `json:"options"`
	Affects       []string                `json:"affects"`
	Environments  []string                `json:"environments,omitempty"`
	Revision      string                  `json:"revision,omitempty"`
	Consequential bool                    `json:"consequential"`
	Answer        *Answer                 `json:"answer,omitempty"`
	Closed        *Note                   `json:"closed,omitempty"`
	// Title and Intent are the request's, and Statements those of the obligations named in Affects.
	Title      string   `json:"title"`
	Intent     string   `json:"intent,omitempty"`
	Statements []string `json:"statements,omitempty"`
	// Wording is the statement that an option's would replace. Restores is the one that comes back if
	// the answer is changed to one that has none.
	Wording     string `json:"wording,omitempty"`
	Restores    string `json:"restores,omitempty"`
	KeptWording string `json:"kept_wording,omitempty" doc:"The statement that a requester typed since it was asked, which no answer replaces."`
	Original    string `json:"original,omitempty" doc:"The request as a requester last wrote it."`
	// ByModel is set if a drafting model asked it, for which the implementers then speak.
	ByModel bool `json:"by_model,omitempty"`
	// Unsure is set from when a requester says that they are not sure, until the asker explains.
	// Lists of questions leave it out.
	Unsure       *Note `json:"unsure,omitempty"`
	WithBuilders bool  `json:"with_builders,omitempty" doc:"Set if a requester asked it, until one of those who build replies. Lists of questions leave it out."`
	// Next is where the caller's turn goes on: another question, or accepting.
	Next        *Step  `json:"next,omitempty"`
	CanAnswer   Permit `json:"can_answer"`
	CanDismiss  Permit `json:"can_dismiss"`
	CanWithdraw Permit `json:"can_withdraw"`
	URL         string `json:"url"`
	Discussion
	Act
}

// Step is the next thing for the caller to do.
type Step struct {
	Kind  InboxKind `json:"kind"`
	Title string    `json:"title"`
	URL   string    `json:"url"`
}

// NewAnswer answers a question with one of its options, in the requester's own words, or with both: the text is then a note on the option.
type NewAnswer struct {
	ByID
	Digest   string `json:"digest"`
	Replaces string `json:"replaces,omitempty" doc:"The id of the present answer. Required if someone else gave that."`
	Option   string `json:"option,omitempty"`
	Text     string `json:"text,omitempty"`
}

// Answer is a requester's choice.
type Answer struct {
	ID     string `json:"id"`
	Option string `json:"option,omitempty"`
	Label  string `json:"label,omitempty"`
	Text   string `json:"text,omitempty"`
	// Proposed is the version in which the answer reworded its obligation.
	Proposed int             `json:"proposed,omitempty"`
	Replaced *ReplacedAnswer `json:"replaced,omitempty" doc:"The last answer that someone else had given."`
	Act
}
