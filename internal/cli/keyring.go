package cli

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"assent/internal/base/digest"
)

// A keyring is the folder in which the user keeps what they have from one server: their login, and
// the hashes of the tokens that "assent init" made there.
type keyring string

func keyringsFolder() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "assent"), err
}

func keyringOf(address string) (keyring, error) {
	dir, err := keyringsFolder()
	return keyring(filepath.Join(dir, url.QueryEscape(address))), err
}

// loginsFolder returns the folder of all keyrings, or nothing if none has a login.
func loginsFolder() string {
	dir, err := keyringsFolder()
	if err != nil {
		return ""
	}
	logins, err := fs.Glob(os.DirFS(dir), "*/login")
	if err != nil || len(logins) == 0 {
		return ""
	}
	return dir
}

func (k keyring) loginFile() string { return filepath.Join(string(k), "login") }

func (k keyring) tokenFile(secret string) string {
	return filepath.Join(string(k), "made-"+strings.TrimPrefix(digest.OfBytes([]byte(secret)), digest.Prefix))
}

// login returns the secret of the user's login, or nothing if they have none.
func (k keyring) login() (string, error) {
	secret, err := readFile(k.loginFile())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(secret)), err
}

func (k keyring) keepLogin(secret string) error { return k.write(k.loginFile(), secret+"\n") }

func (k keyring) noteToken(secret string) error { return k.write(k.tokenFile(secret), "") }

func (k keyring) made(secret string) bool {
	_, err := os.Stat(k.tokenFile(secret))
	return err == nil
}

// write makes the file anew, so that it has mode 0600 whatever an earlier one had.
func (k keyring) write(name, text string) error {
	if err := os.MkdirAll(string(k), 0o700); err != nil {
		return err
	}
	return replaceFile(name, []byte(text), 0o600)
}

// replaceFile puts a new file in another's place in one step.
func replaceFile(name string, data []byte, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(name), "new-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Chmod(mode), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), name)
}
