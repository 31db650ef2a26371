package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
	"assent/internal/model/contract"
	"assent/internal/model/spec"
)

type pullCommand struct {
	Key     string `arg:"" help:"The contract's key."`
	Force   bool   `help:"Replace the file even if it has edits that are kept nowhere else."`
	Answers string `type:"once" placeholder:"FILE" help:"Also write the questions and their answers there, as Markdown."`
	To      string `type:"once" placeholder:"FILE" help:"Write the YAML to this new file instead, as to add checks to a spec."`
	Remote
}

func (pullCommand) Help() string {
	return `Writes the latest version to .assent/contracts/KEY.yaml at the root of the checkout, or to the file that already holds it. Commit that file, so that your revisions claim the contract. A spec that has this key there is left as it is.

Example:

	assent contract pull reports`
}

func (c *pullCommand) Run(ctx context.Context, console *Console) error {
	if err := validate.Name("KEY", c.Key); err != nil {
		return err
	}
	server, err := c.connect(ctx, console)
	if err != nil {
		return err
	}
	root := "."
	repo, err := git.Find(ctx, root)
	if err == nil {
		root = repo.Root
	} else if !errors.Is(err, git.ErrNone) {
		return err
	}
	file, err := git.Existing(root, c.Key)
	if err != nil {
		return err
	}
	latest, err := server.Contract(ctx, c.Key)
	if err != nil {
		return err
	}
	outcome := "%s already holds version %d of %s."
	if c.Answers != "" {
		if err := c.writeAnswers(latest.Value); err != nil {
			return err
		}
	}
	switch {
	case c.To != "":
		if err := c.writeBeside(c.To, latest.Value.YAML, func(old []byte) bool { return string(old) == latest.Value.YAML }); err != nil {
			return err
		}
		file.Path, outcome = c.To, "%s now holds version %d of %s."
	case isSpec(file):
		outcome = "%s is a spec, so it was left as it is. To have version %d of %s as YAML, give --to FILE."
	case c.Force || !saysTheSame(file, latest.Value):
		if err := c.mayReplace(ctx, server, repo, file, latest.Value.Version); err != nil {
			return err
		}
		if err := writeContract(root, file.Path, latest.Value); err != nil {
			return inFile(file.Path, err)
		}
		outcome = "%s now holds version %d of %s."
	}
	if c.JSON {
		return console.reply(latest.Raw)
	}
	console.say(outcome, file.Path, latest.Value.Version, c.Key)
	if c.Answers != "" {
		console.say("%s holds the answers.", c.Answers)
	}
	return nil
}

// isSpec reports whether a file is in another format than Assent's own, which alone can be written.
func isSpec(file git.File) bool {
	if extension := strings.ToLower(path.Ext(file.Path)); extension == ".md" || extension == ".prompt" {
		return true
	}
	read, err := spec.Read(file.Data)
	return err == nil && read.Own == nil
}

// mayReplace refuses to lose what neither HEAD nor an earlier version holds. Outside a checkout, repo is nil.
func (c *pullCommand) mayReplace(ctx context.Context, server *client.Client, repo *git.Checkout, file git.File, latest int) error {
	if c.Force || len(file.Data) == 0 {
		return nil
	}
	if repo != nil {
		if committed, err := repo.Holds(ctx, file); committed || err != nil {
			return err
		}
	}
	commented := bytes.Contains(file.Data, []byte("#")) && !json.Valid(file.Data)
	for version := latest - 1; version > 0; version-- {
		earlier, err := server.Version(ctx, c.Key, version)
		if err != nil {
			return err
		}
		if git.SameText(file.Data, []byte(earlier.Value.YAML)) || !commented && saysTheSame(file, earlier.Value) {
			return nil
		}
	}
	return problem.New(problem.Conflict, "%s has edits that are neither committed nor in any version, so it was left alone. "+
		"Push or commit them first, or give --force to lose them.", file.Path)
}

// saysTheSame reports whether a file equals a version, however it is laid out or commented.
func saysTheSame(file git.File, version api.Contract) bool {
	local, localErr := contract.Parse(file.Data)
	remote, remoteErr := contract.Parse([]byte(version.YAML))
	return localErr == nil && remoteErr == nil && local.Digest == remote.Digest
}

func writeContract(root, name string, version api.Contract) error {
	text := []byte(version.YAML)
	if strings.EqualFold(path.Ext(name), ".json") {
		var indented bytes.Buffer
		if err := json.Indent(&indented, version.Document, "", "  "); err != nil {
			return err
		}
		text = append(indented.Bytes(), '\n')
	}
	if err := os.MkdirAll(filepath.Join(root, git.Folder), 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(root, name), text, 0o666)
}
