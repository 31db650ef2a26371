package evidence

import (
	"strconv"
	"strings"
)

// HighSeverity is the security-severity from which a finding fails by default: where CVSS's "high" begins.
const HighSeverity = 7.0

// severityOfWord has the lowest CVSS score of each rating, since Semgrep has written these in place of a number.
var severityOfWord = map[string]float64{"low": 0.1, "medium": 4, "high": HighSeverity, "critical": 9}

// securitySeverity reads it from a rule's or a result's properties. Those are free-form, so any other value is none.
func (r *sarifReader) securitySeverity(into *float64) error {
	if r.decoder.PeekKind() != '{' {
		return r.skip()
	}
	return r.only("security-severity", func() error {
		if kind := r.decoder.PeekKind(); kind != '"' && kind != '0' {
			return r.skip()
		}
		token, err := r.next()
		if err != nil {
			return err
		}
		word := strings.ToLower(strings.TrimSpace(token.String()))
		*into = severityOfWord[word]
		if score, _ := strconv.ParseFloat(word, 64); score > 0 { // what is no number gives 0
			*into = min(score, 10)
		}
		return nil
	})
}
