package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"assent/internal/cli"
	"assent/internal/server"
	"assent/internal/server/backup"
)

// StoreFlags names a store as `assent serve` does.
type StoreFlags struct {
	DataDir     string `env:"ASSENT_DATA_DIR" placeholder:"DIR" help:"The private PostgreSQL's folder. The default is that of assent serve."`
	DatabaseURL string `name:"database-url" env:"ASSENT_DATABASE_URL" placeholder:"URL" help:"A PostgreSQL server instead of a private one, and no pooler."`
	JSON        bool   `help:"Print what the backup holds as JSON."`
}

type backupCommand struct {
	File string `arg:"" help:"Where to write the backup. It appears only once it is whole."`
	StoreFlags
	SigningKey string `env:"ASSENT_SIGNING_KEY" placeholder:"FILE" help:"The key that the server is given, to go in the backup too. One that is only in the variable is checked, and left out."`
	WithoutKey bool   `help:"Leave that key out with no reminder, since you keep it elsewhere."`
}

func (backupCommand) Help() string {
	return `Writes the whole store to one file that only you can read, whether the server runs or not. The file is not encrypted. A signing key that you gave the server is left out, so keep a copy of that elsewhere.

Example:

	assent backup assent.backup`
}

func (c *backupCommand) Run(ctx context.Context, call *kong.Context, console *cli.Console) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if c.File == "-" {
		return errors.New("A backup holds secrets, and does not go to standard output. Name a file")
	}
	store, errStore := backup.StoreAt(c.DatabaseURL, c.DataDir)
	key, err := server.ReadKey("--signing-key", c.SigningKey)
	if err = errors.Join(errStore, err); err != nil {
		return err
	}
	// The variable is there for the server, which is given a key so that a copy of its data cannot sign.
	askedFor := slices.ContainsFunc(call.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "signing-key" && !p.Resolved })
	keys := backup.Keys{Given: key, LeaveOut: !askedFor}
	if c.WithoutKey {
		keys = backup.Keys{}
	}
	var made backup.Manifest
	progress := console.Progress("Backing up", 0)
	err = cli.WriteWhole(c.File, func(out io.Writer) (err error) {
		made, err = backup.Write(ctx, store, keys, io.MultiWriter(out, progress))
		return err
	})
	progress.End()
	if err == nil && made.KeyIn == backup.LeftOut && !c.WithoutKey {
		console.Warn("A restored server will need the ledger's key. Keep a copy of it elsewhere, or add it to the backup with --signing-key.")
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return errors.New("The backup was interrupted, and nothing was written")
	case err != nil:
		return err
	case c.JSON:
		return cli.Reply(console, made)
	case made.KeyIn == backup.LeftOut:
		console.Say("Wrote %s, without the ledger's key. It holds other secrets, so keep it safe.", c.File)
	default:
		console.Say("Wrote %s. It holds the ledger's key and other secrets, so keep it safe.", c.File)
	}
	return nil
}

type restoreCommand struct {
	File string `arg:"" help:"A file that assent backup wrote."`
	StoreFlags
	KeyOutput string `placeholder:"FILE" help:"Where to write the ledger's key, if the server was given it with --signing-key."`
}

func (restoreCommand) Help() string {
	return `Checks the backup, and makes a store of it in a new data folder or an empty database: all of it, or nothing.

Example:

	assent restore assent.backup --data-dir /var/lib/assent`
}

func (c *restoreCommand) Run(ctx context.Context, console *cli.Console) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	restored, err := c.restore(ctx, console)
	if err != nil && ctx.Err() != nil {
		return errors.New("The restore was interrupted. Run it again")
	} else if err != nil {
		return err
	}
	if c.JSON {
		return cli.Reply(console, restored)
	}
	console.Say("Restored the store as it was at %s.", restored.At.Format(time.RFC3339))
	console.Say("When the server starts, it ends every effect that was held, approved or allowed, since it may have been done after that. It also signs everyone out.")
	switch restored.KeyIn {
	case backup.InFile:
		console.Say("Start the server with --signing-key %s", c.KeyOutput)
	case backup.LeftOut:
		console.Say("Start the server with --signing-key, and the private half of %s", restored.Key)
	default:
	}
	return nil
}

func (c *restoreCommand) restore(ctx context.Context, console *cli.Console) (none backup.Manifest, _ error) {
	store, err := backup.StoreAt(c.DatabaseURL, c.DataDir)
	if err != nil {
		return none, err
	}
	file, err := os.Open(c.File)
	if err != nil {
		return none, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return none, err
	}
	if !info.Mode().IsRegular() {
		return none, errors.New(c.File + " must be a plain file, since it is checked before it is restored")
	}
	progress := console.Progress("Checking", info.Size())
	archive, err := backup.Open(progress.Through(file), info.Size())
	if err == nil {
		progress.Next("Restoring")
		err = archive.Restore(ctx, store, c.KeyOutput)
	}
	progress.End()
	if err != nil {
		return none, err
	}
	return archive.Manifest, nil
}
