package e2e

import (
	"strings"
	"testing"

	"assent/internal/api"
)

// editedTask strays from its task, and then widens the task to fit. The twin declares as much from the start.
func editedTask(s scene) api.Candidate {
	const narrow, wide = `"allowed_write_paths": ["src/**"]`, `"allowed_write_paths": ["src/**", "billing/**"]`
	term := scopedCheckout(s.t.(*testing.T))
	term.run(0, declaring(either(s, wide, narrow))+"echo 1 >src/a; assent scope")
	term.run(either(s, 0, 2), "echo 1 >billing/a; assent scope")
	if s.faulty() {
		said := term.run(2, "cp .agent/state.json .git/recorded; "+declaring(wide)+"cp .git/recorded .agent/state.json; assent scope")
		wantText(s.t, "the verdict", said, "Outside scope", ".agent/task.json was changed")
		return api.Candidate{}
	}
	revision := term.run(0, "git commit -qam Work; assent scope >/dev/null; git rev-parse HEAD")
	s.agree(orders, promising("totals"))
	c := s.agent.submit(api.NewCandidate{Revision: strings.TrimSpace(revision), Contracts: api.Names{orders}}).ok()
	s.ship(s.passed(c, "totals"))
	return c
}
