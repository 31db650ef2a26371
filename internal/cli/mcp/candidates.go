package mcp

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
)

func (s *server) addCandidateTools() {
	addTool(s, "submit", writes, "Submit a commit of the checkout as a candidate, with its authors and the contracts that it claims. Commit first.", s.Submit)
	addTool(s, "post_evidence", writes, "Post a test report, or other evidence, on a candidate. Post failures too. Its grade follows from your token. With uncommitted changes it goes to a snapshot, whose candidate the reply names.", s.postEvidence)
	addTool(s, "read_gate", reads, "Read what the gate would say of a candidate in an environment: each reason that holds it, and who can clear it. It asks for no release.", s.readGate)
}

type newEvidence struct {
	Candidate   string `json:"candidate" jsonschema:"The id that submit gave."`
	Path        string `json:"path,omitempty" jsonschema:"The file, within the folder in which this server runs. Give this or content."`
	Content     string `json:"content,omitempty" jsonschema:"The file's text."`
	Check       string `json:"check,omitempty" jsonschema:"The one check that it speaks to, as contract/check."`
	Environment string `json:"environment,omitempty" jsonschema:"The environment that was examined. The evidence then applies only there."`
	Variant     string `json:"variant,omitempty"`
	Shard       string `json:"shard,omitempty" jsonschema:"Which part of a split run it is, such as 2/4."`
	ExitCode    int    `json:"exit_code,omitempty" jsonschema:"The exit code of the command that wrote it."`
}

func (s *server) postEvidence(ctx context.Context, in newEvidence) (none Posted, _ error) {
	me, err := valueOf(s.API.Me(ctx))
	if err != nil {
		return none, err
	}
	// A person's upload can attest a review check, and would pass for their own word on any other.
	if me.Kind == access.Person {
		return none, problem.New(problem.Forbidden, "This server acts as a person, and evidence from a person counts as their own word. Start it with the agent's token in ASSENT_TOKEN.")
	}
	if (in.Path == "") == (in.Content == "") {
		return none, problem.New(problem.Invalid, "Give either a path or content.")
	}
	posting := Posting{newEvidence: in, Name: cmp.Or(in.Path, "content"), Data: []byte(in.Content)}
	if posting.Folder, err = os.Getwd(); err != nil {
		return none, err
	}
	if in.Path != "" {
		if posting.Data, posting.Saved, err = readWithin(posting.Folder, in.Path); err != nil {
			return none, problem.Field("path", "%v", err)
		}
	}
	return s.Post(ctx, posting)
}

// readWithin reads a file of a folder, or enough of it to tell that it is too large.
func readWithin(folder, path string) ([]byte, fs.FileInfo, error) {
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = root.Close() }() // it was only read
	info, err := root.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, problem.New(problem.Invalid, "%s is no ordinary file", path)
	}
	file, err := root.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(file, evidence.MaxRunBytes+1))
	return data, info, err
}

type atGate struct {
	Candidate   string `json:"candidate" jsonschema:"The id that submit gave."`
	Environment string `json:"environment" jsonschema:"Such as production."`
}

type evaluation struct {
	api.Evaluation
	// Reports holds the addresses of the reports on the revision, newest first.
	Reports []string `json:"reports"`
}

func (s *server) readGate(ctx context.Context, in atGate) (out evaluation, err error) {
	if out.Evaluation, err = valueOf(s.API.DryRun(ctx, api.NewTransition{Candidate: in.Candidate, Environment: in.Environment})); err != nil {
		return out, err
	}
	reports, err := valueOf(s.API.Reports(ctx, in.Candidate))
	out.Reports = make([]string, len(reports.Items))
	for i, report := range reports.Items {
		out.Reports[i] = s.reportURI(report.ID)
	}
	return out, err
}
