package candidates

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/internal/rules/facts"
	"assent/internal/rules/ingest"
	"assent/internal/service"
)

// Attest posts a person's word on one review check, as a file in Assent's own JSON.
func (o Ops) Attest(ctx context.Context, caller service.Caller, in api.NewAttestation) (api.Evidence, error) {
	key, check, _ := strings.Cut(in.Check, "/")
	_, err := service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.None, error) {
		return api.None{}, validate.First(
			MayAttest(tx),
			validate.Name("check", key), validate.Name("check", check),
			validate.OneOf("verdict", in.Verdict, evidence.Satisfies, evidence.Violates, evidence.Unresolved),
		)
	})
	if err != nil {
		return api.Evidence{}, o.Refused(ctx, caller, in.Project, err)
	}
	type statement struct {
		Contract string           `json:"contract"`
		Check    string           `json:"check"`
		Verdict  evidence.Verdict `json:"verdict"`
		Summary  string           `json:"summary,omitempty"`
	}
	file, err := json.Marshal(map[string][]statement{"results": {{key, check, in.Verdict, strings.TrimSpace(in.Summary)}}})
	if err != nil {
		return api.Evidence{}, err
	}
	return o.upload(ctx, caller, api.Upload{ByID: in.ByID, Name: "Attestation", Environment: in.Environment, File: bytes.NewReader(file)}, in.Digest)
}

// AttestFor is Attest from a contract's side, where the wording that was seen must be named.
func (o Ops) AttestFor(ctx context.Context, caller service.Caller, in api.NewContractAttestation) (api.Evidence, error) {
	if err := validate.First(validate.Text("candidate", in.Candidate), validate.Text("digest", in.Digest)); err != nil {
		return api.Evidence{}, err
	}
	return o.Attest(ctx, caller, api.NewAttestation{
		ByID: api.ByID{InProject: in.InProject, ID: in.Candidate}, Check: in.Key + "/" + in.Check, Digest: in.Digest,
		Verdict: in.Verdict, Summary: in.Summary, Environment: in.Environment,
	})
}

// interpret keeps an attestation to the wording that was seen. Environments can stand on different
// versions, so one check's id may have several.
func interpret(ctx context.Context, tx *service.Tx, revision *facts.Revision, upload *record.Evidence, file *evidence.File, seen string) (*ingest.Interpretation, error) {
	if seen == "" && file.Format.HasTests() && ingest.NeedsKeys(revision) {
		keys, err := tx.Q.ListContractKeys(ctx, tx.Key)
		if err != nil {
			return nil, err
		}
		return ingest.Interpret(revision, upload, file, keys...)
	}
	if seen == "" {
		return ingest.Interpret(revision, upload, file)
	}
	said, now := file.Statements[0], "That commitment is no longer checked in this way."
	for _, governing := range revision.Governing(tx.Policy.Names...) {
		for _, check := range governing.Checks() {
			if check.Contract != said.Contract || check.ID != said.Check {
				continue
			}
			if check.Digest != seen {
				now = "Its wording, its details or an answer that it rests on changed. It now reads “" + check.Obligation.Statement + "”."
				continue
			}
			findings, err := ingest.Interpret(revision, upload, file)
			if err == nil {
				findings.Results = slices.DeleteFunc(findings.Results, func(r record.Result) bool { return r.Digest != seen })
			}
			return findings, err
		}
	}
	return nil, problem.New(problem.Stale, "What you checked is not what is promised now. %s Read it again before you give your word.", now)
}
