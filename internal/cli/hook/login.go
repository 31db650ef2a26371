package hook

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
)

// maxPath is the longest text that may name a file.
const maxPath = 4096

// holdsLogin reports whether a name leads into the folder of the user's logins, or is the config folder around it.
func (p Place) holdsLogin(dir, name string) bool {
	if p.Logins == "" || name == "" || len(name) > maxPath {
		return false
	}
	logins, _ := resolve(p.Logins)
	path, _ := resolve(within(dir, p.untilde(name)))
	return strings.EqualFold(path, filepath.Dir(logins)) || strings.HasPrefix(strings.ToLower(path)+"/", strings.ToLower(logins)+"/")
}

// mentionsLogins finds that folder within a word, as in an option's value, a script or an unknown word.
func (p Place) mentionsLogins(text string) bool {
	if p.Logins == "" {
		return false
	}
	config, own := filepath.Split(p.Logins)
	text = strings.NewReplacer(`"`, "", "}", "").Replace(text)
	return strings.Contains(text, filepath.Base(config)+"/"+own) || strings.Contains(text, "XDG_CONFIG_HOME/"+own)
}

// inputNamesLogin looks at each argument of a tool, since every agent and MCP server names its paths differently.
func (p Place) inputNamesLogin(dir string, input json.RawMessage) bool {
	var arguments map[string]json.RawMessage
	if p.Logins == "" || json.Unmarshal(unquoted(input), &arguments) != nil {
		return false
	}
	for _, value := range arguments {
		names := make([]string, 1)
		if json.Unmarshal(value, &names[0]) != nil && json.Unmarshal(value, &names) != nil {
			continue
		}
		if slices.ContainsFunc(names, func(name string) bool { return p.holdsLogin(dir, name) }) {
			return true
		}
	}
	return false
}

// noteLoginFiles marks the call if one of the words names the user's login.
func (f *parts) noteLoginFiles(words []word, s shell) {
	f.usesLogin = f.usesLogin || slices.ContainsFunc(words, func(w word) bool {
		return f.place.mentionsLogins(w.text) || w.known && f.place.holdsLogin(s.dir, w.text)
	})
}

// noteLoginFallback marks the call if a command takes the agent's token away, since assent would then act by the login.
// A token that is unset may stay so for later calls, so that counts whatever runs next.
func (f *parts) noteLoginFallback(args []word) {
	if f.place.Logins == "" {
		return
	}
	switch filepath.Base(args[0].text) {
	case "unset":
		f.usesLogin = f.usesLogin || slices.ContainsFunc(args, namesToken)
	case "env":
		env, _ := wrapperOf("env")
		inner, _ := env.wrapped(args[1:])
		options := args[:len(args)-len(inner)]
		f.usesLogin = f.usesLogin || slices.ContainsFunc(options, namesToken)
		f.cleared = f.cleared || slices.ContainsFunc(options, func(w word) bool { return slices.Contains(strings.Fields(env.flags), w.text) })
	case "assent":
		f.usesLogin = f.usesLogin || f.cleared
	}
}

func namesToken(w word) bool {
	return strings.HasSuffix(strings.TrimSuffix(w.text, "_FILE"), "ASSENT_TOKEN")
}
