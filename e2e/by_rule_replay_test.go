package e2e

import (
	"bytes"
	"testing"
	"time"

	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
)

func TestReplayRefusesAForgedAcceptanceByRule(t *testing.T) {
	p := parallelProject(t)
	sponsor := p.routine()
	left := p.chore(orders, "folder=src").Clauses[2]
	p.wantReplayed()

	// about forges what the commitment rests on, which is then the first record not to follow.
	about := func(forge func(*forgery, *record.Commitment)) func(*forgery) record.Record {
		return func(f *forgery) record.Record {
			c := firstIn[*record.Commitment](f)
			forge(f, c)
			return c
		}
	}
	replace := func(text []byte, from, to string) []byte { return bytes.ReplaceAll(text, []byte(from), []byte(to)) }
	for name, forged := range map[string]struct {
		says  string
		forge func(*forgery) record.Record
	}{
		"a clause more": {"given for folder", changing(func(c *record.Commitment) {
			c.Clauses = append(c.Clauses, record.Accepted{ID: contract.TermsID, Digest: left.Digest, Role: access.Requester, Grants: []string{sponsor.id}})
		})},
		"another rule":       {"not what the rule", changing(func(c *record.Commitment) { c.Rule.Name = "other" })},
		"another's grant":    {"not what the rule", changing(func(c *record.Commitment) { c.Clauses[0].Grants = []string{p.requester.id} })},
		"made later":         {"when its version was proposed", changing(func(c *record.Commitment) { c.At = c.At.Add(time.Hour) })},
		"no rule named":      {"which is not for", changing(func(c *record.Commitment) { c.Rule = nil })},
		"nobody accepted it": {"No requester had accepted", about(func(f *forgery, _ *record.Commitment) { f.drop(firstIn[*record.Endorsement](f)) })},
		"the sponsor had left": {"was not a requester", about(func(f *forgery, _ *record.Commitment) {
			f.before(firstIn[*record.Version](f), &record.Revocation{Subject: sponsor.id})
		})},
		"no such rule": {"not what the rule", about(func(f *forgery, _ *record.Commitment) {
			policy := firstIn(f, func(r *record.Policy) bool { return r.Version == 2 })
			policy.Document = replace(policy.Document, chore, "other")
		})},
		"an edited clause": {"not as the template makes it", about(func(f *forgery, _ *record.Commitment) {
			version := firstIn[*record.Version](f)
			version.Document = replace(version.Document, "totals", "trivial")
		})},
		"a template by hand": {"not what the rule", about(func(f *forgery, _ *record.Commitment) { firstIn[*record.Version](f).Via = nil })},
		"another template":   {"has another digest", changing(func(e *record.Endorsement) { e.Document = replace(e.Document, "web", "src") })},
		"accepted by an agent": {"which is not for", changing(func(e *record.Endorsement) {
			e.By = access.Actor{ID: p.agent.id, Kind: access.Machine}
		})},
		"accepted with no right": {"is for a requester", changing(func(e *record.Endorsement) { e.Rights = nil })},
	} {
		t.Run(name, func(t *testing.T) {
			f := &forgery{t, p.records()}
			wrong := forged.forge(f)
			err := replayed(f.records, false)
			wantTrue(t, "the forgery is refused", err != nil)
			wantText(t, "the error", err.Error(), wrong.Head().ID, forged.says)
		})
	}
}
