package demo

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"strings"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/evidence"
	"assent/internal/infra/auth/builtin"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/service"
	"assent/internal/service/admin"
	"assent/internal/service/candidates"
	"assent/internal/service/contracts"
	"assent/internal/service/impacts"
	"assent/internal/service/runs"
	"assent/internal/service/transitions"
)

//go:embed contracts/*.yaml pictures/*.png
var documents embed.FS

// play makes the story's moves. After one fails, the rest do nothing.
type play struct {
	ctx         context.Context
	clock       *storyClock
	project     api.InProject
	admin       admin.Ops
	contracts   contracts.Ops
	candidates  candidates.Ops
	impacts     impacts.Ops
	transitions transitions.Ops
	runs        runs.Ops
	live        string // the release that was last deployed
	picture     string // what the list of reports looks like in the code that is being tested
	agent, ci   service.Caller
	err         error
}

func newPlay(ctx context.Context, s *service.Service, clock *storyClock, key, name string) *play {
	p := &play{
		ctx: ctx, clock: clock, project: api.InProject{Project: key}, admin: admin.Ops{Service: s}, contracts: contracts.Ops{Service: s},
		candidates: candidates.Ops{Service: s}, impacts: impacts.Ops{Service: s}, transitions: transitions.Ops{Service: s},
		runs: runs.Ops{Service: s}, picture: "newest",
	}
	do(p, p.admin.CreateProject, as(Admin()), api.NewProject{Key: key, Name: name})
	return p
}

func do[In, Out any](p *play, op func(context.Context, service.Caller, In) (Out, error), caller service.Caller, in In) (out Out) {
	if p.err == nil {
		p.clock.tick()
		out, p.err = op(p.ctx, caller, in)
	}
	return out
}

func as(person builtin.Person) service.Caller { return service.Caller{Person: new(person.Identity())} }

func (p *play) id(id string) api.ByID { return api.ByID{InProject: p.project, ID: id} }

func (p *play) contract(key string) api.InContract {
	return api.InContract{InProject: p.project, Key: key}
}

func (p *play) grant(person builtin.Person, role access.Role, areas ...string) {
	do(p, p.admin.Grant, as(Admin()), api.NewGrant{InProject: p.project, Role: role, Claims: map[string]string{"email": person.Email}, Areas: areas})
}

func (p *play) token(in api.NewToken) (machine service.Caller) {
	in.InProject = p.project
	if token := do(p, p.admin.CreateToken, as(Admin()), in); p.err == nil {
		machine, p.err = p.admin.TokenCaller(p.ctx, token.Token)
	}
	return machine
}

// wish has a requester ask in their own words: the file's title and intent, and the commitments that it calls requested.
func (p *play) wish(person builtin.Person, key string) {
	file := p.contractFile(key)
	if p.err != nil {
		return
	}
	wish := contract.Document{Title: file.Title, Terms: contract.Terms{Intent: file.Intent}}
	for _, o := range file.Obligations {
		if o.Origin == contract.Requested {
			wish.Obligations = append(wish.Obligations, contract.Obligation{ID: o.ID, Statement: o.Statement, Origin: o.Origin, Strength: o.Strength})
		}
	}
	var text []byte
	text, p.err = json.Marshal(wish)
	do(p, p.contracts.Propose, as(person), api.NewVersion{InContract: p.contract(key), Document: api.TextDocument(string(text))})
}

// propose has the agent answer a requester's wish with the whole file.
func (p *play) propose(person builtin.Person, key string) {
	p.wish(person, key)
	file := p.contractFile(key)
	if p.err == nil {
		do(p, p.contracts.Propose, p.agent, api.NewVersion{InContract: p.contract(key), Base: 1, Document: api.TextDocument(file.YAML())})
	}
}

func (p *play) contractFile(key string) (file *contract.Proposal) {
	if p.err == nil {
		text, _ := documents.ReadFile("contracts/" + key + ".yaml") // a missing one is refused as empty
		file, p.err = contract.Parse(text)
	}
	return file
}

