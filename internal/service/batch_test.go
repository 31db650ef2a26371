package service

import (
	"testing"

	"assent/internal/model/access"
	"assent/internal/model/record"
)

// A batch has the project's lock only in shared mode, so a write that is tried again for the exclusive one must stay out.
func TestOnlyAMachinesSharedWriteJoinsABatch(t *testing.T) {
	small, machine := OnRevision("a"), Caller{Token: &record.Token{}}
	small.SmallFile = "sha256:a"
	exclusive := small
	exclusive.Shared = false
	for name, w := range map[string]*write{
		"small":      {Options: small, caller: machine},
		"large":      {Options: OnRevision("a"), caller: machine},
		"exclusive":  {Options: exclusive, caller: machine},
		"a person's": {Options: small, caller: Caller{Person: &access.Identity{}}},
	} {
		if got := w.mayJoin(); got != (name == "small") {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
