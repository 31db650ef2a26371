package git

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"assent/internal/base/document"
	"assent/internal/base/glob"
)

// ConfigPath is where a checkout names its server and project, from its root.
const ConfigPath = ".assent/config.yaml"

// Config is a checkout's defaults. Whoever can commit can change them, so they are not to be trusted
// with a secret.
type Config struct {
	URL     string `json:"url"`
	Project string `json:"project"`
	// Rewrites holds patterns of the tracked files that a pipeline changes as it builds. Only the committed list counts.
	Rewrites []string `json:"rewrites"`
}

// rewrites reports whether a pattern names a file, or a folder above it.
func (c Config) rewrites(file string) bool {
	return slices.ContainsFunc(c.Rewrites, func(pattern string) bool {
		return glob.AnyPath([]string{pattern, strings.TrimSuffix(pattern, "/") + "/**"}, file)
	})
}

// committedConfig returns a commit's config, which is empty if it has none.
func (c *Checkout) committedConfig(ctx context.Context, commit Commit) (config Config, _ error) {
	out, err := c.git(ctx, string(commit)+":"+ConfigPath+"\n", "cat-file", "--batch=%(objecttype)")
	kind, text, _ := strings.Cut(string(out), "\n")
	if err != nil || kind != "blob" {
		return config, err
	}
	file := File{Path: ConfigPath, Commit: commit}
	if _, err := document.Decode([]byte(text), &config); err != nil {
		return config, refuse(file, "%v", err)
	}
	for _, pattern := range config.Rewrites {
		if pattern == "" || !glob.ValidPath(pattern) {
			return config, refuse(file, "%q under rewrites is no pattern of files. Write one such as gen/** or package-lock.json.", pattern)
		}
	}
	return config, nil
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
