package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"assent/internal/audit/checkpoint"
)

type keyCommands struct {
	New newKeyCommand `cmd:"" help:"Make a key for a server to sign its ledger with."`
}

type newKeyCommand struct {
	File string `arg:"" help:"Where to write the private key. It must not exist."`
}

func (newKeyCommand) Help() string {
	return `Writes the private key to a file that only you can read, and prints the public key, which is for auditors. Give the file to "assent serve --signing-key".

Example:

	assent key new ledger.key`
}

func (c *newKeyCommand) Run(console *Console) error {
	secret, err := checkpoint.NewSecret(rand.Reader)
	if err != nil {
		return err
	}
	key, err := checkpoint.ParseKey(secret)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(c.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and may hold a key that is still needed. Choose another name", c.File)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(secret + "\n")
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(c.File))
	}
	console.say("%s", key.Public())
	return nil
}
