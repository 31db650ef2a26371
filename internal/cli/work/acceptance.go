package work

import (
	"context"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/cli/client"
)

// Status is how a version's acceptance stands.
type Status string

// The states of an acceptance. Only Waiting is the requester's turn.
const (
	Waiting    Status = "waiting"
	Accepted   Status = "accepted"
	Declined   Status = "declined"
	Retired    Status = "retired"
	Superseded Status = "superseded"
	Draft      Status = "draft"
	ReplyFirst Status = "needs_reply"
)

// Acceptance is what became of a proposal.
type Acceptance struct {
	Next     string `json:"next_step"`
	Status   Status `json:"status"`
	Contract string `json:"contract"`
	Version  int    `json:"version"`
	Question string `json:"question,omitempty"`
	Said     []Said `json:"said,omitempty"`
	URL      string `json:"url"`
}

// Read returns a version of a contract, or with 0 the latest.
func Read(ctx context.Context, server *client.Client, key string, version int) (*client.Reply[api.Contract], error) {
	if version == 0 {
		return server.Contract(ctx, key)
	}
	return server.Version(ctx, key, version)
}

// Decided reports whether there is no use in waiting longer for a version's acceptance.
func (n Names) Decided(version api.Contract) bool { return n.Acceptance(version).Status != Waiting }

// Acceptance says how a version stands, and what to do about it.
func (n Names) Acceptance(version api.Contract) Acceptance {
	a := Acceptance{Contract: version.Key, Version: version.Version, URL: version.URL}
	declined, comments := declines(version), unreplied(version.Discussion)
	unclear := slices.IndexFunc(version.Questions, NeedsReply)
	switch {
	case version.Retired != nil:
		a.Status, a.Next = Retired, "The request was retired. Do not build it, and delete its file from the checkout."
		a.Said = []Said{{By: version.Retired.By.Name, Text: version.Retired.Comment}}
	case version.Accepted:
		a.Status, a.Next = Accepted, n.toBuild(version)
		a.Said = comments
	case version.Latest > version.Version && len(version.Branches) == 0:
		a.Status = Superseded
		a.Next = fmt.Sprintf("Version %d has taken its place. Use %s, then %s for that one.", version.Latest, n.Pull, n.WaitForAcceptance)
	case len(declined) > 0:
		a.Status, a.Next = Declined, n.toRevise(version)
		a.Said = slices.Concat(declined, comments)
	case unclear >= 0:
		question := version.Questions[unclear]
		a.Status, a.Next = ReplyFirst, n.AfterQuestion(question)
		a.Question, a.Said = question.ID, Heard(question)
	case len(comments) > 0:
		a.Status, a.Next = ReplyFirst, fmt.Sprintf("The requester waits for you. Reply with %s on this contract, then use %s.", n.Comment, n.WaitForAcceptance)
		a.Said = comments
	case version.Draft && !version.Emptied():
		a.Status, a.Next = Draft, n.toDraft(version)
	case version.OpenQuestions > 0:
		a.Status, a.Next = Waiting, fmt.Sprintf("A requester has yet to answer its questions and accept it, at its url. Use %s for version %d.", n.WaitForAcceptance, version.Version)
	default:
		a.Status, a.Next = Waiting, fmt.Sprintf("A requester has yet to accept it, at its url. Use %s for version %d.", n.WaitForAcceptance, version.Version)
	}
	return a
}

func (n Names) toDraft(version api.Contract) string {
	return fmt.Sprintf("Write its obligations, with a check for each, and use %s. Where it is unclear, use %s first.", n.proposeOn(version.Latest), n.Ask)
}

// toRevise sends a branch to its own file if the latest version is another branch's, since a proposal would descend from that.
func (n Names) toRevise(version api.Contract) string {
	const rule = "It stays declined while its words are the same."
	if version.Version < version.Latest {
		return fmt.Sprintf("Reword or remove what was declined in its branch's file, commit, and use %s. %s", n.Submit, rule)
	}
	return fmt.Sprintf("Reword or remove what was declined, and use %s. %s", n.proposeOn(version.Version), rule)
}

func (n Names) toBuild(version api.Contract) string {
	if version.Change == "" && (version.Progress == api.Released || version.Progress == api.Live) {
		return "It is accepted and released."
	}
	if version.Version < version.Latest {
		return fmt.Sprintf("It is accepted, but is not the latest version. Keep your branch's file, build it with tests that its checks match, and use %s.", n.Submit)
	}
	next := fmt.Sprintf("It is accepted. Use %s, build it with tests that its checks match, commit its file with the code, and use %s.", n.Pull, n.Submit)
	if len(version.Terms.Effects.Allow) > 0 {
		next += " But if it only says what an agent may do, as the hook's contract does, there is nothing to build."
	}
	return next
}

// Proposed is a version that the agent proposed, in brief.
type Proposed struct {
	Next string `json:"next_step"`
	// File is where the checkout keeps it. If it could not be written, Warning says why.
	File    string `json:"file,omitempty"`
	Warning string `json:"warning,omitempty"`
	api.ContractSummary
	LeftOut *api.LeftOut `json:"left_out,omitempty"`
}

// Proposed sums up a proposal. A failure to write its file is only a warning, since the version exists.
func (n Names) Proposed(version api.Contract, file string, unwritten error) Proposed {
	out := Proposed{Next: n.Acceptance(version).Next, File: file, ContractSummary: version.ContractSummary, LeftOut: version.LeftOut}
	if unwritten != nil {
		out.Warning = fmt.Sprintf("Version %d is proposed, but your commits will not claim it. %v", version.Version, unwritten)
		out.Next = "Heed the warning. " + out.Next
		return out
	}
	out.Next = fmt.Sprintf("Commit %s with your code, so that the code claims it. %s", file, out.Next)
	return out
}

// proposeOn says how to propose the version after a base.
func (n Names) proposeOn(base int) string {
	if n.ProposesFile {
		return n.Propose + " on its file in .assent/contracts/"
	}
	return fmt.Sprintf("%s with base %d", n.Propose, base)
}
