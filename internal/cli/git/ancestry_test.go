package git_test

import (
	"strings"
	"testing"

	"assent/internal/cli/git"
)

func (r repo) commitFile(name string) git.Commit {
	r.t.Helper()
	r.write(name, name)
	return r.commit("ann@example.test", "Add "+name)
}

func TestACherryPickCountsAsHavingAReleasedCommit(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	root, kept := r.commitFile("root"), r.commitFile("kept")
	release := r.commitFile("lost")
	r.git("reset", "--quiet", "--hard", string(root))
	r.commitFile("new")
	r.git("cherry-pick", string(kept))
	head := r.commitFile("newer")

	lacking, err := r.open().Lacking(t.Context(), release, head)
	noError(t, err)
	if len(lacking) != 1 || lacking[0].Subject != "Add lost" {
		t.Errorf("lacking: got %v, want only the lost commit", lacking)
	}
	for pair, want := range map[[2]git.Commit]bool{{root, release}: true, {release, root}: false, {release, release}: false, {head, release}: false} {
		if got, err := r.open().Precedes(t.Context(), pair[0], pair[1]); err != nil || got != want {
			t.Errorf("%s precedes %s: got %v, %v", pair[0], pair[1], got, err)
		}
	}
}

func TestAMergeBringsARevisionThatIsNoFirstParent(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	old, base := r.commitFile("old"), r.commitFile("base")
	r.git("checkout", "--quiet", "-b", "topic")
	side := r.commitFile("side")
	unmerged := r.commitFile("unmerged")
	r.git("checkout", "--quiet", "main")
	r.git("merge", "--quiet", "--no-ff", "--no-edit", string(side))
	merge := r.git("rev-parse", "HEAD")
	head := r.commitFile("typo")

	brought, err := r.open().Brought(t.Context(), base, head, []string{string(old), string(side), string(unmerged), string(head), "v7"})
	noError(t, err)
	if len(brought) != 1 || brought[0].Revision != string(side) || brought[0].Change != merge {
		t.Errorf("brought: got %v, want %s by %s", brought, side, merge)
	}
}

func TestARebasedCopyBringsARevisionThatOnlyOriginHas(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	base := r.commitFile("base")
	r.git("checkout", "--quiet", "-b", "before")
	refused, dropped, empty := r.commitFile("refused"), r.commitFile("dropped"), r.commit("ann@example.test", "Nothing")
	r.git("checkout", "--quiet", "main")
	r.commitFile("other")
	r.git("cherry-pick", string(refused))
	copied := r.git("rev-parse", "HEAD")
	head := r.commit("ann@example.test", "Nothing either")

	clone, revisions := r.clone("100").open(), []string{string(refused), string(dropped), string(empty), strings.Repeat("1", 40)}
	brought, err := clone.Brought(t.Context(), base, head, revisions)
	noError(t, err)
	if len(brought) != 1 || brought[0].Revision != string(refused) || brought[0].Change != copied {
		t.Errorf("brought: got %v, want %s by %s", brought, refused, copied)
	}
	brought, err = clone.Brought(t.Context(), git.Commit(copied), head, revisions)
	noError(t, err)
	if len(brought) != 0 {
		t.Errorf("brought once the copy is released: got %v", brought)
	}
}
