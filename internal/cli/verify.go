package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"assent/internal/audit/bundle"
	"assent/internal/audit/checkpoint"
	"assent/internal/base/document"
	"assent/internal/base/problem"
	"assent/internal/base/text"
)

type verifyCommand struct {
	File  string `arg:"" help:"A bundle, or - for standard input."`
	Key   string `required:"" type:"once" help:"The server's public key, from the Ledger page or GET /api/v1/ledger/key, or a file that holds it."`
	Since string `type:"once" placeholder:"CHECKPOINT" help:"A file with a checkpoint that you kept, or an earlier bundle. History must only have been added to."`
	JSON  bool   `help:"Print the result as JSON."`
}

func (verifyCommand) Help() string {
	return `Checks the bundle's signatures and its tree, and replays every decision from the records before it. Exits 2, with the line and the cause, if the file does not verify.

Example:

	assent verify shop.jsonl --key ledger.key --since last-year.jsonl`
}

type verified struct {
	Verified   bool    `json:"verified"`
	Line       int64   `json:"line,omitempty"`
	Cause      string  `json:"cause,omitempty"`
	Project    string  `json:"project,omitempty"`
	Entries    int64   `json:"entries"`
	Decisions  int     `json:"decisions"`
	Files      int     `json:"files"`
	Expired    int     `json:"expired_files,omitempty"`
	Erasures   int     `json:"erasures,omitempty"`
	Opaque     []int64 `json:"opaque_entries,omitempty"`
	Checkpoint string  `json:"checkpoint,omitempty"`
}

func (c *verifyCommand) Run(console *Console) error {
	trust, err := c.trust()
	if err != nil {
		return err
	}
	progress := console.fileProgress("Verifying", c.File)
	found, err := reading(console, c.File, func(in io.Reader) (bundle.Summary, error) { return bundle.Verify(io.TeeReader(in, progress), trust) })
	progress.End()
	if wrong, ok := errors.AsType[*bundle.Error](err); ok {
		console.note("%s:%d: does not verify: %v", label(c.File), wrong.Line, wrong.Cause)
		if c.JSON {
			err = Reply(console, verified{Line: wrong.Line, Cause: wrong.Cause.Error()})
			return errors.Join(err, exitError(exitRefused))
		}
		return exitError(exitRefused)
	}
	if err != nil {
		return inFile(c.File, err)
	}
	if c.JSON {
		return Reply(console, verified{Verified: true, Project: found.Header.Project, Entries: found.Checkpoint.Size,
			Decisions: found.Decisions, Files: found.Files, Expired: found.Expired, Erasures: len(found.Erasures), Opaque: found.Opaque, Checkpoint: found.Header.Checkpoint})
	}
	console.say("Verified %s of the project %s, and replayed %s.", count(int(found.Checkpoint.Size), "record"), found.Header.Project, count(found.Decisions, "decision"))
	if found.Header.Files {
		console.say("Checked %s against the records.", count(found.Files, "evidence file"))
	}
	if found.Expired > 0 {
		console.say("Not checked: %s that had expired on the server, or been erased. The digests and results are in the records.", count(found.Expired, "evidence file"))
	}
	sayErasures(console, found)
	if found.Since != nil {
		console.say("The kept checkpoint's history is unchanged, with %s added since.", count(int(found.Checkpoint.Size-found.Since.Size), "record"))
	}
	return nil
}

func sayErasures(console *Console, found bundle.Summary) {
	if len(found.Erasures) > 0 {
		console.say("It records %s:", count(len(found.Erasures), "erasure"))
	}
	for _, e := range found.Erasures {
		console.say("  %s, by %s on %s: %.200q", e.Subject, e.By.Name, e.At.UTC().Format(time.DateOnly), e.Reason)
	}
	for _, entry := range found.Opaque {
		console.say("Not checked: that entry %d was a comment, since only its hash is left. A bundle from before its erasure shows what it was.", entry)
	}
}

func (c *verifyCommand) trust() (trust bundle.Trust, err error) {
	// What is no key and names no file is a wrong key, which the reader reports.
	trust.Key = c.Key
	if _, err := checkpoint.PublicKey(c.Key); err != nil {
		if kept, err := readKept(c.Key); err == nil {
			trust.Key = kept.Key
		}
	}
	if strings.Contains(c.Since, "\n") {
		trust.Since = c.Since
	} else if c.Since != "" {
		kept, err := readKept(c.Since)
		if err == nil && strings.TrimSpace(kept.Checkpoint) == "" {
			err = problem.New(problem.Invalid, "it holds no checkpoint")
		}
		trust.Since = kept.Checkpoint
		return trust, inFile(c.Since, err)
	}
	return trust, nil
}

// keptFile is what an auditor saved: a plain text, a reply of the API, or a bundle's first line.
type keptFile struct {
	Key        string `json:"key"`
	Checkpoint string `json:"checkpoint"`
}

func readKept(name string) (keptFile, error) {
	data, err := readFile(name)
	if err != nil {
		return keptFile{}, err
	}
	var kept keptFile
	if json.NewDecoder(text.NewReader(bytes.NewReader(data))).Decode(&kept) == nil {
		return kept, nil
	}
	whole, err := document.Text(data)
	return keptFile{Key: whole, Checkpoint: whole}, err
}
