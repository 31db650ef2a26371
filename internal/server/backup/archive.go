package backup

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"assent/db"
	"assent/internal/base/digest"
	"assent/internal/base/problem"
)

// A backup is a ZIP file, so that its dump can be had without Assent. The version rises if an older reader would misread it.
const (
	format  = "assent-backup"
	version = 1

	manifestName = "manifest.json"
	dumpName     = "database.dump"
	keyName      = "ledger.key"

	mostSmallBytes = 1 << 16
)

// Manifest says what a backup holds.
type Manifest struct {
	Format  string    `json:"format"`
	Version int       `json:"version"`
	At      time.Time `json:"at"`
	Schema  int64     `json:"schema"`
	// PostgreSQL is the major version of the server that it was taken from.
	PostgreSQL int `json:"postgresql"`
	// Key is the public key that signed the ledger then, and KeyIn says where its private half is.
	Key   string   `json:"key"`
	KeyIn KeyPlace `json:"key_in"`
	// Digests has the SHA-256 of each other file.
	Digests map[string]string `json:"digests"`
}

// KeyPlace is where a backup has the ledger's private key.
type KeyPlace string

// The places.
const (
	InDatabase KeyPlace = "database"
	InFile     KeyPlace = "file"
	LeftOut    KeyPlace = "left_out"
)

// add writes one file as it is, since the dump is compressed already, and notes its digest.
func (m *Manifest) add(archive *zip.Writer, name string, write func(io.Writer) error) error {
	header := &zip.FileHeader{Name: name, Method: zip.Store, Modified: m.At}
	header.SetMode(0o600)
	out, err := archive.CreateHeader(header)
	if err != nil {
		return err
	}
	sum := sha256.New()
	err = write(io.MultiWriter(out, sum))
	if name != manifestName {
		m.Digests[name] = digest.OfSum(sum.Sum(nil))
	}
	return err
}

// Archive is a backup that was found whole, and fit for this program.
type Archive struct {
	Manifest
	files *zip.Reader
	key   []byte
}

// Open reads a backup through once, and checks it.
func Open(file io.ReaderAt, size int64) (*Archive, error) {
	files, err := zip.NewReader(file, size)
	if err != nil {
		return nil, problem.New(problem.Invalid, "This is no backup of Assent, or it was cut short. Nothing was restored.")
	}
	a := &Archive{files: files}
	text, err := a.small(manifestName)
	if err == nil {
		err = json.Unmarshal(text, &a.Manifest)
	}
	switch known := db.KnownSchema(); {
	case err != nil || a.Format != format:
		return nil, problem.New(problem.Invalid, "This is no backup of Assent, or its %s is damaged. Nothing was restored.", manifestName)
	case a.Version != version:
		return nil, problem.New(problem.Invalid, "This backup is of version %d, and this program reads version %d. Restore it with a newer Assent.", a.Version, version)
	case a.Schema > known:
		return nil, problem.New(problem.Invalid, "This backup has schema version %d, from a newer Assent; this one knows up to %d. Restore it with that one.", a.Schema, known)
	case db.SchemaTooOld(a.Schema):
		return nil, problem.New(problem.Invalid, "This backup has schema version %d, which is older than that of Assent 1.0.0. Restore it with Assent 1.0.0, and start that once.", a.Schema)
	}
	if err = a.check(dumpName); err == nil && a.KeyIn == InFile {
		if err = a.check(keyName); err == nil {
			a.key, err = a.small(keyName)
		}
	}
	if err != nil {
		return nil, problem.New(problem.Invalid, "This backup is damaged (%v). Nothing was restored. Use another copy.", err)
	}
	return a, nil
}

func (a *Archive) small(name string) ([]byte, error) {
	file, err := a.files.Open(name)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(file, mostSmallBytes))
	return text, errors.Join(err, file.Close())
}

func (a *Archive) check(name string) error {
	file, err := a.files.Open(name)
	if err != nil {
		return err
	}
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	if errors.Join(err, file.Close()) != nil || digest.OfSum(sum.Sum(nil)) != a.Digests[name] {
		return fmt.Errorf("%s does not match its checksum", name)
	}
	return nil
}
