package demo

import "time"

const day = 24 * time.Hour

// A storyClock runs behind the real one, and only ever catches up, so that records are in the order of their times.
type storyClock struct{ ago time.Duration }

func (c *storyClock) read(now time.Time) time.Time { return now.Add(-c.ago) }

// tick lets the few minutes pass that a move takes.
func (c *storyClock) tick() { c.ago = max(c.ago-4*time.Minute, 0) }

// at skips ahead to some time before the present.
func (p *play) at(ago time.Duration) { p.clock.ago = min(p.clock.ago, ago) }
