package compat

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// Digests returns the SHA-256 of each migration, by its file's name.
func Digests(migrations fs.FS) (map[string]string, error) {
	names, err := fs.Glob(migrations, "*.sql")
	if err != nil {
		return nil, err
	}
	digests := map[string]string{}
	for _, name := range names {
		text, err := fs.ReadFile(migrations, name)
		if err != nil {
			return nil, err
		}
		sum := sha256.Sum256(text)
		digests[name] = hex.EncodeToString(sum[:])
	}
	return digests, nil
}

// Migrations compares two results of Digests, as JSON.
func Migrations(kept, today []byte) ([]string, error) {
	was, is, err := decode[map[string]string](kept, today)
	if err != nil {
		return nil, err
	}
	skipFolded(was, is)
	breaks := each("", was, is, func(was, is string) []string {
		if was != is {
			return []string{" was edited"}
		}
		return nil
	})
	released := slices.Sorted(maps.Keys(was))
	for _, name := range slices.Sorted(maps.Keys(is)) {
		if place, found := slices.BinarySearch(released, name); !found && place < len(released) {
			breaks = append(breaks, name+" comes before a released migration")
		}
	}
	return breaks, nil
}

// skipFolded leaves out a baseline that the release did not have, and the release's migrations up to its
// number, which it replaces. Digests cannot compare these, so a test compares the schemas that they make.
func skipFolded(was, is map[string]string) {
	for name := range is {
		last, isBaseline := strings.CutSuffix(name, "_baseline.sql")
		if !isBaseline || was[name] != "" {
			continue
		}
		delete(is, name)
		maps.DeleteFunc(was, func(released, _ string) bool {
			number, _, _ := strings.Cut(released, "_")
			return number <= last // numbers are padded with zeros
		})
	}
}
