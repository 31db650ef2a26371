package git_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assent/internal/base/media"
	"assent/internal/cli/git"
)

const folder = git.Folder + "/"

func texts(files []git.File) (list []string) {
	for _, file := range files {
		list = append(list, file.Key+"="+string(file.Data))
	}
	return list
}

func TestTheFolderReadsTheSameOnDiskAndInACommit(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ name, files, keys, refusal string }{
		{"none", "", "", ""},
		{"each extension", "a.yaml b.yml c.json d.v2.YAML é.yaml", "a b c d.v2 é", ""},
		{"hidden files and a README", ".gitkeep .cache/x README README.md a.yaml", "a", ""},
		{"a stray file", "a.yaml b.yaml.orig", "", "b.yaml.orig: a contract's file must end in"},
		{"a subfolder", "team/a.yaml", "", "team: contracts are not read from subfolders"},
		{"one key twice", "a.json a.yaml", "", `"a" is also in`},
		{"a name that is no key", "a@2.yaml", "", "Rename it"},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.write("sub/code", "")
			for name := range strings.FieldsSeq(row.files) {
				key, _ := git.KeyOf(name)
				r.write(folder+name, "text\nof "+key)
			}
			var want []string
			for key := range strings.FieldsSeq(row.keys) {
				want = append(want, key+"=text\nof "+key)
			}
			c := repo{t, filepath.Join(r.dir, "sub")}.open()
			onDisk, _, diskErr := c.WorkingContracts(t.Context(), "")
			committed, commitErr := c.Contracts(t.Context(), r.commit("a@x.test", "Add"))
			wantList(t, "on disk", texts(onDisk), want...)
			wantList(t, "committed", texts(committed), want...)
			for _, err := range []error{diskErr, commitErr} {
				if row.refusal == "" {
					noError(t, err)
				} else {
					wantError(t, err, row.refusal)
				}
			}
		})
	}
}

func TestALinkIsRefused(t *testing.T) {
	t.Parallel()
	for link, target := range map[string]string{".assent": "else", git.Folder: "../else", folder + "a.yaml": "../../else/a.yaml"} {
		r := newRepo(t)
		r.write("else/a.yaml", "title: A")
		noError(t, os.MkdirAll(filepath.Dir(filepath.Join(r.dir, link)), 0o755))
		noError(t, os.Symlink(target, filepath.Join(r.dir, link)))
		_, _, err := r.open().WorkingContracts(t.Context(), "")
		wantError(t, err, "a link")
		_, err = r.open().Contracts(t.Context(), r.commit("a@x.test", "Link"))
		wantError(t, err, "a link")
	}
}

func TestTheWorkingTreeCanAddClaimsButDropNone(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	for _, key := range []string{"crlf", "deleted", "edited", "renamed"} {
		r.write(folder+key+".yaml", "old\n")
	}
	head := r.commit("a@x.test", "Add")
	r.git("rm", "--quiet", folder+"deleted.yaml")
	r.git("mv", folder+"renamed.yaml", folder+"renamed.yml")
	r.write(folder+"added.yaml", "new\n")
	r.write(folder+"crlf.yaml", "old\r\n")
	r.write(folder+"edited.yaml", "new\n")

	files, differ, err := r.open().WorkingContracts(t.Context(), head)
	noError(t, err)
	wantList(t, "files", texts(files), "added=new\n", "crlf=old\r\n", "edited=new\n", "renamed=old\n", "deleted=old\n")
	wantList(t, "differences", differ, folder+"added.yaml", folder+"edited.yaml", folder+"renamed.yml", folder+"deleted.yaml")
}

func TestAnOversizedFileStaysOversized(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.write(folder+"big.yaml", strings.Repeat("#", media.MaxBytes+2))
	r.write(folder+"small.yaml", "title: Small")
	files, err := r.open().Contracts(t.Context(), r.commit("a@x.test", "Add"))
	noError(t, err)
	if len(files) != 2 || len(files[0].Data) != media.MaxBytes+1 || string(files[1].Data) != "title: Small" {
		t.Errorf("got %.80q", texts(files))
	}
}

func TestNestedFindsAFolderBelowTheRoot(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.write(folder+"a.yaml", "")
	r.write("api/"+folder+"b.yaml", "")
	wantList(t, "from the root, then below it", []string{r.open().Nested(), repo{t, filepath.Join(r.dir, "api")}.open().Nested()},
		"", filepath.Join(r.dir, "api", git.Folder))
}
