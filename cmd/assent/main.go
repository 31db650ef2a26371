// Command assent is Assent's server and its command line. It only wires the two together.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/alecthomas/kong"

	"assent/internal/cli"
	"assent/internal/server"
)

func main() {
	runtime.MemProfileRate = 0 // a library links that profile in, but nothing reads it, and sampling takes 2% of the gate's time
	console := &cli.Console{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	serve := kong.DynamicCommand("serve", "Run the server.", "", &serveCommand{})
	doctor := kong.DynamicCommand("doctor", "Check what the server depends on.", "", &doctorCommand{})
	backup := kong.DynamicCommand("backup", "Write the server's store and its key to one file.", "", &backupCommand{})
	restore := kong.DynamicCommand("restore", "Make a new store of such a file.", "", &restoreCommand{})
	os.Exit(cli.Run(context.Background(), os.Args[1:], console, serve, doctor, backup, restore))
}

type serveCommand struct{ server.Config }

func (serveCommand) Help() string {
	return `Serves the pages and the JSON API until SIGINT or SIGTERM. With no flags it runs a private PostgreSQL and a built-in sign-in provider, for this computer only. With --local it is for you alone, and prints the link that signs you in.

Example:

	assent serve --local`
}

func (c *serveCommand) Run(ctx context.Context, console *cli.Console) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A local server prints a link after each sign-in, and must outlive whatever read its first lines.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return server.Run(ctx, c.Config, console.Out, console.Err)
}
