package checkout

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"

	"assent/internal/document"
)

// ConfigPath is where a checkout names its server and project, from its root.
const ConfigPath = ".assent/config.yaml"

// Config is a checkout's defaults. Whoever can commit can change them, so they are not to be trusted
// with a secret.
type Config struct {
	URL     string `json:"url"`
	Project string `json:"project"`
}

// Config returns the working tree's defaults, or nil if it has none. It follows no link out of the checkout.
func (c *Checkout) Config() (*Config, error) {
	file, err := os.OpenInRoot(c.Root, ConfigPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, document.MaxBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	var config Config
	_, err = document.Decode(data, &config)
	return &config, err
}

// Create writes a new file in the working tree. It replaces none, and follows no link out of the checkout.
func (c *Checkout) Create(name, text string) error {
	root, err := os.OpenRoot(c.Root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // it holds nothing to flush
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
