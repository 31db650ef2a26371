package views

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"assent/internal/api"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
	"assent/internal/model/record"
	"assent/internal/service/contracts"
	"assent/internal/service/transitions"
)

func (s *sorter) contract(ctx context.Context, history *contract.History, unclaimed bool) error {
	s.questions(history)
	s.problems(history)
	s.deletedFile(history)
	for _, head := range history.Heads() {
		s.work(history, head, unclaimed && head == history.Latest())
	}
	heads := history.Heads()
	for version := 1; version <= history.Latest(); version++ {
		if err := s.acceptance(ctx, history, version, slices.Contains(heads, version)); err != nil {
			return err
		}
	}
	return nil
}

func (s *sorter) holds(such func(reason.Reason) bool) bool {
	return slices.ContainsFunc(s.held, func(state transitions.State) bool { return slices.ContainsFunc(state.Decision.Reasons, such) })
}

func (s *sorter) questions(history *contract.History) {
	for _, question := range history.Questions {
		asking := contracts.NewAsking(s.tx, question)
		if asking.Status != contract.Open {
			continue
		}
		item := api.InboxItem{
			Kind: api.ToAnswer, ID: question.ID, Title: question.Text, URL: s.tx.URL("questions", question.ID),
			Subject:  api.InboxSubject{Question: question.ID},
			Detail:   fmt.Sprintf("A question about “%s”.", history.Definition(history.Latest()).Title),
			Blocking: s.holds(func(r reason.Reason) bool { return r.Question == question.ID }),
		}
		if s.askedOfBuilders(question, item) {
			continue
		}
		word := s.doubts[question.ID]
		switch mine := asking.MayAnswer() == nil; {
		case word != nil && word.Unsure && contracts.Explains(s.tx, question, word):
			item.Kind, item.Detail = api.ToBuild, word.By.Name+" is not sure how to answer. "+s.toExplain(question)
			s.add(true, word, item)
		case word != nil && word.Unsure:
			item.Detail += " " + word.By.Name + " is not sure, so it waits for whoever asked to explain."
			s.add(false, question, item)
		case word != nil && mine:
			item.Detail += " " + word.By.Name + " has explained more."
			s.add(true, question, item, word.ID)
		case mine:
			s.add(true, question, item)
		default:
			item.Detail += " It is for a requester to answer."
			s.add(false, question, item)
		}
	}
}

// toExplain asks of a machine's owner only what they can do: it alone may withdraw its question.
func (s *sorter) toExplain(question *record.Question) string {
	if question.By.IsModel() {
		return "A model asked it, so it is for those who build to explain, in a comment."
	}
	if question.By.ID == s.tx.Member.ID {
		return "Explain in a comment, or withdraw the question and ask it another way."
	}
	return "Have " + question.By.Name + " explain in a comment, or withdraw the question and ask it another way."
}

// acceptance lists the latest version of each branch, and an earlier one only while a release is held for it.
func (s *sorter) acceptance(ctx context.Context, history *contract.History, version int, head bool) error {
	blocking := s.holds(func(r reason.Reason) bool {
		return r.Code == reason.ClauseUnaccepted && r.Contract == history.Key && r.Version == version
	})
	if !head && !blocking || history.ClosedBy(version) > 0 || history.Definition(version).Draft() {
		return nil
	}
	if !slices.ContainsFunc(history.Clauses(version), func(c contract.Clause) bool {
		return !c.Accepted && len(c.Open) == 0 && history.Declined(version, c) == nil
	}) {
		return nil
	}
	signing, err := s.signings.Of(ctx, s.tx, history, version)
	if err != nil {
		return err
	}
	mine, detail := signing.Acceptable() > 0, "Waiting for a requester to accept its commitments."
	if mine {
		detail = "Check what you are agreeing to, then accept or decline it." + signing.Overruled()
	}
	if len(history.Heads()) > 1 {
		detail += fmt.Sprintf(" This is version %d, and other work on the request has its own.", version)
	}
	s.add(mine, history.Version(version), api.InboxItem{
		Kind: api.ToAccept, ID: history.Key, Title: history.Definition(version).Title, Detail: detail,
		URL: contracts.VersionURL(s.tx, history.Key, version), Blocking: blocking, Subject: api.InboxSubject{Contract: history.Key, Version: version},
	}, strconv.Itoa(len(history.Answers)))
	return nil
}

// work lists what the latest version of a branch asks of implementers.
func (s *sorter) work(history *contract.History, latest int, unclaimed bool) {
	if history.Emptied(latest) {
		s.add(contracts.MayRetire(s.tx, history) == nil, history.Version(latest), api.InboxItem{
			Kind: api.ToRetire, ID: history.Key, Title: history.Definition(latest).Title, URL: s.tx.URL("contracts", history.Key),
			Subject: api.InboxSubject{Contract: history.Key, Version: latest},
			Detail:  "Its last commitment is being removed. A requester must retire it, or add another.",
		})
		return
	}
	var step, detail string
	var since record.Record = history.Version(latest)
	decline := history.AnyDeclined(latest)
	restated := func(p *record.Promise) bool { return p.Standing && history.Restates(latest, p.Version) }
	switch {
	case history.Definition(latest).Draft():
		step, detail = "draft", "A new request, with no commitments yet. An implementer must propose some, or ask what is meant."
	case decline != nil:
		since = &record.Header{ID: since.Head().ID, By: decline.By, At: decline.At}
		step, detail = "declined", decline.By.Name+" declined some of this: “"+decline.Comment+"” An implementer must change what was declined, or take it out. A commitment stays declined while its words are the same."
	case unclaimed && history.Accepted(latest) && !slices.ContainsFunc(history.Promises, restated) && !contracts.OnlyPermits(history, latest):
		step, detail = "agreed", "This is agreed, and waiting for an implementer to build it."
	default:
		return
	}
	s.add(s.tx.Member.Rights.Has(access.Implementer), since, api.InboxItem{
		Kind: api.ToBuild, ID: history.Key, Title: history.Definition(latest).Title, Detail: detail, URL: s.tx.URL("contracts", history.Key),
		Subject: api.InboxSubject{Contract: history.Key, Version: latest},
	}, step)
}
