package e2e

import (
	"encoding/json"
	"time"

	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/model/contract"
	"assent/internal/model/reason"
)

// stock promises something that a monitor watches, in which only these fields matter.
func stock(material ...string) contractDoc {
	return contractOf(inWords("stock").checked(checkDoc{Method: contract.State, Criteria: contract.Criteria{Material: material}}))
}

// observing returns a passing observation of stock, like no other, which is valid for a while.
func observing(lasts time.Duration, fields string) []byte {
	return resultsFile(resultDoc{
		Contract: orders, Check: "stock", Verdict: evidence.Satisfies, ValidUntil: new(time.Now().Add(lasts)), Observed: json.RawMessage(fields),
	})
}

// releasedOnFreshness releases a candidate whose only evidence lasts so long, with no approval to wait for.
func (p *project) releasedOnFreshness(lasts time.Duration, settings ...string) (c api.Candidate, release string, until time.Time) {
	p.t.Helper()
	p.setProduction(append(settings, "approvals: 0")...)
	c = p.built(stock("region"))
	p.ci.upload(c, observing(lasts, `{"region": "eu", "seen": 1}`)).ok()
	return c, p.ci.request(c, production).admitted().Release, time.Now().Add(lasts)
}

// brief is long enough to release in, on a busy machine.
const brief = 4 * time.Second

func lapsedFreshness(s scene) api.Candidate {
	c, release, until := s.releasedOnFreshness(either(s, time.Hour, brief), "at_risk: "+map[string]string{"": "withdraw", "shown": "notify", "withdrawn": "withdraw"}[s.fault])
	if s.faulty() {
		time.Sleep(time.Until(until))
	}
	switch now := s.release(release); s.fault {
	case "shown":
		wantRisks(s.t, now, reason.EvidenceStale)
		wantText(s.t, "the reason", now.Risks[0].Message, "expired", "The promise about stock is kept.")
	case "withdrawn":
		wantEqual(s.t, "its status", now.Status, api.ReleaseWithdrawn)
		wantItems(s.t, "why", openCodes(now.WithdrawnFor), reason.EvidenceStale)
	default:
		wantRisks(s.t, now)
	}
	return c
}

// immaterialReading's twin differs only in a timestamp, and in how the same value is written.
func immaterialReading(s scene) api.Candidate {
	c, release, _ := s.releasedOnFreshness(time.Hour)
	before := s.wakings()
	s.ci.upload(c, observing(time.Hour, either(s, `{"seen": 2, "region":  "\u0065u"}`, `{"region": "us", "seen": 2}`))).ok()
	wantEqual(s.t, "the job was woken", s.wakings() > before, s.faulty())
	wantRisks(s.t, s.release(release), either(s, nil, []reason.Code{reason.ImpactUnresolved})...)
	wantItems(s.t, "the requester's inbox", s.requester.inbox(), either(s, nil, []api.InboxKind{api.AtRisk})...)
	return c
}
