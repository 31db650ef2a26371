package checkpoint

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/tlog"
)

const originPrefix = "assent/projects/"

// Checkpoint commits to the first Size leaves of a project's tree.
type Checkpoint struct {
	Project string
	Size    int64
	Root    tlog.Hash
}

// Text is what is signed, in the form of c2sp.org/tlog-checkpoint: origin, size and root.
func (c Checkpoint) Text() string {
	return fmt.Sprintf("%s%s\n%d\n%s\n", originPrefix, c.Project, c.Size, c.Root)
}

// Parse reads what Text wrote, and no other spelling of it.
func Parse(text string) (Checkpoint, error) {
	if lines := strings.SplitN(text, "\n", 4); len(lines) == 4 {
		size, errSize := strconv.ParseInt(lines[1], 10, 64)
		root, errRoot := tlog.ParseHash(lines[2])
		c := Checkpoint{Project: strings.TrimPrefix(lines[0], originPrefix), Size: size, Root: root}
		if errSize == nil && errRoot == nil && size >= 0 && c.Text() == text {
			return c, nil
		}
	}
	return Checkpoint{}, errors.New("the note is no checkpoint of an Assent project")
}
