package cli

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"assent/internal/audit/checkpoint"
	"assent/internal/audit/receipt"
	"assent/internal/base/duration"
	"assent/internal/base/problem"
	"assent/internal/base/text"
	"assent/internal/base/validate"
)

type receiptCommands struct {
	Get    receiptGetCommand    `cmd:"" help:"Print the signed receipt of an environment's active release."`
	Verify receiptVerifyCommand `cmd:"" help:"Check a receipt against what is about to be deployed, without a server."`
}

type receiptGetCommand struct {
	Environment string `required:"" xor:"which" type:"once" placeholder:"NAME" help:"Take this environment's active release."`
	Release     string `required:"" xor:"which" type:"once" placeholder:"ID" help:"Take this release instead."`
	Remote
}

func (receiptGetCommand) Help() string {
	return `A withdrawn release gets none.

Example:

	assent receipt get --environment production > receipt.json`
}

func (c *receiptGetCommand) Run(ctx context.Context, console *Console) error {
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	if c.Release == "" {
		active, err := server.ActiveRelease(ctx, c.Environment)
		if err != nil {
			return err
		}
		if len(active.Value.Items) == 0 {
			return problem.New(problem.Conflict, "There is no active release in %q: none was admitted there, or the last was withdrawn.", c.Environment)
		}
		c.Release = active.Value.Items[0].ID
	}
	signed, err := server.Receipt(ctx, c.Release)
	if err != nil {
		return err
	}
	return console.reply(signed.Raw)
}

type receiptVerifyCommand struct {
	File        string            `arg:"" help:"The receipt, or - for standard input."`
	Key         string            `required:"" type:"once" placeholder:"KEY" help:"The server's public key, from the Ledger page or GET /api/v1/ledger/key."`
	Project     string            `env:"ASSENT_PROJECT" placeholder:"KEY" help:"The project's key."`
	Environment string            `required:"" type:"once" placeholder:"NAME" help:"Where you are about to deploy."`
	Revision    string            `required:"" type:"once" placeholder:"REV" help:"What you are about to deploy, in full."`
	Artifact    []string          `sep:"none" placeholder:"NAME=DIGEST" help:"An artifact that you are about to deploy. May be repeated. Required if the release has any."`
	MaxAge      duration.Duration `placeholder:"15m" help:"Refuse a receipt that was issued longer ago, since its release may have been withdrawn."`
	Strict      bool              `help:"Refuse a release with a waiver or an override, or that was superseded when the receipt was issued."`
	JSON        bool              `help:"Print the statement, if it verifies."`
}

func (receiptVerifyCommand) Help() string {
	return `Exits 0 if the key signed the receipt and it is for just this, 2 if not or if the release was at risk, and 1 for a wrong call.

Example:

	assent receipt verify receipt.json --key "$KEY" --project shop --environment production --revision "$SHA" --artifact image=sha256:4be1 && ./deploy`
}

func (c *receiptVerifyCommand) Run(console *Console) error {
	key, err := checkpoint.PublicKey(c.Key)
	if err != nil {
		return problem.Field("--key", "%v", err)
	}
	artifacts, err := pairs("--artifact", c.Artifact)
	if err := validate.First(err, validProject(c.Project)); err != nil {
		return err
	}
	file, err := reading(console, c.File, func(r io.Reader) ([]byte, error) {
		return io.ReadAll(io.LimitReader(text.NewReader(r), receipt.MaxBytes+1))
	})
	if err != nil {
		return inFile(c.File, err)
	}
	statement, err := receipt.Open(file, key)
	release := statement.Predicate.Release
	if err == nil {
		err = c.accept(release, artifacts)
	}
	if err != nil {
		console.note("%s does not verify: %v", label(c.File), err)
		return exitError(exitRefused)
	}
	for _, caveat := range release.Caveats() {
		console.warn("%s", caveat)
	}
	if c.JSON {
		return Reply(console, statement)
	}
	console.say("Verified: revision %s was admitted to %s under version %d of the policy.", release.Revision, release.Environment, release.PolicyVersion)
	return nil
}

func (c *receiptVerifyCommand) accept(release receipt.Release, artifacts map[string]string) error {
	err := release.Covers(receipt.Expected{Project: c.Project, Environment: c.Environment, Revision: c.Revision, Artifacts: artifacts, MaxAge: c.MaxAge}, time.Now())
	if err != nil {
		return err
	}
	caveats := release.Caveats()
	switch {
	case len(release.Risks) > 0:
		return errors.New(strings.Join(caveats, " ") + " Clear that on the release's page and get a new receipt, or release another revision.")
	case c.Strict && len(caveats) > 0:
		return errors.New("--strict allows no exception. " + strings.Join(caveats, " "))
	}
	return nil
}
