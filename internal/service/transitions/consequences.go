package transitions

import (
	"context"

	"assent/internal/api"
	"assent/internal/model/record"
	"assent/internal/service"
)

// Watch returns the watch on a form that is about an id, and whose page told of some consequences.
func Watch(about string, told []string) *service.Watch {
	return &service.Watch{Settle: settle, About: about, Told: told}
}

// ifAdmitted returns what admitting a held release would do at once. What that would clear for others is found when it is tried.
func (s State) ifAdmitted(ctx context.Context, tx *service.Tx) (c api.Consequences, _ error) {
	if s.Status != record.Held {
		return c, nil
	}
	held, err := Held(ctx, tx)
	if err != nil {
		return c, err
	}
	c.Released = append(c.Released, tx.Affected(s.Transition))
	for _, other := range held {
		if other.ID != s.ID && tx.Overtakes(s.Transition, other.Transition) {
			c.Ended = append(c.Ended, tx.Affected(other.Transition))
		}
	}
	return c, nil
}
