package hook

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/model/action"
)

// requestOptions are the options of a program that makes requests. Any that is not listed may send data, or redirect it.
type requestOptions struct {
	// flags and valued only shape a download. sending ones take a value, and put it into the request.
	flags, valued, sending string
}

func requestOptionsOf(program string) requestOptions {
	switch program {
	case "curl":
		return requestOptions{
			flags: "-s -S -f -L -i -I -v -k -N -O -g -G -q -4 -6 -# --get --http1.1 --http2 --tlsv1.2 --silent --show-error --fail --fail-with-body --location --include --head --verbose --insecure " +
				"--compressed --no-buffer --remote-name --globoff --retry-connrefused --retry-all-errors --no-progress-meter",
			valued:  "-o -w -m -D -c --output --write-out --max-time --dump-header --cookie-jar --connect-timeout --retry --retry-delay --retry-max-time --noproxy --proto --max-redirs",
			sending: "-X -d -H -F -T -u -b -A -e --request --data --data-raw --data-binary --data-urlencode --json --header --form --upload-file --user --cookie --user-agent",
		}
	case "wget":
		return requestOptions{
			flags:   "-q -S -c -v -n --quiet --spider --server-response --continue --no-verbose --retry-connrefused",
			valued:  "-O -T -t --output-document --timeout --tries",
			sending: "--post-data --post-file --method --body-data --body-file --header",
		}
	case "nc", "ncat", "netcat":
		return requestOptions{flags: "-z -v -n", valued: "-w"}
	}
	return requestOptions{flags: "-b -h -v --body --headers --verbose --json --form --check-status --ignore-stdin"}
}

// request is what a command line asks of such a program.
type request struct {
	addresses     []string
	outputs       []word
	sends, exotic bool
}

func (o requestOptions) read(args []word) (r request) {
	for i := 0; i < len(args); i++ {
		text := args[i].text
		if len(text) < 2 || text[0] != '-' {
			r.addresses = append(r.addresses, text)
			continue
		}
		for len(text) > 2 && slices.Contains(strings.Fields(o.flags), text[:2]) {
			text = "-" + text[2:] // short options may be written together
		}
		name, value, attached := text[:2], text[2:], len(text) > 2
		if name == "--" {
			name, value, attached = strings.Cut(text, "=")
		}
		sending := slices.Contains(strings.Fields(o.sending), name)
		if !sending && !slices.Contains(strings.Fields(o.valued), name) {
			r.exotic = r.exotic || !slices.Contains(strings.Fields(o.flags), name)
			continue
		}
		if !attached && i+1 < len(args) {
			i++
			value = args[i].text
		}
		r.sends = r.sends || sending && !shapesDownload(name, value)
		if value != "-" && slices.Contains(strings.Fields("-o -O -D -c --output --output-document --dump-header --cookie-jar"), name) {
			r.outputs = append(r.outputs, word{value, true})
		}
	}
	return r
}

// shapesDownload is true of a method or a header that only says what to fetch, and in which form.
func shapesDownload(option, value string) bool {
	switch option {
	case "-X", "--request", "--method":
		return value == "GET" || value == "HEAD"
	case "-H", "--header":
		return glob.Any([]string{"accept:*", "content-type:*", "user-agent:*", "x-github-api-version:*"}, strings.ToLower(value))
	}
	return option == "-A" || option == "--user-agent"
}

// classOfRequest finds nothing sent out by a request to this computer, or by a plain download over HTTPS.
func classOfRequest(program string, args []word) action.Class {
	if !allKnown(args) {
		return undecided
	}
	r := requestOptionsOf(program).read(args)
	if program != "curl" && program != "wget" {
		// These take a method before their one address, or a port or data after it.
		r.addresses = slices.DeleteFunc(r.addresses, func(text string) bool { return slices.Contains(strings.Fields("GET HEAD POST PUT PATCH DELETE"), text) })
		r.addresses, r.sends = r.addresses[:min(1, len(r.addresses))], true
	}
	if r.exotic || slices.ContainsFunc(r.addresses, func(address string) bool {
		return !isLoopback(address) && (r.sends || !strings.HasPrefix(address, "https://"))
	}) {
		return action.Send
	}
	return ""
}

func isLoopback(address string) bool {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.User != nil {
		return false
	}
	ip, err := netip.ParseAddr(parsed.Hostname())
	return parsed.Hostname() == "localhost" || err == nil && (ip.IsLoopback() || ip.IsUnspecified())
}

// classOfAPICall finds nothing sent by a call of gh api that only reads.
func classOfAPICall(args []word) action.Class {
	if !allKnown(args) {
		return undecided
	}
	options := requestOptions{flags: "-i --include --paginate --slurp --silent", valued: "-q -t --jq --template --cache", sending: "-X -H --method --header"}
	if onlyQueries(args) {
		options.valued += " -f -F --raw-field --field"
	}
	r := options.read(args)
	if r.sends || r.exotic {
		return action.Send
	}
	return ""
}

// onlyQueries is true if the fields of a call of gh api are those of a GET or of a GraphQL query, and none comes from a file.
func onlyQueries(args []word) bool {
	reads := false
	for i, arg := range args {
		if glob.Any([]string{"*mutation*", "*=@*"}, arg.text) {
			return false
		}
		reads = reads || i == 0 && arg.text == "graphql" || i > 0 && arg.text == "GET" && (args[i-1].text == "-X" || args[i-1].text == "--method")
	}
	return reads
}
