package record

import "assent/internal/evidence"

// Finding is a problem that an analyzer reported, as people read it.
type Finding struct {
	Tool    string         `json:"tool"`
	Rule    string         `json:"rule,omitempty"`
	Level   evidence.Level `json:"level"`
	Path    string         `json:"path,omitempty"`
	Line    int            `json:"line,omitempty"`
	Message string         `json:"message,omitempty"`
	// Severity is its security-severity, if the tool gave one.
	Severity float64 `json:"security_severity,omitempty"`
	// Fails is set if it failed a check when it arrived.
	Fails      bool `json:"fails,omitempty"`
	Suppressed bool `json:"suppressed,omitempty"`
}
