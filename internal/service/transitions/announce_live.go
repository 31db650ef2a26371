package transitions

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assent/internal/infra/notify"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/gate"
	"assent/internal/service"
)

// tellingRequesters runs a change, which stores cause, and tells people which of their requests it made live or took out.
func tellingRequesters(ctx context.Context, tx *service.Tx, environment string, cause record.Record, change func() error) error {
	channels, err := tx.Q.ListChannels(ctx, tx.Key)
	if err != nil {
		return err
	}
	if len(channels) == 0 && !tx.Mails() {
		return change()
	}
	was, _, err := servedIn(ctx, tx, environment)
	if err == nil {
		err = change()
	}
	if err != nil {
		return err
	}
	is, apart, err := servedIn(ctx, tx, environment)
	if err != nil {
		return err
	}
	if err := apart.LoadContracts(ctx, slices.Collect(maps.Keys(was.Versions))...); err != nil {
		return err
	}
	for _, n := range newsOf(apart.Project, was, is) {
		if err := n.announce(ctx, tx, cause.Head().ID); err != nil {
			return err
		}
	}
	return nil
}

// served is what serves in an environment, and which of it is in doubt.
type served struct {
	facts.Serving
	doubts map[string]gate.Doubt
}

// servedIn also returns the transaction that it loaded the records into.
func servedIn(ctx context.Context, tx *service.Tx, environment string) (served, *service.Tx, error) {
	apart := tx.Apart()
	all, err := apart.LoadServing(ctx, environment)
	if err != nil {
		return served{}, nil, err
	}
	s := all.In(environment)
	return served{s, apart.Doubts(cmp.Or(s.Release, s.Withdrawn), tx.Now)}, apart, nil
}

// liveNews is one thing that has happened to some requests.
type liveNews struct {
	kind, title, detail string
	requests            []contract.Part
}

// newsOf tells of a request only in the strictest environment that it governs.
func newsOf(p *facts.Project, was, is served) []liveNews {
	in := liveNews{kind: "request.live", title: "Live in " + is.Environment, detail: "You can try it there now."}
	out := liveNews{kind: "request.taken_out", title: "No longer live in " + is.Environment, detail: "The release that runs there now does not have it."}
	unverified := liveNews{kind: "request.in_doubt", title: "Not verified in " + is.Environment, detail: "The release there has not passed a required check, so it may not work."}
	reverted := liveNews{kind: "request.in_doubt", title: "Work reverted in " + is.Environment, detail: "The release there takes out work on it, so it may no longer be there."}
	switch {
	case !is.Recorded():
		in.title, in.detail = "Released to "+is.Environment, "Assent has let it through, and is not told when it is deployed."
		out.title, out.detail = "Taken out of "+is.Environment, "It is no longer in the release there."
	case is.Bypassed():
		out.detail = "Something that was not released was deployed there, so Assent cannot tell whether it is still there."
	case is.Withdrawn != nil:
		out.detail = "Its release was withdrawn."
	}
	for _, history := range p.Contracts() {
		before, after := was.Versions[history.Key], is.Versions[history.Key]
		n, version, doubt := &in, after, is.doubts[history.Key]
		switch {
		case before > 0 && !history.Descends(after, before):
			n, version = &out, before
		case after == 0 || after == before && was.Recorded() == is.Recorded() && doubt == was.doubts[history.Key]:
			continue
		case doubt == gate.Unverified:
			n = &unverified
		case doubt == gate.Reverted:
			n = &reverted
		}
		if p.Strictest(history.Definition(version)) == is.Environment {
			n.requests = append(n.requests, contract.Part{History: history, Number: version})
		}
	}
	return []liveNews{in, out, unverified, reverted}
}

// announce sends each person one message, about their own requests, and each channel one about all.
func (n liveNews) announce(ctx context.Context, tx *service.Tx, id string) error {
	if len(n.requests) == 0 {
		return nil
	}
	theirs := map[string][]contract.Part{}
	for _, request := range n.requests {
		for _, email := range RequestersOf(request.History) {
			theirs[email] = append(theirs[email], request)
		}
	}
	for _, email := range slices.Sorted(maps.Keys(theirs)) {
		if err := tx.Announce(ctx, notify.Event{People: []string{email}, Message: n.message(tx, id, theirs[email])}); err != nil {
			return err
		}
	}
	return tx.Announce(ctx, notify.Event{Channels: []record.Medium{record.Slack, record.Webhook}, Message: n.message(tx, id, n.requests)})
}

func (n liveNews) message(tx *service.Tx, id string, requests []contract.Part) notify.Message {
	titles := service.Map(requests, func(p contract.Part) string { return p.Definition(p.Number).Title })
	data := notify.Data{ID: id, Title: n.title + ": " + titles[0], Detail: n.detail, URL: tx.URL("contracts", requests[0].Key)}
	if len(requests) > 1 {
		data.Title, data.URL = fmt.Sprintf("%s: %d requests", n.title, len(requests)), tx.URL("contracts")
		data.Detail += " That goes for each of these: " + strings.Join(titles, "; ") + "."
	}
	return notify.Message{Type: n.kind, Data: data}
}

// RequestersOf returns the addresses of the people who asked for a request, answered its questions or accepted it.
func RequestersOf(history *contract.History) (emails []string) {
	people := slices.Concat(
		[]access.Actor{history.Version(1).By},
		service.Map(history.Answers, func(a *record.Answer) access.Actor { return a.By }),
		service.Map(history.Commitments, func(c *record.Commitment) access.Actor { return c.By }),
	)
	for _, person := range people {
		if email := access.FoldEmail(person.Email); email != "" && !slices.Contains(emails, email) {
			emails = append(emails, email)
		}
	}
	return emails
}