func (p *play) ask(key string, in api.NewQuestion) api.Question {
	in.InContract = p.contract(key)
	return do(p, p.contracts.Ask, p.agent, in)
}

func (p *play) answer(person builtin.Person, question api.Question, option string) {
	do(p, p.contracts.Answer, as(person), api.NewAnswer{ByID: p.id(question.ID), Digest: question.Digest, Option: option})
}

func (p *play) accept(person builtin.Person, key string) {
	shown := do(p, p.contracts.Contract, as(person), p.contract(key))
	in := api.Accept{InContract: p.contract(key), Version: shown.Version}
	for _, clause := range shown.Clauses {
		if clause.CanAccept.Allowed {
			in.Clauses = append(in.Clauses, clause.Digest)
		}
	}
	do(p, p.contracts.Accept, as(person), in)
}

func (p *play) submit(subject string, claims ...string) api.Candidate {
	return p.submitWith(api.NewCandidate{Subject: subject, Contracts: claims})
}

func (p *play) submitWith(in api.NewCandidate) api.Candidate {
	in.InProject, in.Revision = p.project, strings.TrimPrefix(digest.OfBytes([]byte(in.Subject)), digest.Prefix)[:40]
	return do(p, p.candidates.Submit, p.agent, in)
}

// report has CI post a JUnit report of the revision's tests.
func (p *play) report(candidate api.Candidate, passing []string, failing ...string) {
	p.upload(candidate, api.Upload{Name: "junit.xml"}, passing, failing...)
}

func (p *play) upload(candidate api.Candidate, in api.Upload, passing []string, failing ...string) {
	report := `<testsuite name="portal" id="` + in.Name + `">`
	for _, name := range passing {
		report += `<testcase classname="portal" name="` + name + `"/>`
	}
	for _, name := range failing {
		message := "the oldest report came first"
		if name == leak {
			message = "page 2 gave report 8841, which is another customer's"
		}
		report += `<testcase classname="portal" name="` + name + `"><failure message="` + message + `"/></testcase>`
	}
	file := evidence.InMemory(in.Name, []byte(report+`</testsuite>`))
	if !in.Control {
		name := "pictures/" + p.picture + ".png"
		shot, _ := documents.ReadFile(name) // it is embedded
		file.Attachments = []evidence.Attachment{evidence.Attach(name, "portal.NewestTenComeFirst", shot)}
	}
	var packed bytes.Buffer
	p.err = cmp.Or(p.err, evidence.WriteRuns(&packed, evidence.Run{Files: []evidence.RunFile{file}}))
	in.ByID, in.File = p.id(candidate.ID), &packed
	do(p, p.candidates.UploadRuns, p.ci, api.UploadRuns{Upload: in})
}

func (p *play) attest(person builtin.Person, candidate api.Candidate, check, summary string) {
	do(p, p.candidates.Attest, as(person), api.NewAttestation{ByID: p.id(candidate.ID), Check: check, Verdict: evidence.Satisfies, Summary: summary})
}

func (p *play) request(candidate api.Candidate, environment string, want record.Status) api.Transition {
	return p.expect(want, do(p, p.transitions.Request, p.ci, api.NewTransition{InProject: p.project, Candidate: candidate.ID, Environment: environment}))
}

func (p *play) approve(person builtin.Person, held api.Transition, comment string) api.Transition {
	review := api.NewReview{ByID: p.id(held.ID), Basis: held.Basis, Decision: record.Approve, Comment: comment}
	return p.expect(record.Admitted, do(p, p.transitions.Review, as(person), review))
}

func (p *play) deploy(admitted api.Transition) {
	p.live = admitted.Release
	do(p, p.transitions.Deploy, p.ci, api.NewDeployment{ByID: p.id(admitted.Release), Outcome: api.Succeeded})
}

func (p *play) expect(want record.Status, t api.Transition) api.Transition {
	if p.err == nil && t.Status != want {
		p.err = fmt.Errorf("the release of %q to %s is %s, where the story has it %s: %v", t.Subject, t.Environment, t.Status, want, t.Reasons)
	}
	return t
}
