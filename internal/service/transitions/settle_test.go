package transitions

import (
	"testing"
	"time"

	"assent/internal/audit/ledgertest"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/service"
	"assent/internal/store"
)

func TestAHeldToolCallExpiresAfterTwelveHours(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		toolCall bool
		holdTTL  string
		held     time.Duration
		expires  bool
	}{
		"a call, just before":      {true, "30d", 12*time.Hour - time.Second, false},
		"a call, at twelve hours":  {true, "30d", 12 * time.Hour, true},
		"a call, a shorter policy": {true, "1h", time.Hour, true},
		"another effect":           {false, "30d", 12 * time.Hour, false},
	} {
		l := ledgertest.New(t)
		l.SetProduction("hold_ttl: " + c.holdTTL)
		held := State{Status: record.Held, Transition: &record.Transition{
			Type: record.ToEffect, Environment: "production", Rights: access.EveryRight(),
			Effect: record.EffectSubject{ToolCall: c.toolCall, Policy: l.Policy.Environment("production").Digest},
		}}
		held.At = l.Now
		ending := held.overdue(&service.Tx{Tx: &store.Tx{Project: l.Project, Now: l.Now.Add(c.held)}})
		if (ending != nil) != c.expires || ending != nil && ending.Status != record.Expired {
			t.Errorf("%s: got the ending %+v, want expired: %t", name, ending, c.expires)
		}
	}
}
