package scope

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"assent/internal/base/document"
	"assent/internal/base/glob"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
)

// Where an agent declares its task, and where the digest of that declaration is kept.
const (
	TaskPath  = ".agent/task.json"
	StatePath = ".agent/state.json"
)

// Task is what an agent declared before it began.
type Task struct {
	Base   string   `json:"base_ref"`
	Write  []string `json:"allowed_write_paths"`
	Delete []string `json:"allowed_delete_paths"`
	// Authorized are the files of the control plane that it set out to change.
	Authorized []string `json:"authorized_protected_paths"`
	// Unchecked names the file's other fields, such as network or risk, in the order of the alphabet.
	Unchecked []string `json:"-"`
}

// ParseTask reads a task's file. A path in it that is no pattern stands for a file or a whole folder.
func ParseTask(data []byte) (*Task, error) {
	var task Task
	if err := decodeLoosely(data, &task); err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := decodeLoosely(data, &fields); err != nil {
		return nil, err
	}
	task.Unchecked = slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), isChecked)
	if task.Write == nil {
		return nil, problem.Field("allowed_write_paths", "this is required; an empty list lets no file be written")
	}
	err := validate.First(
		validate.Optional("base_ref", task.Base, validate.Line),
		asPatterns("allowed_write_paths", task.Write),
		asPatterns("allowed_delete_paths", task.Delete),
		asPatterns("authorized_protected_paths", task.Authorized),
	)
	return &task, err
}

// isChecked reports whether Task has a field, in any letter case, as encoding/json matches them.
func isChecked(field string) bool {
	return slices.Contains([]string{"base_ref", "allowed_write_paths", "allowed_delete_paths", "authorized_protected_paths"}, strings.ToLower(field))
}

func asPatterns(field string, paths []string) error {
	for i, path := range paths {
		path = strings.TrimPrefix(path, "./")
		if len(path) > 1 && strings.HasSuffix(path, "/") {
			path += "**"
		}
		paths[i] = path
	}
	if err := validate.Each(field, paths, validate.PathPattern); err != nil {
		return err
	}
	for i, path := range paths {
		if !strings.ContainsAny(path, glob.PathSpecials) {
			paths[i] += "/**" // which also matches the name itself
		}
	}
	return nil
}

// RecordedDigest returns the task's SHA-256 from the state's file, in lower-case hex, or "" if it has none.
func RecordedDigest(state []byte) (string, error) {
	var recorded struct {
		Digest string `json:"task_digest"`
	}
	err := decodeLoosely(state, &recorded)
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(recorded.Digest)), "sha256:"), err
}

// HasDigest reports whether a file has a digest, as it is or with the other line ends, which git may have given it.
func HasDigest(data []byte, digest string) bool {
	unix := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	return slices.ContainsFunc([][]byte{data, unix, bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))}, func(form []byte) bool {
		sum := sha256.Sum256(form)
		return hex.EncodeToString(sum[:]) == digest
	})
}

// decodeLoosely passes over unknown fields, as the format is not Assent's. It refuses a repeated one.
func decodeLoosely[T any](data []byte, into *T) error {
	var whole json.RawMessage
	if err := document.DecodeJSON(data, &whole); err != nil {
		return err
	}
	err := json.Unmarshal(whole, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return problem.Field(wrong.Field, "a JSON %s does not belong here", wrong.Value)
	}
	return err
}

func isTaskRecord(change Change) bool {
	return change.Path == TaskPath || change.Path == StatePath || strings.HasPrefix(change.Path, ".agent/evidence/")
}
