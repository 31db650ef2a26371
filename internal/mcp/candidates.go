package mcp

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"os"
	"path/filepath"

	"assent/internal/access"
	"assent/internal/api"
	"assent/internal/evidence"
	"assent/internal/problem"
)

func (s *server) addCandidateTools() {
	addTool(s, "submit", writes, "Submit a commit of the checkout as a candidate, with its authors and the contracts that it claims. Commit first.", s.Submit)
	addTool(s, "post_evidence", writes, "Post a test report, or other evidence, on a candidate. Post failures too. Its grade follows from your token.", s.postEvidence)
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
}

func (s *server) postEvidence(ctx context.Context, in newEvidence) (none api.Evidence, _ error) {
	me, err := valueOf(s.API.Me(ctx))
	if err != nil {
		return none, err
	}
	// A person's upload can attest a review check, and would pass for their own word on any other.
	if me.Kind == access.Person {
		return none, problem.New(problem.Forbidden, "This server acts as a person, and evidence from a person counts as their own word. Start it with the agent's token in ASSENT_TOKEN.")
	}
	upload := api.Upload{ByID: api.ByID{ID: in.Candidate}, Check: in.Check, Environment: in.Environment, Variant: in.Variant, Shard: in.Shard}
	file := []byte(in.Content)
	if (in.Path == "") == (in.Content == "") {
		return none, problem.New(problem.Invalid, "Give either a path or content.")
	}
	here, err := os.Getwd()
	if err != nil {
		return none, err
	}
	if in.Path != "" {
		if file, err = readWithin(here, in.Path); err != nil {
			return none, problem.Field("path", "%v", err)
		}
		file, upload.Name = s.Secrets.JSON(file), filepath.Base(in.Path)
	}
	upload.Roots = []string{s.Secrets.Text(here)}
	return valueOf(s.API.Upload(ctx, upload, io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file)))))
}

// readWithin reads a file of a folder. It unpacks one that is gzipped, so that its secrets can be found.
func readWithin(folder, path string) ([]byte, error) {
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }() // it was only read
	if info, err := root.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, problem.New(problem.Invalid, "%s is no ordinary file", path)
	}
	file, err := root.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := readEvidence(file)
	if err != nil || !bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		return data, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return readEvidence(unpacked)
}

func readEvidence(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, evidence.MaxBytes+1))
	if len(data) > evidence.MaxBytes {
		return nil, problem.New(problem.TooLarge, "a file of evidence may have at most %d MiB", evidence.MaxBytes>>20)
	}
	return data, err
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
