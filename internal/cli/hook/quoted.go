package hook

import (
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/base/lazyregexp"
)

// All that is expanded stands in one pair of double quotes. "$@" and "${a[@]}" would still be split.
var quotedWord = lazyregexp.Regexp(`^[\w=:./-]*"[^"@]*"[\w=:./-]*$`)

// quotedStart returns the literal start of an unknown word, and false unless it stays one word whatever its value.
func (w word) quotedStart() (string, bool) {
	if w.known || !quotedWord().MatchString(w.text) {
		return "", false
	}
	text := strings.ReplaceAll(w.text, `"`, "")
	end := strings.IndexAny(text, "$`\\{")
	return text[:max(end, 0)], end >= 0
}

// freeValues lists where a command takes text that cannot change its class: after certain options, and in words that
// start in a certain way.
func freeValues(command string) (options, starts string) {
	switch command {
	case "curl":
		return "-H -d -u -b -X -m --header --data --data-raw --data-binary --data-urlencode --json --user --cookie --request --max-time",
			"http://localhost*/* http://127.0.0.1*/*"
	case "kubectl", "oc", "helm":
		return "-n --namespace --context --kube-context", ""
	case "aws", "gcloud":
		return "--profile --region --project", ""
	case "docker", "podman":
		return "-t -f --tag --file --build-arg --label", ""
	case "gh", "glab":
		return "-R -b --repo --body", "repos/*"
	case "make", "gmake":
		return "-C", "*=*"
	case "git checkout":
		return "-b", ""
	case "git switch":
		return "-c --create", ""
	case "git branch":
		return "--contains --merged --no-merged --points-at", ""
	case "git config":
		return "user.name user.email", ""
	}
	return "", ""
}

// withFreeValues puts a placeholder for each quoted unknown word that cannot change the command's class.
func withFreeValues(command string, args []word) []word {
	options, starts := freeValues(command)
	args = slices.Clone(args)
	isValue := false
	for i, arg := range args {
		if arg.text == "--" {
			break
		}
		if start, ok := arg.quotedStart(); ok && (isValue || glob.Any(strings.Fields(starts), start)) {
			args[i] = word{start + "...", true}
		}
		isValue = !isValue && slices.Contains(strings.Fields(options), arg.text)
	}
	return args
}
