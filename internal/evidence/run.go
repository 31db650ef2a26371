package evidence

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/base/redact"
)

// The limits of one zip of runs.
const (
	MaxRunFiles = 10_000
	MaxRunBytes = 128 << 20 // unpacked
)

const (
	manifestName    = "assent-runs.json"
	manifestVersion = 1
	maxManifest     = 16 << 20
)

// A Run is one command, with the reports that it wrote and how it ended.
type Run struct {
	// Commit is the one that was checked out, if that is known. Tree is set if tracked files differed from
	// it: it is git's hash of the files as they were, and Changed lists the paths.
	Commit  string   `json:"commit,omitempty"`
	Tree    string   `json:"tree,omitempty"`
	Changed []string `json:"changed,omitempty"`
	// Rewritten lists the tracked files that differed too, and that the commit's config lets a pipeline rewrite.
	Rewritten []string `json:"rewritten,omitempty"`
	// ExitCode is the command's. A signal is 128 and its number, as in a shell.
	ExitCode int `json:"exit_code,omitempty"`
	Job      Job `json:"job,omitzero"`

	// These are as in an upload of one file.
	Environment string   `json:"environment,omitempty"`
	Check       string   `json:"check,omitempty"`
	Variant     string   `json:"variant,omitempty"`
	Shard       string   `json:"shard,omitempty"`
	Control     bool     `json:"control,omitempty"`
	Roots       []string `json:"roots,omitempty"`

	Files []RunFile `json:"files"`
	// Mixed is set if those are whatever a folder or a zip held, and so need not all be reports.
	Mixed bool `json:"-"`
	// Sifted is set if the run names a check, and the command line left out files that are no reports.
	Sifted bool `json:"sifted,omitempty"`
}

// A RunFile is one report of a run.
type RunFile struct {
	// Name is what people see, and Entry is where the zip has it. WriteRuns sets that.
	Name  string `json:"name"`
	Entry string `json:"entry"`
	// Folders are those of the repository in which the report's tool may have run.
	Folders     []string     `json:"folders,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`

	Size int64                         `json:"-"`
	Open func() (io.ReadCloser, error) `json:"-"`
}

type manifest struct {
	Version int   `json:"version"`
	Runs    []Run `json:"runs"`
}

// IsZip reports whether a file starts as a zip does.
func IsZip(file io.ReaderAt) bool {
	start := make([]byte, 4)
	_, err := file.ReadAt(start, 0)
	return err == nil && (string(start) == "PK\x03\x04" || string(start) == "PK\x05\x06")
}

