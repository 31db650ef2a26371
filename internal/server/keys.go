package server

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"assent/internal/audit/checkpoint"
	"assent/internal/service"
)

const mostKeyBytes = 4096

// KeyFlags is the flags about the key that signs checkpoints and receipts.
type KeyFlags struct {
	SigningKey             string `env:"ASSENT_SIGNING_KEY" placeholder:"FILE" help:"The private key that signs the ledger, or a file that holds it. A new one takes over from the last. Without it, the server makes one and keeps it in the database."`
	PreviousSigningKey     string `env:"ASSENT_PREVIOUS_SIGNING_KEY" placeholder:"FILE" help:"The key that --signing-key takes over from, if you gave that one too."`
	PreviousSigningKeyLost bool   `env:"ASSENT_PREVIOUS_SIGNING_KEY_LOST" help:"Let --signing-key take over although the key before it is lost. Auditors must then be given the new one."`
}

func (f KeyFlags) read() (keys service.GivenKeys, err error) {
	if f.SigningKey == "" && (f.PreviousSigningKey != "" || f.PreviousSigningKeyLost) {
		return keys, errors.New("--previous-signing-key and --previous-signing-key-lost need the new key in --signing-key")
	}
	keys.PreviousLost = f.PreviousSigningKeyLost
	if keys.Current, err = ReadKey("--signing-key", f.SigningKey); err == nil {
		keys.Previous, err = ReadKey("--previous-signing-key", f.PreviousSigningKey)
	}
	return keys, err
}

// ReadKey takes a flag's private key, or its file. It never quotes the value, which may be a key with a slip in it.
func ReadKey(flag, value string) (key *checkpoint.Key, err error) {
	if value == "" {
		return key, err
	}
	if !strings.Contains(value, "PRIVATE+KEY+") {
		value, err = readStart(value)
	}
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s is neither a private key nor a file that can be read: %w", flag, unread.Err)
	}
	if key, err = checkpoint.ParseKey(value); err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return key, nil
}

func readStart(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it was only read
	text, err := io.ReadAll(io.LimitReader(file, mostKeyBytes))
	return string(text), err
}
