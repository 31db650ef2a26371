package cli_test

import (
	"testing"

	. "assent/e2e/harness"
	agents "assent/internal/cli/hook"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

func TestAnUnobservedCallHoldsUpOnlyItsOwnRepeat(t *testing.T) {
	a := ParallelProject(t).Hooked(agents.Claude, Permitting(databaseTerms))
	const twice = "psql -f up.sql && psql -f ./up.sql"
	reviews := a.Shell(twice).Held()
	WantEqual(t, "the reviews", len(reviews), 2)
	for _, review := range reviews {
		a.Reviewer.Approve(review).Admitted()
	}
	a.Shell(twice).Passes()
	started := a.Calls

	for range 2 {
		a.Shell("go test ./...").Passes()
		a.Write("src/list.go").Passes()
	}
	a.Shell("psql -f up.sql").Objects(reviews[0].Effect.ID, "verifier or reviewer")
	a.Calls = started
	a.Succeeds()
	a.Shell("psql -f up.sql").Held()
	a.WantVerified()
	a.WantReplayed()
}

func TestAHookThatIsCalledTwiceGivesOneAnswer(t *testing.T) {
	p := ParallelProject(t)
	p.SetProduction(`effect_rules: [{name: once, expr: 'earlier.exists(e, e.target == effect.target && e.target == "make")', then: deny}]`)
	a := p.Hooked(agents.Claude, Permitting(`{allow: [{operation: shell, target: "*"}, {operation: shell, target: "git push*", approval: owner}]}`))
	a.Send(a.Shell("make").Call).Passes()
	a.Shell("make").Objects("once")

	const push = "go vet && git push"
	held := a.Shell(push)
	review := TheOnly(t, held.Held())
	WantEqual(t, "the second review", TheOnly(t, a.Send(held.Call).Held()).ID, review.ID)
	WantEqual(t, "how long it is held", review.ExpiresAt.Sub(review.At), record.HeldCallLife)
	p.Member("owner", access.Viewer).Approve(review).Admitted()

	a.Calls++
	again := a.Payload("PreToolUse", `"tool_name": "Bash", "tool_input": {"command": "`+push+`"}`)
	Together(func() { a.Send(again).Passes() }, func() { a.Send(again).Passes() })
	Together(a.Succeeds, a.Succeeds)
	a.Send(again).Held()
	a.WantVerified()
	a.WantReplayed()
}
