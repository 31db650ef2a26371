package git_test

import (
	"testing"

	"assent/internal/cli/git"
)

func TestAContractIsRevertedUntilItsWorkComesBack(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	want := func(when string, keys ...string) {
		t.Helper()
		got, err := r.open().Reverted(t.Context(), git.Commit(r.git("rev-parse", "HEAD")))
		noError(t, err)
		wantList(t, when, got, keys...)
	}
	work := func(file, message string) {
		r.write(file, file)
		r.commit("dev@example.test", message)
	}
	work("totals", "Add totals\n\nAssent-Contract: orders@1")
	work("typo", "Mend a typo")
	r.git("revert", "--no-edit", "HEAD")
	want("after a revert of other work")
	r.git("revert", "--no-edit", "HEAD~2")
	want("after a revert", "orders")
	r.git("revert", "--no-edit", "HEAD")
	want("after a revert of the revert")

	r.git("switch", "--quiet", "--create", "exports")
	work("export", "Add exports\n\nAssent-Contract: exports")
	r.git("switch", "--quiet", "main")
	r.git("merge", "--no-ff", "--no-edit", "exports")
	r.git("revert", "--no-edit", "--mainline=1", "HEAD")
	work("later", "Do something else")
	want("some time after a merge was reverted", "exports")
	work("export", "Add exports again\n\nAssent-Contract: exports")
	want("after new work")
}
