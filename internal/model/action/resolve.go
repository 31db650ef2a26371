package action

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assent/internal/base/glob"
)

var (
	address      = regexp.MustCompile(`(?s)^([A-Za-z*][A-Za-z0-9+.*-]*)://([^/?#]*)([^?#]*)(\?[^#]*)?`)
	escape       = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
	starredHost  = regexp.MustCompile(`^(.*[^*.:-])\*+$`)
	paddedPort   = regexp.MustCompile(`:0+(\d+)$`)
	defaultPorts = map[string]string{"http": ":80", "https": ":443", "ws": ":80", "wss": ":443", "ftp": ":21", "ssh": ":22"}
)

// Reading is an action with its target worked out, once for all the patterns that it meets.
type Reading struct {
	Action
	// Resolved is the target as it is matched and compared.
	Resolved string
	// Sound is unset if the target climbs above its start, or programs would disagree on its host.
	Sound bool
	// OpenHost lets a star after an allowed host lengthen its name, as it did in release 1.0.0.
	OpenHost bool

	command bool
	// asWritten is set where resolving could turn one command line into another.
	asWritten bool
	// decoded is the target as a lax receiver takes it, and hidesDots whether that finds a new "..".
	decoded   string
	hidesDots bool
	forms     []string // every reading, for what forbids
}

// Read works out an action's target. A command's words are resolved one by one, and may climb.
func (a Action) Read() Reading {
	r := Reading{Action: a, command: a.Operation == Shell}
	if r.command {
		r.Resolved, r.decoded = resolveCommand(a.Target)
		r.Sound, r.asWritten, r.forms = true, true, []string{a.Target, r.Resolved, r.decoded}
		return r
	}
	r.Resolved, r.Sound = Resolve(a.Target)
	r.decoded = r.Resolved
	if a.Kind != File {
		lax, sound := loosen(r.Resolved), false
		r.decoded, sound = Resolve(lax)
		r.hidesDots = slices.Contains(strings.Split(lax, "/"), "..")
		r.Sound = r.Sound && (sound || !r.hidesDots)
		r.asWritten = strings.ContainsFunc(a.Target, unicode.IsSpace) && !address.MatchString(a.Target)
	}
	unqueried, _, _ := strings.Cut(r.decoded, "?")
	for _, form := range []string{a.Target, r.Resolved, r.decoded, unqueried} {
		form = strings.TrimSuffix(glob.Fold(strings.TrimSpace(form)), "/")
		r.forms = append(r.forms, form, form+"/")
	}
	slices.Sort(r.forms)
	r.forms = slices.Compact(r.forms)
	return r
}

// readPattern resolves a pattern as the target was, so that it can be written in the same ways.
func readPattern(like Reading, target string) (r Reading) {
	if like.command {
		r.Resolved, r.decoded = resolveCommand(target)
		return r
	}
	r.Resolved, _ = Resolve(target)
	if parts := address.FindStringSubmatch(target); parts != nil && parts[3]+parts[4] == "" && strings.HasSuffix(target, glob.All) {
		r.Resolved = strings.TrimSuffix(r.Resolved, "/") // the star of https://* takes in the path
	}
	r.decoded = loosen(r.Resolved)
	return r
}

// Resolve removes ".", ".." and doubled slashes from a target. In a URL it also evens out the host,
// the port and needless escapes, and drops the user and the fragment. It reports false for a target
// that climbs above its start, or whose host is open to doubt.
func Resolve(target string) (string, bool) {
	parts := address.FindStringSubmatch(target)
	if parts == nil {
		return clean(target)
	}
	scheme, authority, path := strings.ToLower(parts[1]), parts[2], unescape(parts[3], unreserved)
	host := strings.ToLower(authority[strings.LastIndex(authority, "@")+1:])
	host = strings.TrimSuffix(strings.TrimSuffix(paddedPort.ReplaceAllString(host, ":$1"), defaultPorts[scheme]), ":")
	host = strings.Replace(strings.TrimRight(host, "."), ".:", ":", 1)
	resolved, sound := clean("/" + path)
	if resolved != "/" && (strings.HasSuffix(path, "/") || strings.HasSuffix(path, "/.") || strings.HasSuffix(path, "/..")) {
		resolved += "/"
	}
	doubtful := strings.Contains(authority, `\`) || strings.ContainsFunc(authority, unicode.IsSpace) || strings.Contains(host, "%") ||
		strings.ContainsFunc(target, unicode.IsControl) || host == "" && defaultPorts[scheme] != ""
	return scheme + "://" + host + resolved + parts[4], sound && !doubtful
}

// clean keeps each ".." that climbs, where path.Clean would drop those at a root.
func clean(path string) (string, bool) {
	var kept []string
	for segment := range strings.SplitSeq(path, "/") {
		switch {
		case segment == "" || segment == ".":
		case segment == ".." && len(kept) > 0 && kept[len(kept)-1] != "..":
			kept = kept[:len(kept)-1]
		default:
			kept = append(kept, segment)
		}
	}
	cleaned := strings.Join(kept, "/")
	if strings.HasPrefix(path, "/") {
		cleaned = "/" + cleaned
	} else if cleaned == "" && path != "" {
		cleaned = "."
	}
	return cleaned, len(kept) == 0 || kept[0] != ".."
}

// resolveCommand gives a command with its words resolved, and again without each leading "./".
func resolveCommand(line string) (resolved, bare string) {
	words, bares := strings.Fields(line), []string{}
	for i, word := range words {
		plain, sound := Resolve(word)
		bares, words[i] = append(bares, plain), plain
		if sound && strings.HasPrefix(word, "./") {
			words[i] = "./" + plain
		}
	}
	return strings.Join(words, " "), strings.Join(bares, " ")
}

// sameHost keeps a star in a pattern's host from reaching into the path, and one right after a name from making it another.
func sameHost(resolvedPattern string, a Reading) bool {
	want, got := address.FindStringSubmatch(resolvedPattern), address.FindStringSubmatch(a.Resolved)
	if want == nil {
		return true
	}
	hosts := []string{want[2]}
	if named := starredHost.FindStringSubmatch(want[2]); named != nil && !a.OpenHost && !endsInPort(named[1]) {
		hosts = []string{named[1], named[1] + ":*"}
	}
	return got != nil && glob.Match(want[1], got[1]) && glob.Any(hosts, got[2])
}

func endsInPort(host string) bool { return strings.LastIndex(host, ":") > strings.LastIndex(host, "]") }

func loosen(target string) string {
	return strings.ReplaceAll(unescape(target, func(b byte) bool { return b != '?' && b != '#' && b != '*' }), `\`, "/")
}

func unescape(text string, wanted func(byte) bool) string {
	return escape.ReplaceAllStringFunc(text, func(code string) string {
		if b, err := hex.DecodeString(code[1:]); err == nil && wanted(b[0]) {
			return string(b)
		}
		return strings.ToUpper(code)
	})
}

func unreserved(b byte) bool {
	return b < unicode.MaxASCII && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)) || strings.IndexByte("-._~", b) >= 0)
}
