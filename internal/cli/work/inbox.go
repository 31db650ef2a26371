package work

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/base/text"
	"assent/internal/cli/client"
)

// pageBytes bounds a page's items. A first item that is longer is still given whole, since it holds a requester's words.
const pageBytes = 5000

// Kind says what an item asks for. One that is not work for a builder keeps the API's kind.
type Kind string

// The kinds of work.
const (
	KindRequest  Kind = "request"
	KindDeclined Kind = "declined"
	KindAgreed   Kind = "agreed"
	KindUnsure   Kind = "unsure"
	KindQuestion Kind = "question"
	KindComment  Kind = "comment"
	KindProblem  Kind = "problem"
)

// Item is one thing for the agent to do.
type Item struct {
	Next  string `json:"next_step"`
	Kind  Kind   `json:"kind"`
	Title string `json:"title"`
	Subject
	Version    int    `json:"version,omitempty"`
	Obligation string `json:"obligation,omitempty"`
	Said       []Said `json:"said,omitempty"`
	// Trailer is the line by which a commit says that it fixes the problem.
	Trailer  string `json:"trailer,omitempty"`
	Blocking bool   `json:"blocking,omitempty"`
	URL      string `json:"url"`
}

// Page is a part of the agent's inbox in one project, the most blocking first.
type Page struct {
	Next  string `json:"next_step"`
	Items []Item `json:"items"`
	Total int    `json:"total"`
	// Cursor is set if there is a further page.
	Cursor string `json:"next,omitempty"`
}

// ReadInbox returns the page that starts at a cursor. If that item has been dealt with, it starts again, so that none is missed.
func (n Names) ReadInbox(ctx context.Context, server *client.Client, cursor string) (Page, error) {
	reply, err := server.Inbox(ctx)
	if err != nil {
		return Page{}, err
	}
	if !slices.ContainsFunc(reply.Value.Projects, func(p api.Project) bool { return p.Key == server.ProjectKey() }) {
		// A mistyped project must not read as one with nothing to do.
		if _, err := server.Project(ctx); err != nil {
			return Page{}, err
		}
	}
	all := lists.Filter(reply.Value.Items, func(item api.InboxItem) bool { return item.Project == server.ProjectKey() })
	page := Page{Next: "Nothing waits for you.", Items: []Item{}, Total: len(all)}
	if len(all) > 0 {
		page.Next = fmt.Sprintf("You have %s. Take the next step of each.", text.Count(len(all), "item"))
	}
	start := max(slices.IndexFunc(all, func(item api.InboxItem) bool { return item.Key == cursor }), 0)
	size := 0
	for _, listed := range all[start:] {
		item, err := n.item(ctx, server, listed)
		if err != nil {
			return Page{}, err
		}
		encoded, err := json.Marshal(item)
		if err != nil {
			return Page{}, err
		}
		size += len(encoded)
		if size > pageBytes && len(page.Items) > 0 {
			page.Cursor = listed.Key
			page.Next += fmt.Sprintf(" For more, use %s with the cursor %s.", n.Inbox, listed.Key)
			break
		}
		page.Items = append(page.Items, item)
	}
	return page, nil
}

// item adds the requester's words, and the next step, to what the server listed.
func (n Names) item(ctx context.Context, server *client.Client, listed api.InboxItem) (Item, error) {
	on := listed.Subject
	subject := Subject{Contract: on.Contract, Question: on.Question, Problem: on.Problem, Transition: on.Transition}
	item := Item{Next: listed.Detail, Kind: Kind(listed.Kind), Title: listed.Title, Subject: subject, Blocking: listed.Blocking, URL: listed.URL}
	if listed.Text != "" {
		item.Said = []Said{{By: listed.By.Name, Text: listed.Text}}
	}
	switch {
	case listed.Kind != api.ToBuild:
	case listed.Comment:
		item.Kind, item.Next = KindComment, fmt.Sprintf("Reply with %s, in the same place. If it changes what is wanted, use %s too.", n.Comment, n.Propose)
	case subject.Contract != "":
		return n.contractItem(ctx, server, item, on.Version)
	case subject.Question != "":
		return n.questionItem(ctx, server, item)
	case subject.Problem != "":
		return n.problemItem(ctx, server, item)
	}
	return item, nil
}

func (n Names) contractItem(ctx context.Context, server *client.Client, item Item, number int) (Item, error) {
	reply, err := Read(ctx, server, item.Contract, number)
	if err != nil {
		return item, err
	}
	version := reply.Value
	item.Version = version.Version
	declined := declines(version)
	switch {
	case version.Draft:
		item.Kind, item.Next = KindRequest, n.toDraft(version)
		item.Said = requested(version)
	case len(declined) > 0:
		item.Kind, item.Next = KindDeclined, n.Acceptance(version).Next
		item.Said = declined
	case version.Accepted:
		item.Kind, item.Next = KindAgreed, n.toBuild(version)
		item.Said = requested(version)
	}
	return item, nil
}

// requested returns the request in a requester's own words, or else as its proposer put it.
func requested(version api.Contract) []Said {
	switch {
	case version.Original != nil:
		return []Said{{By: version.Original.By.Name, Text: version.Original.Text}}
	case version.DescribedBy != nil:
		return []Said{{By: version.DescribedBy.By.Name, Text: version.Terms.Intent}}
	}
	return nil
}

func (n Names) questionItem(ctx context.Context, server *client.Client, item Item) (Item, error) {
	reply, err := server.Question(ctx, item.Question)
	if err != nil {
		return item, err
	}
	question := reply.Value
	item.Kind, item.Next = KindUnsure, n.AfterQuestion(question)
	item.Contract, item.Said = question.Contract, Heard(question)
	if question.Unsure == nil {
		item.Kind = KindQuestion
		item.Said = append([]Said{{By: question.By.Name, Text: question.Text}}, item.Said...)
	}
	return item, nil
}

func (n Names) problemItem(ctx context.Context, server *client.Client, item Item) (Item, error) {
	reply, err := server.Problem(ctx, item.Problem)
	if err != nil {
		return item, err
	}
	reported := reply.Value
	item.Kind, item.Contract, item.Obligation = KindProblem, reported.Contract, reported.Obligation
	item.Said = []Said{{By: reported.By.Name, Text: reported.Text}}
	if reported.Reopened != nil {
		item.Said = append(item.Said, Said{By: reported.Reopened.By.Name, Text: reported.Reopened.Comment})
	}
	switch {
	case reported.Fix != nil && !reported.Fix.Lost: // the server's sentence says that it waits to go live
	case reported.NewTest:
		item.Next = fmt.Sprintf("Add a new test that one of its test checks matches, commit, and use %s.", n.Submit)
	default:
		item.Trailer = "Assent-Fixes: " + reported.ID
		item.Next = fmt.Sprintf("Fix it, and add a new test that one of its test checks matches. End the commit's message with the trailer, and use %s.", n.Submit)
	}
	return item, nil
}
