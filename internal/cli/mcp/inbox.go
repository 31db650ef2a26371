package mcp

import (
	"context"

	"assent/internal/api"
	"assent/internal/cli/work"
)

func toolNames() work.Names {
	return work.Names{Inbox: "inbox", Comment: "comment", Propose: "propose", Pull: "pull_contract", WaitForAcceptance: "wait_for_acceptance",
		Ask: "ask", WaitForAnswer: "wait_for_answer", Withdraw: "withdraw_question", Submit: "submit", PostEvidence: "post_evidence", ReadGate: "read_gate"}
}

func (s *server) addInboxTools() {
	addTool(s, "inbox", reads, "List your work, in the requesters' words and each with its next step: new requests, what is agreed and not built, "+
		"declines with their reasons, questions that they are not sure of, comments and reported problems. Start here.", s.inbox)
	addTool(s, "comment", writes, "Reply to a requester, on a contract or on one of its questions, problems or releases. Reply where they wrote.", s.comment)
}

func (s *server) inbox(ctx context.Context, in paging) (work.Page, error) {
	return toolNames().ReadInbox(ctx, s.API, in.Cursor)
}

type newComment struct {
	work.Subject
	Text string `json:"text" jsonschema:"In words for someone who is no engineer."`
}

type postedComment struct {
	NextStep string `json:"next_step"`
	api.PostedComment
}

func (s *server) comment(ctx context.Context, in newComment) (postedComment, error) {
	posted, err := valueOf(work.Comment(ctx, s.API, in.Subject, in.Text))
	return postedComment{toolNames().AfterComment(in.Subject), posted}, err
}
