package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/git"
	"assent/internal/model/contract"
	"assent/internal/model/spec"
)

type pushCommand struct {
	File string `arg:"" help:"A contract or a spec, or - for standard input."`
	Key  string `type:"once" placeholder:"KEY" help:"The contract's key. Unless given, the file's name less its extension, or its folder's for a spec.md, requirements.md, bugfix.md, index.md or SKILL.md."`
	Remote
}

func (pushCommand) Help() string {
	return `Proposes the file as the next version, or as a new contract. It binds nobody until a requester accepts it. A file that equals the latest version makes no new one.

Example:

	assent contract push .assent/contracts/reports.yaml`
}

func (c *pushCommand) Run(ctx context.Context, console *Console) error {
	key, err := c.key()
	if err != nil {
		return err
	}
	file, err := readDraft(console, c.File)
	if err != nil {
		return err
	}
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	base := 0
	if latest, err := server.Contract(ctx, key); err == nil {
		base = latest.Value.Version
	} else if !problem.Is(err, problem.NotFound) {
		return err
	}
	reply, err := server.ProposeFile(ctx, key, api.NewVersion{Base: base, Document: api.TextDocument(file.text), Name: file.specName(), Earlier: file.earlier(c.texts(ctx, key))})
	if problem.Is(err, problem.Stale) {
		return problem.New(problem.Stale, "Someone changed %s a moment ago, so nothing was proposed. Read their version, then push again.", key)
	} else if err != nil {
		return inFile(c.File, err)
	}
	warnings := file.read.Warnings
	if via := reply.Value.Via; reply.Value.Version > base && via != nil && via.File != nil && !via.File.Edited {
		warnings = via.File.Warnings // with what the file drops, which only the server knows
	}
	for _, warning := range warnings {
		console.warn("%s", warning)
	}
	warnOfLeftOut(console, reply.Value.LeftOut)
	if c.JSON {
		return console.reply(reply.Raw)
	}
	if same := reply.Value.Version; same <= base {
		console.say("Nothing changed: the file equals version %d of %s.", same, key)
		if slices.ContainsFunc(reply.Value.Clauses, func(clause api.Clause) bool {
			line := file.read.Lines[clause.ID]
			return clause.Place != nil && line > 0 && line != clause.Place.Line
		}) {
			console.say("  Its lines have moved. Version %d keeps the line numbers that it was proposed with.", same)
		}
	} else {
		console.say("Proposed version %d of %s: %s", reply.Value.Version, key, reply.Value.Title)
	}
	sayWhatWaits(console, reply.Value)
	console.say("Open %s", reply.Value.URL)
	return nil
}

// texts returns what a contract's file has held on this branch, if the pushed file is the checkout's own.
func (c *pushCommand) texts(ctx context.Context, key string) [][]byte {
	whole, err := filepath.Abs(c.File)
	if err != nil || !inContracts(whole) {
		return nil
	}
	repo, err := git.Find(ctx, filepath.Dir(whole))
	if err != nil {
		return nil
	}
	head, _ := repo.Resolve(ctx, "HEAD") // without a history, the version follows the latest
	return repo.ContractTexts(ctx, head)[key]
}

func (c *pushCommand) key() (string, error) {
	if c.Key != "" {
		return c.Key, validate.Name("--key", c.Key)
	}
	if c.File == standardInput {
		return "", problem.New(problem.Invalid, "Standard input has no name to take a key from. Give one with --key.")
	}
	key, _ := git.KeyOf(c.File)
	// Every feature's file has one of these names, so as keys they would collide.
	if spec.NamedByFolder(filepath.Base(c.File)) {
		whole, err := filepath.Abs(c.File)
		if err != nil {
			return "", err
		}
		if !inContracts(whole) {
			key = filepath.Base(filepath.Dir(whole))
		}
	}
	if err := validate.Name("", key); err != nil {
		return "", problem.New(problem.Invalid, "The file's name is no key: %v. Rename it, or give --key.", err)
	}
	return key, nil
}

func warnOfLeftOut(console *Console, left *api.LeftOut) {
	if left == nil {
		return
	}
	for _, statement := range left.Statements {
		console.warn("The file leaves out what %s proposed in version %d: %s", left.By.Name, left.Version, statement)
	}
}

func sayWhatWaits(console *Console, version api.Contract) {
	if version.ReadinessNext != "" && version.Readiness != contract.FieldComplete { // which the lines below say
		console.say("  %s", version.ReadinessNext)
	}
	for _, question := range version.Questions {
		if question.Status == contract.Open {
			console.say("  Waits for a requester to answer: %s", question.Text)
		}
	}
	switch {
	case version.Accepted:
		console.say("  It is accepted.")
		return
	case version.Draft:
		console.say("  It is a draft. Add an obligation, so that it can be accepted.")
		return
	}
	for _, clause := range version.Clauses {
		switch {
		case clause.Accepted:
		case clause.Declined != nil:
			console.say("  %s declined %s: %s", clause.Declined.By.Name, clause.ID, clause.Declined.Comment)
		case len(clause.Areas) > 0:
			console.say("  Waits for a requester for %s to accept: %s", strings.Join(clause.Areas, " and "), clause.ID)
		default:
			console.say("  Waits for a requester to accept: %s", clause.ID)
		}
	}
}
