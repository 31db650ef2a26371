package mcp

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/model/access"
)

func (s *server) addCandidateTools() {
	addTool(s, "submit", writes, "Submit the checkout as a candidate, with its authors and the contracts that it claims. Uncommitted work becomes a snapshot, which is judged but never released.", s.submit)
	addTool(s, "post_evidence", writes, "Post a test report, or other evidence, on a candidate. Post failures too. Its grade follows from your token. With uncommitted changes it goes to a snapshot, whose candidate the reply names.", s.postEvidence)
	addTool(s, "read_gate", writes, "Read what the gate would say of the checkout or a candidate in an environment: what you can do next, then the reasons by kind. Uncommitted work is judged as a branch that is to be merged. It asks for no release.", s.readGate)
	s.addImpactTools()
}

func (s *server) submit(ctx context.Context, in Submission) (Submitted, error) {
	out, err := s.Submit(ctx, in)
	out.NextStep = toolNames().AfterSubmit(out.Unclaimed)
	return out, err
}

type newEvidence struct {
	Candidate   string `json:"candidate" jsonschema:"The id that submit gave."`
	Path        string `json:"path,omitempty" jsonschema:"A report, or a folder or zip of them, within the folder in which this server runs. Give this or content."`
	Content     string `json:"content,omitempty" jsonschema:"The file's text."`
	Check       string `json:"check,omitempty" jsonschema:"The one check that it speaks to, as contract/check."`
	Environment string `json:"environment,omitempty" jsonschema:"The environment that was examined. The evidence then applies only there."`
	Variant     string `json:"variant,omitempty"`
	Shard       string `json:"shard,omitempty" jsonschema:"Which part of a split run it is, such as 2/4."`
	ExitCode    int    `json:"exit_code,omitempty" jsonschema:"The exit code of the command that wrote it."`
	Control     bool   `json:"control,omitempty" jsonschema:"The tests ran against a build that you broke on purpose, to show that they can fail. It neither passes nor fails the revision."`
	Patch       string `json:"patch,omitempty" jsonschema:"For a control, the diff that broke the build. It is kept with the result."`
}

func (s *server) postEvidence(ctx context.Context, in newEvidence) (none postedEvidence, _ error) {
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
	if in.Patch != "" && !in.Control {
		return none, problem.Field("patch", "a patched build says nothing about the revision, so set control too")
	}
	posting := Posting{newEvidence: in, Name: cmp.Or(in.Path, "content"), Data: []byte(in.Content)}
	if posting.Folder, err = os.Getwd(); err != nil {
		return none, err
	}
	if in.Path != "" {
		root, err := os.OpenRoot(posting.Folder)
		if err != nil {
			return none, err
		}
		defer func() { _ = root.Close() }() // it was only read
		if err := posting.readWithin(root, in.Path); err != nil {
			return none, problem.Field("path", "%v", err)
		}
	}
	posted, err := s.Post(ctx, posting)
	if err != nil {
		return none, err
	}
	return s.briefPosted(posted), nil
}

// readWithin takes a folder inside root, or a file there, or enough of it to tell that it is too large.
func (p *Posting) readWithin(root *os.Root, path string) error {
	if relative, err := filepath.Rel(root.Name(), path); err == nil {
		path = relative
	}
	info, err := root.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		p.Results, err = fs.Sub(root.FS(), filepath.ToSlash(filepath.Clean(path)))
		return err
	case !info.Mode().IsRegular():
		return problem.New(problem.Invalid, "%s is no ordinary file", path)
	}
	file, err := root.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	p.Saved = info
	p.Data, err = io.ReadAll(io.LimitReader(file, evidence.MaxRunBytes+1))
	return err
}
