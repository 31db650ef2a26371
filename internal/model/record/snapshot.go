package record

import "assent/internal/base/lazyregexp"

var snapshotName = lazyregexp.Regexp(`^([0-9a-f]{40,64})\+snapshot\.([0-9a-f]{40,64})$`)

// Snapshot returns the revision of a working tree that differs from its commit, given git's hash of its
// files. The name alone says that it is one, so that nobody can turn a commit into a snapshot, or back.
func Snapshot(commit, tree string) string { return commit + "+snapshot." + tree }

// SnapshotOf returns the commit on which a snapshot was made, or nothing for any other revision.
func SnapshotOf(revision string) string {
	if match := snapshotName().FindStringSubmatch(revision); match != nil {
		return match[1]
	}
	return ""
}
