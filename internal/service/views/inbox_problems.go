package views

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assent/db"
	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/service"
	"assent/internal/service/comments"
	"assent/internal/service/impacts"
)

// toldFor is how long a reporter's inbox says that someone else closed their problem, unless they take note sooner.
const toldFor = 14 * 24 * time.Hour

// said is what people wrote that waits for someone, in all the projects of an inbox.
type said struct {
	texts impacts.Texts
	// comments holds requesters' that nobody who builds has replied to, oldest first, and questions the ids of such questions.
	comments  []*record.Comment
	questions []string
}

// loadSaid comes after the contracts are loaded, since their problems name the comments to fetch.
func loadSaid(ctx context.Context, q *db.Queries, projects []string, sorters []*sorter) (err error) {
	var all said
	var problems []facts.ProblemState
	for _, s := range sorters {
		s.said = &all
		for _, row := range s.contracts {
			problems = append(problems, s.currentProblems(s.tx.Contract(row.Contract))...)
		}
	}
	all.texts, err = impacts.LoadTexts(ctx, q, problems)
	if err == nil {
		all.comments, err = q.ListUnrepliedIn(ctx, projects)
	}
	if err == nil {
		all.questions, err = q.ListUnrepliedQuestionsIn(ctx, projects)
	}
	return err
}

func (s *sorter) currentProblems(history *contract.History) []facts.ProblemState {
	return slices.DeleteFunc(s.tx.Problems(history), func(p facts.ProblemState) bool {
		return p.Closing != nil && (p.Acknowledged || p.By.ID != s.tx.Member.ID || s.tx.Now.Sub(p.Closing.At) > toldFor)
	})
}

// problems gives an open problem to those who build, and one that is fixed or was closed to its reporter.
func (s *sorter) problems(history *contract.History) {
	for _, p := range s.currentProblems(history) {
		var servings service.Servings
		if len(p.Fixes) > 0 {
			servings = service.Map(s.deployed, s.tx.Serving)
		}
		view := impacts.ProblemView(s.tx, p, s.said.texts, servings)
		item := api.InboxItem{Kind: api.ToConfirm, ID: p.ID, URL: view.URL, Text: view.Text, Subject: api.InboxSubject{Problem: p.ID}}
		about := cmp.Or(view.Statement, view.Title)
		switch view.Status {
		case api.ProblemClosed:
			item.Title, item.Text = "Closed: "+about, view.Closed.Comment
			item.Detail = p.Closing.By.Name + " closed the problem that you reported. If you disagree, reopen it."
			s.add(true, p.Closing, item)
		case api.ProblemFixed:
			item.Title = "Does it work now? " + about
			item.Detail = fmt.Sprintf("A fix for what %s reported is in %s. They try it, and close or reopen the problem.", p.By.Name, strings.Join(view.Fix.LiveIn, " and "))
			if view.Yours {
				item.Detail = fmt.Sprintf("A fix for what you reported is in %s. Try it, and say whether it works.", strings.Join(view.Fix.LiveIn, " and "))
			}
			s.add(view.Yours || p.By.Kind != access.Person && s.tx.Member.Rights.Has(access.Reviewer), p.Fixes[0], item)
		case api.ProblemOpen:
			s.toFix(p, view, item, about)
		}
	}
}

func (s *sorter) toFix(p facts.ProblemState, view api.ReportedProblem, item api.InboxItem, about string) {
	item.Kind, item.Title = api.ToBuild, "Reported broken: "+about
	item.Detail = "It waits for those who build to fix it, with a new test."
	item.Blocking = s.holds(func(r reason.Reason) bool { return r.Problem == p.ID })
	if p.NewTest {
		item.Title, item.Detail = "A new test is needed: "+about, "It waits for those who build to add one."
	}
	var since record.Record = p.Problem
	if p.Reopening != nil {
		since, item.Text = p.Reopening, view.Reopened.Comment
		item.Detail = "It was reopened. " + item.Detail
	}
	var news []string
	switch {
	case view.Fix == nil:
	case view.Fix.Lost:
		item.Detail = "Its fix was taken out again. " + item.Detail
		news = []string{p.Fixes[len(p.Fixes)-1].ID}
	default:
		item.Detail = "A fix is released, and has yet to go live everywhere."
	}
	s.add(s.tx.Member.Rights.Has(access.Implementer), since, item, news...)
}

// unreplied gives those who build one item for each subject on which a requester waits for them. It comes after the questions.
func (s *sorter) unreplied() {
	var subjects []string
	bySubject := map[string][]*record.Comment{}
	for _, c := range s.said.comments {
		if c.Project != s.tx.Key {
			continue
		}
		if bySubject[c.Subject] == nil {
			subjects = append(subjects, c.Subject)
		}
		bySubject[c.Subject] = append(bySubject[c.Subject], c)
	}
	for _, subject := range subjects {
		if s.doubts[subject] != nil && slices.ContainsFunc(s.mine, func(item api.InboxItem) bool { return item.Kind == api.ToBuild && item.ID == subject }) {
			continue // they are to explain that question already
		}
		waiting := bySubject[subject]
		last := waiting[len(waiting)-1]
		about, url := s.commentedOn(subject)
		s.add(s.tx.Member.Rights.Has(access.Implementer) && last.By.ID != s.tx.Member.ID, waiting[0], api.InboxItem{
			Kind: api.ToBuild, ID: last.ID, URL: url, Subject: inboxSubject(subject), Comment: true, Title: last.By.Name + " commented on " + about,
			Detail: "It waits for one of those who build to reply, in a comment.",
			Text:   strings.Join(service.Map(waiting, func(c *record.Comment) string { return c.Text }), "\n\n"),
		}, last.ID)
	}
}

func (s *sorter) commentedOn(subject string) (about, url string) {
	page := comments.Page(subject)
	url = s.tx.URL(page...)
	switch {
	case page[0] == "contracts" && s.tx.Contract(page[1]) != nil:
		history := s.tx.Contract(page[1])
		return "“" + history.Definition(history.Latest()).Title + "”", url
	case page[0] == "transitions":
		return "a release", url
	default:
		return "a " + strings.TrimSuffix(page[0], "s"), url
	}
}

// inboxSubject names the record that a comment is on.
func inboxSubject(subject string) (on api.InboxSubject) {
	switch page := comments.Page(subject); page[0] {
	case "contracts":
		on.Contract = page[1]
	case "questions":
		on.Question = page[1]
	case "problems":
		on.Problem = page[1]
	case "transitions":
		on.Transition = page[1]
	}
	return on
}

// askedOfBuilders gives them a requester's question until one of them replies, and reports whether it did.
func (s *sorter) askedOfBuilders(question *record.Question, item api.InboxItem) bool {
	if !slices.Contains(s.said.questions, question.ID) {
		return false
	}
	item.Kind = api.ToBuild
	item.Detail += " It waits for one of those who build to reply, in a comment."
	s.add(s.tx.Member.Rights.Has(access.Implementer), question, item)
	return true
}
