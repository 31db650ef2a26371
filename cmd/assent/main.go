// Command assent is Assent's server and its command line. It only wires the two together.
package main

import (
	"context"
	"os"

	"assent/internal/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], &cli.Console{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
