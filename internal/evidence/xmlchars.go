package evidence

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// maxReference is the longest character reference that xmlChars looks into.
const maxReference = len("&#x0000001B;")

// xmlChars replaces what test logs put into reports and XML forbids: control characters, raw or as
// references, and invalid UTF-8. It never deletes, so it cannot join two pieces into markup.
type xmlChars struct{ transform.NopResetter }

func (xmlChars) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	for nSrc < len(src) {
		if len(dst)-nDst < maxReference {
			return nDst, nSrc, transform.ErrShortDst
		}
		if b := src[nSrc]; b >= ' ' && b < utf8.RuneSelf && b != '&' {
			dst[nDst] = b
			nDst, nSrc = nDst+1, nSrc+1
			continue
		}
		if !atEOF && len(src)-nSrc < maxReference {
			return nDst, nSrc, transform.ErrShortSrc
		}
		r, size := nextChar(src[nSrc:])
		if standIn, forbidden := standInFor(r); forbidden {
			nDst += utf8.EncodeRune(dst[nDst:], standIn)
		} else {
			nDst += copy(dst[nDst:], src[nSrc:nSrc+size])
		}
		nSrc += size
	}
	return nDst, nSrc, nil
}

// nextChar decodes the first character of src, which may be written as a numeric reference.
func nextChar(src []byte) (r rune, size int) {
	if rest, ok := bytes.CutPrefix(src[:min(len(src), maxReference)], []byte("&#")); ok {
		number, _, closed := bytes.Cut(rest, []byte(";"))
		digits, hex := bytes.CutPrefix(number, []byte("x"))
		base := 10
		if hex {
			base = 16
		}
		if code, err := strconv.ParseUint(string(digits), base, 21); closed && err == nil {
			return rune(code), len("&#;") + len(number)
		}
	}
	return utf8.DecodeRune(src)
}

// standInFor gives the two characters that delimit terminal escapes stand-ins of their own, so that
// plain can remove whole sequences after parsing.
func standInFor(r rune) (standIn rune, forbidden bool) {
	switch r {
	case '\t', '\n', '\r':
		return r, false
	case '\x1b':
		return '\x7f', true
	case '\a':
		return '\u009c', true
	default:
		return utf8.RuneError, r < ' ' || r == utf8.RuneError || r == '\ufffe' || r == '\uffff'
	}
}
