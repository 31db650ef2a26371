package glob

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Fold gives one spelling to names that differ only in case or in how their accents are encoded.
// It goes through upper case, so that letters such as ſ meet the one that they stand for.
func Fold(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }
