package redact_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"assent/internal/audit/checkpoint"
	"assent/internal/base/redact"
)

var (
	random  = strings.Repeat("MADEUP234567Z", 4)
	token   = "assent_" + random
	webhook = "whsec_" + strings.Repeat("made+up/", 5) + "012="
)

func xs(n int) string { return strings.Repeat("x", n) }

func TestTokens(t *testing.T) {
	harmless := `assent_url assent_` + random[1:] + ` whsec_short= 100% &amp; \u00 &#x`
	for text, want := range map[string]string{
		"T=" + token + " " + token:                   "T=assent_" + xs(52) + " assent_" + xs(52),
		`"\nassent_login_` + random + `"`:            `"\nassent_login_` + xs(52) + `"`,
		`"\u0061ssent\u005F\u004d` + random[1:]:      `"\u0061ssent\u005F` + xs(57),
		`"assent_\\u004d` + random[1:]:               `"assent_` + xs(58),
		"Bearer%20assent%5f" + random:                "Bearer%20assent%5f" + xs(52),
		"<a>assent&#95;&#x4D;" + random[1:] + "</a>": "<a>assent&#95;" + xs(57) + "</a>",
		webhook:                                "whsec_" + xs(43) + "=",
		url.QueryEscape(webhook):               "whsec_" + xs(63) + "%3D",
		strings.ReplaceAll(webhook, "/", `\/`): "whsec_" + xs(48) + "=",
		harmless:                               harmless,
	} {
		given := []byte(text)
		if got := string(redact.Tokens(given)); got != want || string(given) != text {
			t.Errorf("Tokens(%s) = %s, want %s", text, got, want)
		}
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			utf16 := unicode.UTF16(order, unicode.UseBOM)
			wide, _ := utf16.NewEncoder().String(text)
			if got, _ := utf16.NewDecoder().String(redact.TokensInText(wide)); got != want {
				t.Errorf("in UTF-16, Tokens(%s) = %s, want %s", text, got, want)
			}
		}
	}
}

func TestTokensKnowsASigningKey(t *testing.T) {
	key, err := checkpoint.NewSecret(rand.Reader)
	if got := redact.TokensInText(key); err != nil || got != "PRIVATE+KEY+assent+"+xs(53) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestTokenReaderFindsWhatLiesAcrossReads(t *testing.T) {
	text := []byte(strings.Repeat(token+" "+webhook+"\n", 2000))
	clean := redact.Tokens(text)
	for _, from := range []io.Reader{bytes.NewReader(text), iotest.OneByteReader(bytes.NewReader(text)), iotest.DataErrReader(bytes.NewReader(text))} {
		reader := redact.NewTokenReader(from)
		if err := iotest.TestReader(reader, clean); err != nil || !reader.Found {
			t.Errorf("found: %v, error: %.200v", reader.Found, err)
		}
	}
	again := redact.NewTokenReader(bytes.NewReader(clean))
	if _, err := io.Copy(io.Discard, again); err != nil || again.Found {
		t.Errorf("in what was masked, found: %v, error: %v", again.Found, err)
	}
}

func TestTokensAcrossTheEventsOfGoTest(t *testing.T) {
	const seam = `"}` + "\n" + `{"Action":"output","Package":"shop","Test":"TestTotals","Output":"`
	masked := "assent_" + xs(52)
	for cut := 1; cut < len(token); cut++ {
		if got, want := redact.TokensInText(token[:cut]+seam+token[cut:]), masked[:cut]+seam+masked[cut:]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
