package cli

import (
	"context"
	"io/fs"
	"os"
	"time"
)

type addCommand struct {
	Files    []string `arg:"" name:"file" sep:"none" help:"A folder or a zip of reports, such as one from \"assent test --output\"; a report of tests, analysis or coverage, an attestation or Assent's JSON, plain or gzipped; or - for standard input."`
	ExitCode int      `placeholder:"N" help:"The exit code of the command that wrote the files. Unless it is 0, or a failed case explains it, the run is cut short."`
	Attached
	Labels
	Source
	Remote
}

func (addCommand) Help() string {
	return `Checks every file, submits the checkout, and posts the files, which count together or not at all. Of a folder or a zip it takes the reports, and says what it left out. A report of failures is evidence too, and exits 0: post it, and let the gate decide. To run tests and post their reports in one step, use "assent test".

Example:

	assent evidence add run.zip --variant pg17 --shard 2/4`
}

func (c *addCommand) Run(ctx context.Context, console *Console) error {
	defer console.keepShort()()
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	files := newBatch(console)
	files.namesCheck = c.Check != ""
	for _, name := range c.Files {
		if err := files.takeNamed(name); err != nil {
			return err
		}
	}
	here, err := c.load(ctx, console)
	if err != nil {
		return err
	}
	examined, err := files.settle(ctx, here, c.Labels, c.ExitCode)
	if err != nil {
		return err
	}
	files.attach(here, c.Attached, time.Time{})
	candidate, err := examined.submitted(ctx, console, server, c.Environment)
	if err != nil {
		return err
	}
	reply, err := files.post(ctx, server, candidate.ID)
	if err != nil {
		return err
	}
	examined.reportFailedInputs(ctx, console, server, candidate, reply.Value.Items)
	return printPosted(console, console.say, files.labels(), reply, candidate, c.JSON)
}

// savedAs returns nil for a pipe, whose time says nothing.
func savedAs(name string) fs.FileInfo {
	info, err := os.Stat(name)
	if name == standardInput || err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}
