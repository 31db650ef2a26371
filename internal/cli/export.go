package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
)

type exportCommand struct {
	Remote
	Output string `short:"o" type:"once" placeholder:"FILE" help:"Where to write the bundle. Unless given, to standard output."`
	Files  bool   `help:"Include the evidence files."`
}

func (exportCommand) Help() string {
	return `Writes all that the project has recorded, as JSON Lines with a signed checkpoint. With --output, the file appears only once it is whole.

Example:

	assent export --files --output shop.jsonl`
}

func (c *exportCommand) Run(ctx context.Context, console *Console) error {
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	export := func(out io.Writer) error { return server.Export(ctx, c.Files, out) }
	if c.Output == "" || c.Output == standardInput {
		return export(console.Out)
	}
	if err := writeWhole(c.Output, export); err != nil {
		return err
	}
	console.note("Wrote %s. Check it with: assent verify %[1]s --key KEY", c.Output)
	return nil
}

// writeWhole leaves a file as it was unless write succeeds. A pipe or a device is written directly.
func writeWhole(name string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return inFile(name, err)
		}
		return errors.Join(write(file), file.Close())
	}
	file, err := os.CreateTemp(filepath.Dir(name), ".assent-export-*")
	if err != nil {
		return inFile(name, err)
	}
	defer func() { _ = os.Remove(file.Name()) }() // gone already, if all went well
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
