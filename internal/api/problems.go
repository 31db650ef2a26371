package api

import "io"

// NewProblem reports that a commitment, or a request as a whole, does not work.
type NewProblem struct {
	InContract
	Text       string `json:"text" doc:"What went wrong."`
	Obligation string `json:"obligation,omitempty" doc:"Its id. Left out, this is about the whole request."`
	Picture    string `json:"picture,omitempty" doc:"A PNG, JPEG or WebP file, in base64."`
	Name       string `json:"name,omitempty" doc:"The name of the picture's file, which is not kept."`
	// File is the picture, if it comes with a form.
	File io.Reader `json:"-"`
}

// SetOptionalFile gives the report a form's file.
func (in *NewProblem) SetOptionalFile(file io.Reader) { in.File = file }

// ProblemStatus is how a reported problem stands.
type ProblemStatus string

// The states of a reported problem.
const (
	ProblemOpen   ProblemStatus = "open"
	ProblemFixed  ProblemStatus = "fixed"
	ProblemClosed ProblemStatus = "closed"
)

// ReportedProblem is something that does not work, with how it stands now.
type ReportedProblem struct {
	ID         string        `json:"id"`
	Status     ProblemStatus `json:"status" doc:"It is fixed while a fix is live in the last environment that has its commitment."`
	Contract   string        `json:"contract"`
	Title      string        `json:"title" doc:"The request's."`
	Obligation string        `json:"obligation,omitempty"`
	Statement  string        `json:"statement,omitempty"`
	Text       string        `json:"text"`
	Comment    string        `json:"comment,omitempty" doc:"The id of the comment that holds the text. Erasing it erases the picture too."`
	Erased     *Note         `json:"erased,omitempty"`
	HasPicture bool          `json:"has_picture,omitempty" doc:"Read it at the problem's /picture."`
	Impact     string        `json:"impact,omitempty" doc:"Set if an assessment opened it."`
	NewTest    bool          `json:"new_test,omitempty" doc:"Set if the assessor asked for a new test, and found no fault."`
	Fix        *ProblemFix   `json:"fix,omitempty" doc:"Set once a fix has been released, until the problem is reopened."`
	Here       string        `json:"here,omitempty" doc:"What the release that is being read does about it."`
	Reopened   *Note         `json:"reopened,omitempty"`
	Closed     *Note         `json:"closed,omitempty" doc:"For a retired request, its retirement."`
	// Yours is set for its reporter, and Untold while they have yet to take note that someone else closed it.
	Yours  bool   `json:"yours,omitempty"`
	Untold bool   `json:"untold,omitempty"`
	URL    string `json:"url"`
	Act
}

// ProblemFix is the fix for a problem.
type ProblemFix struct {
	Release string   `json:"release" doc:"The first that had it."`
	Cases   []string `json:"cases"`
	LiveIn  []string `json:"live_in"`
	// Lost is set if no current release has it any more, as after a withdrawal, a rollback or a revert.
	Lost bool `json:"lost,omitempty"`
}

// ProblemDetail is a reported problem with what was said about it.
type ProblemDetail struct {
	ReportedProblem
	Discussion
	PictureExpired bool   `json:"picture_expired,omitempty" doc:"Set if it has a picture that is no longer kept."`
	CanClose       Permit `json:"can_close"`
	CanReopen      Permit `json:"can_reopen"`
}
