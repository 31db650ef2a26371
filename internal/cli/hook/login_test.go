package hook

import (
	"os"
	"testing"
)

func TestACallThatCouldUseTheLoginIsFound(t *testing.T) {
	place := newPlace(t)
	place.Home = t.TempDir()
	logins := place.Home + "/.config/assent"
	must(t, os.MkdirAll(logins+"/server", 0o700))
	must(t, os.WriteFile(logins+"/server/login", nil, 0o600))
	must(t, os.Symlink(logins+"/server", place.Root+"/links/server"))
	check := func(want bool, tool string, input []byte) {
		t.Helper()
		for _, folder := range []string{logins, ""} {
			place.Logins = folder
			call, err := Payload{Tool: tool, Dir: place.Root, Input: input}.Call(place)
			must(t, err)
			if call.UsesLogin != (want && folder != "") {
				t.Errorf("%s %s, with logins in %q: UsesLogin is %t", tool, input, folder, call.UsesLogin)
			}
		}
	}
	for want, commands := range map[bool][]string{
		true: {
			"cat ~/.config/assent/*/login", "cd ~/.config && cat assent/server/login", "grep -r _ ~/.config", "cat links/server/login", "read x < links/server/login",
			`cat "${XDG_CONFIG_HOME}"/assent/*/login`, "ASSENT_TOKEN_FILE=links/server/login assent inbox", `python3 -c "open('.config/assent/server/login')"`,
			"unset ASSENT_TOKEN", "env -u ASSENT_TOKEN_FILE -uASSENT_TOKEN make", "env -i HOME=~ sh -c 'bin/assent inbox'",
		},
		false: {
			"assent test -- go test ./...", "cat ~/.config/git/config", "ls ~", "cat .assent/config.yaml", "cat ~/.config/other/assent", "unset GOFLAGS",
			"env -i make", "env A=1 grep -i ASSENT_TOKEN README.md && assent inbox", "git commit -m 'Mend the login'",
		},
	} {
		for _, command := range commands {
			check(want, "Bash", encoded(toolInput{Command: command}))
		}
	}
	check(true, "Read", encoded(toolInput{FilePath: logins + "/server/login"}))
	check(true, "Grep", []byte(`{"pattern": "_", "path": "~/.config/assent"}`))
	check(true, "mcp__files__read", []byte(`{"paths": ["src/a.go", "links/server/login"], "limit": 1}`))
	check(false, "Read", encoded(toolInput{FilePath: "src/a.go"}))
}