// WriteRuns packs runs into one zip. It refuses more than ReadRuns would take.
func WriteRuns(w io.Writer, runs ...Run) error {
	archive, listed := zip.NewWriter(w), manifest{manifestVersion, slices.Clone(runs)}
	var (
		count int
		size  int64
	)
	add := func(folder string, file RunFile) (entry string, _ error) {
		count++
		file.Entry = fmt.Sprintf("%s/%d/%s", folder, count, path.Base(path.Clean("/"+strings.ReplaceAll(file.Name, `\`, "/"))))
		written, err := pack(archive, file)
		if err != nil {
			return "", err
		}
		size += written
		return file.Entry, withinRunLimits(count, uint64(size))
	}
	for i := range listed.Runs {
		run := &listed.Runs[i]
		run.Files = append([]RunFile{}, run.Files...)
		for j := range run.Files {
			if err := run.Files[j].pack(add); err != nil {
				return err
			}
		}
	}
	entry, err := archive.Create(manifestName)
	if err == nil {
		err = json.NewEncoder(entry).Encode(listed)
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

// pack adds a report and its attachments to a zip, and notes their entries.
func (f *RunFile) pack(add func(folder string, file RunFile) (string, error)) (err error) {
	f.Entry, err = add("reports", *f)
	f.Attachments = slices.Clone(f.Attachments)
	for i := 0; i < len(f.Attachments) && err == nil; i++ {
		f.Attachments[i].Entry, err = add("attachments", f.Attachments[i].File())
	}
	return err
}

func pack(archive *zip.Writer, file RunFile) (int64, error) {
	content, err := file.Open()
	if err != nil {
		return 0, err
	}
	defer func() { _ = content.Close() }() // it was only read
	entry, err := archive.Create(file.Entry)
	if err != nil {
		return 0, err
	}
	return io.Copy(entry, content)
}

func withinRunLimits(files int, size uint64) error {
	if files > MaxRunFiles || size > MaxRunBytes {
		return RunTooLarge()
	}
	return nil
}

// RunTooLarge is the refusal of a zip past its limits.
func RunTooLarge() error {
	return problem.New(problem.TooLarge, "One call may post at most 10,000 reports, of %d MiB in all when unpacked, and in a zip every file counts. Leave out what is no report, or post the run as shards.", MaxRunBytes>>20)
}

// ReadRuns lists the runs in a zip, and reads none of their reports. A zip that WriteRuns did not make
// is one Mixed run of all its files, of which nothing else is known.
func ReadRuns(file io.ReaderAt, size int64) ([]Run, error) {
	archive, err := openZip(file, size)
	if err != nil {
		return nil, err
	}
	var (
		listing  *zip.File
		reports  []RunFile
		unpacked uint64
	)
	for _, entry := range archive.File {
		name := redact.TokensInText(entry.Name)
		switch {
		case entry.Name == manifestName && listing == nil:
			listing = entry
		case entry.FileInfo().IsDir(), strings.HasPrefix(name, "__MACOSX/"), path.Base(name) == ".DS_Store":
		default:
			// The zip reader fails on an entry that is longer than it says.
			unpacked += min(entry.UncompressedSize64, MaxRunBytes+1)
			if err := withinRunLimits(len(reports)+1, unpacked); err != nil {
				return nil, err
			}
			reports = append(reports, RunFile{Name: entryName(name), Entry: name, Size: int64(entry.UncompressedSize64), Open: opener(entry)})
		}
	}
	if listing == nil {
		return []Run{{Files: reports, Mixed: len(reports) > 0}}, nil
	}
	runs, err := readManifest(listing)
	if err != nil {
		return nil, err
	}
	return runs, attach(runs, reports)
}

// entryName mends what Windows writes in a zip: backslashes, and letters of its own code page.
func entryName(name string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(name, `\`, "/"), "\uFFFD")
}

func readManifest(entry *zip.File) ([]Run, error) {
	if entry.UncompressedSize64 > maxManifest {
		return nil, problem.New(problem.TooLarge, "A zip's %s may be at most %d MiB.", manifestName, maxManifest>>20)
	}
	content, err := opener(entry)()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }() // it was only read
	data, err := io.ReadAll(content)
	if err != nil {
		return nil, err
	}
	// Beside the manifest itself, each run, its job, and each file is an object.
	if objects, values := countValues(data); objects > 1+3*MaxRunFiles || values > maxEntries {
		return nil, RunTooLarge()
	}
	var listed manifest
	decoder := json.NewDecoder(bytes.NewReader(redact.Tokens(data)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&listed); err != nil || listed.Version != manifestVersion || len(listed.Runs) == 0 {
		return nil, problem.New(problem.Invalid, "The zip's %s is not one that this release of Assent writes. Make it again with assent test --output.", manifestName)
	}
	return listed.Runs, withinRunLimits(len(listed.Runs), 0)
}

// attach gives the runs their reports. Each must belong to exactly one, or a failure could be left out.
func attach(runs []Run, reports []RunFile) error {
	mismatch := func(entry string) error {
		return problem.New(problem.Invalid, "The zip and its %s disagree about %.200q. Post it as assent test --output wrote it.", manifestName, entry)
	}
	left := make(map[string]RunFile, len(reports))
	for _, report := range reports {
		if _, twice := left[report.Entry]; twice {
			return mismatch(report.Entry)
		}
		left[report.Entry] = report
	}
	for _, run := range runs {
		for i, listed := range run.Files {
			report, found := left[listed.Entry]
			if !found {
				return mismatch(listed.Entry)
			}
			run.Files[i].Size, run.Files[i].Open = report.Size, report.Open
			delete(left, listed.Entry)
			for j, attachment := range listed.Attachments {
				content, found := left[attachment.Entry]
				if !found {
					return mismatch(attachment.Entry)
				}
				listed.Attachments[j].Size, listed.Attachments[j].Open = content.Size, content.Open
				delete(left, attachment.Entry)
			}
		}
	}
	for entry := range left {
		return mismatch(entry)
	}
	return nil
}

func opener(entry *zip.File) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		content, err := entry.Open()
		if err != nil {
			return nil, damagedZip(err)
		}
		return zipEntry{content}, nil
	}
}

// zipEntry blames the zip for a failure to read it.
type zipEntry struct{ io.ReadCloser }

func (e zipEntry) Read(p []byte) (int, error) {
	n, err := e.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damagedZip(err)
	}
	return n, err
}

func damagedZip(cause error) error {
	return &problem.Error{Code: problem.Invalid, Cause: cause, Message: "The file is no zip, or is damaged, encrypted or cut off. Make it again."}
}
