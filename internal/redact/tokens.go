package redact

import (
	"bytes"
	"io"
	"strings"
)

const (
	base32Letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	base64Letters = base32Letters + "abcdefghijklmnopqrstuvwxyz0189+/"

	// longestToken bounds the bytes of a token whose every character is escaped, in UTF-16.
	longestToken = 2048
)

// shape is a kind of secret that a server makes: a prefix, so many random letters, and a suffix.
type shape struct {
	prefix, letters string
	length          int
	suffix          string
}

var shapes = [...]shape{
	{"assent_", base32Letters, 52, ""},             // a service token
	{"assent_login_", base32Letters, 52, ""},       // a command line's login
	{"whsec_", base64Letters, 43, "="},             // a webhook's secret
	{"PRIVATE+KEY+assent+", base64Letters, 53, ""}, // the ledger's signing key
}

// mayStart holds the first bytes of the prefixes and of the escapes.
var mayStart = [256]bool{'a': true, 'w': true, 'P': true, '\\': true, '%': true, '&': true}

// Tokens returns data without the secrets that an Assent server makes, which it knows by their shape.
// Each byte of a secret's random part becomes an x, also where JSON, XML or a URL escapes it, and in
// UTF-16. So the length stays the same, and what was well formed still is. Data that holds no secret
// is returned as it is, and data is never changed.
func Tokens(data []byte) []byte {
	if _, _, found := findToken(data); !found {
		return data
	}
	data = bytes.Clone(data)
	maskTokens(data)
	return data
}

// TokensInText is Tokens for a string.
func TokensInText(text string) string { return string(Tokens([]byte(text))) }

// TokenReader is Tokens for a stream, in constant memory.
type TokenReader struct {
	// Found says whether what was read so far held a secret.
	Found bool

	from        io.Reader
	err         error
	buffer      []byte
	ready, held []byte // held may end in the start of a secret
}

// NewTokenReader returns a reader of what from holds, without the secrets.
func NewTokenReader(from io.Reader) *TokenReader {
	return &TokenReader{from: from, buffer: make([]byte, 16*longestToken)}
}

func (r *TokenReader) Read(p []byte) (int, error) {
	for len(r.ready) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.fill()
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

func (r *TokenReader) fill() {
	size := copy(r.buffer, r.held)
	for size < 2*longestToken && r.err == nil {
		var n int
		n, r.err = r.from.Read(r.buffer[size:])
		size += n
	}
	if maskTokens(r.buffer[:size]) {
		r.Found = true
	}
	end := size
	if r.err == nil {
		end -= longestToken
	}
	r.ready, r.held = r.buffer[:end], r.buffer[end:size]
}

func maskTokens(data []byte) (masked bool) {
	for {
		start, end, found := findToken(data)
		if !found {
			return masked
		}
		for i := start; i < end; i++ {
			if data[i] != 0 {
				data[i] = 'x'
			}
		}
		data, masked = data[end:], true
	}
}

// findToken returns where the random part of the first secret lies.
func findToken(data []byte) (start, end int, found bool) {
	for at, b := range data {
		if !mayStart[b] {
			continue
		}
		text := cursor{data, at}
		first := text.character()
		for i := range shapes {
			if shapes[i].prefix[0] != first {
				continue
			}
			if start, end, found := shapes[i].match(text); found {
				return start, end, true
			}
		}
	}
	return 0, 0, false
}

// match reads on from the prefix's first character. What is already masked is no secret.
func (s *shape) match(text cursor) (start, end int, found bool) {
	if !text.skip(s.prefix[1:]) {
		return 0, 0, false
	}
	start = text.at
	masked := true
	for range s.length {
		letter := text.character()
		if strings.IndexByte(s.letters, letter) < 0 {
			return 0, 0, false
		}
		masked = masked && letter == 'x'
	}
	end = text.at
	return start, end, !masked && text.skip(s.suffix)
}
