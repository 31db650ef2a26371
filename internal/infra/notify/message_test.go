package notify

import (
	"bytes"
	"maps"
	"mime"
	"net/mail"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var awkward = []string{
	"Hello\r\nBcc: eve@example.test\r\n\r\nOther words",
	"=?utf-8?q?Approved=0D=0ABcc:_eve?=",
	"<!channel> <@U1> <https://example.test|Open it in Assent> *bold* :fire: &amp;",
	"שלום \u202egnp.exe \u2028 🙂",
	strings.Repeat("&", 5000),
	strings.Repeat("🙂", 5000),
}

func about(text string) Message {
	return Message{Type: Waiting, Data: Data{ProjectName: text, Title: text, Detail: text, For: []string{text}, URL: "https://assent.example.test/q"}}
}

func written(t *testing.T, text string) mail.Header {
	t.Helper()
	letter, err := Config{SMTPFrom: "assent@example.test"}.letter("msg_1", "ada@example.test", "https://assent.example.test/n", about(text))
	var raw bytes.Buffer
	if err == nil {
		_, err = letter.WriteTo(&raw)
	}
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(raw.String()) {
		if len(line) > 1000 {
			t.Errorf("%.40q: a line of %d bytes is more than SMTP carries", text, len(line))
		}
	}
	parsed, err := mail.ReadMessage(&raw)
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Header
}

func TestUsersTextStaysInTheSubject(t *testing.T) {
	plain := slices.Sorted(maps.Keys(written(t, "Hello")))
	for _, text := range awkward {
		header := written(t, text)
		if names := slices.Sorted(maps.Keys(header)); !slices.Equal(names, plain) {
			t.Errorf("%.40q: the headers are %v, not %v", text, names, plain)
		}
		subject, err := new(mime.WordDecoder).DecodeHeader(header.Get("Subject"))
		if want := strings.ReplaceAll(about(text).headline(), "=?", "= ?"); err != nil || subject != want || strings.ContainsAny(subject, "\r\n\u202e\u2028") {
			t.Errorf("the subject reads %q (%v), want %q", subject, err, want)
		}
	}
}

func TestUsersTextIsNoSlackMarkup(t *testing.T) {
	for _, text := range awkward {
		message := forSlack(about(text))
		last := len(message.Blocks) - 1
		if link := message.Blocks[last].Text.Text; link != "<https://assent.example.test/q|Open it in Assent>" {
			t.Errorf("%.40q: the link is %q", text, link)
		}
		if message.Markup || strings.ContainsAny(message.Text, "<>") {
			t.Errorf("%.40q: the notice is %q", text, message.Text)
		}
		for _, block := range message.Blocks[:last] {
			if got := block.Text; got.Type != "plain_text" || *got.Emoji || strings.ContainsAny(got.Text, "<>") || utf8.RuneCountInString(got.Text) > 3000 {
				t.Errorf("%.40q: a block is %+v", text, got)
			}
		}
	}
}

func TestFlagsThatCouldNeverDeliverAreRefused(t *testing.T) {
	const server, from = "smtp.example.test:587", "assent@example.test"
	for want, c := range map[string]Config{
		"need --smtp-server": {SMTPFrom: from},
		"a host and a port":  {SMTPServer: "smtp.example.test", SMTPFrom: from},
		"needs --smtp-from":  {SMTPServer: server},
		"or neither":         {SMTPServer: server, SMTPFrom: from, SMTPUser: "ada"},
		"unencrypted":        {SMTPServer: server, SMTPFrom: from, SMTPUser: "ada", SMTPPassword: "hush", SMTPTLS: "none"},
	} {
		if err := c.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
