package bundle

import (
	"io"

	"assent/internal/audit/replay"
)

// Verify is Read, and also requires every decision to follow from the records before it.
func Verify(in io.Reader, trust Trust) (Summary, error) {
	history, line := replay.New(), int64(0)
	atLine := func(err error) error {
		if err == nil {
			return nil
		}
		return &Error{Line: line, Cause: err}
	}
	found, err := Read(in, trust, func(item Item) error {
		line = item.Line
		return atLine(history.Add(item.Record))
	})
	if err == nil {
		err = atLine(history.End())
	}
	if err != nil {
		return Summary{}, err
	}
	return found, nil
}
