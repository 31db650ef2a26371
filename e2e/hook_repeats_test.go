package e2e

import (
	"testing"

	agents "assent/internal/cli/hook"
)

func TestAnUnobservedCallHoldsUpOnlyItsOwnRepeat(t *testing.T) {
	a := parallelProject(t).hooked(agents.Claude, permitting(databaseTerms))
	const twice = "psql -f up.sql && psql -f ./up.sql"
	reviews := a.shell(twice).held()
	wantEqual(t, "the reviews", len(reviews), 2)
	for _, review := range reviews {
		a.reviewer.approve(review).admitted()
	}
	a.shell(twice).passes()
	started := a.calls

	for range 2 {
		a.shell("go test ./...").passes()
		a.write("src/list.go").passes()
	}
	a.shell("psql -f up.sql").objects(reviews[0].Effect.ID, "verifier or reviewer")
	a.calls = started
	a.succeeds()
	a.shell("psql -f up.sql").held()
	a.wantVerified()
	a.wantReplayed()
}
