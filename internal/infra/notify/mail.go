package notify

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wneessen/go-mail"
)

// noSuchMailbox has the enhanced status codes that blame the address. A bare 550 may be about the sender or the relay.
var noSuchMailbox = []string{"5.1.1", "5.1.6", "5.1.10"}

// Mail sends a message to one person. Its id is the same on every try, and settings is the address
// of the page on which they can mute it.
func (c Config) Mail(ctx context.Context, id, to, settings string, m Message) error {
	letter, err := c.letter(id, to, settings, m)
	if err != nil {
		return &Failure{Why: "Mail cannot be sent to this address.", Final: true}
	}
	client, err := c.mailClient()
	if err == nil {
		err = client.DialAndSendWithContext(ctx, letter)
	}
	if err == nil || letter.IsDelivered() { // a server that took it and then hung up must not get it twice
		return nil
	}
	refusal, refused := errors.AsType[*mail.SendError](err)
	said, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "send failed: "), ", affected ") // the rest repeats the address and the id
	failure := &Failure{Why: "The mail server did not take it: " + line(said, 300) + ".", Final: refused && refusal.ErrorCode() >= 500}
	if failure.Final && refusal.Reason == mail.ErrSMTPRcptTo && slices.Contains(noSuchMailbox, refusal.EnhancedStatusCode()) {
		failure.Gone = true
		failure.Why += " The address gets no more mail for 30 days, unless its owner signs in."
	}
	return failure
}

// TryMail connects to the mail server and signs in, as for a message, and sends none.
func (c Config) TryMail(ctx context.Context) error {
	client, err := c.mailClient()
	if err == nil {
		err = client.DialWithContext(ctx)
	}
	if err != nil {
		return err
	}
	return client.Close()
}

func (c Config) letter(id, to, settings string, m Message) (*mail.Msg, error) {
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(letter.From(c.SMTPFrom), letter.To(to)); err != nil {
		return nil, err
	}
	from := letter.GetFrom()[0].Address
	letter.SetMessageIDWithValue(id + from[strings.LastIndex(from, "@"):])
	// A reader would decode what looks like an encoded word, and show other text than was written.
	letter.Subject(strings.ReplaceAll(m.headline(), "=?", "= ?"))
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetGenHeader(mail.HeaderListUnsubscribe, "<"+settings+">")
	paragraphs := append(append([]string{m.headline()}, m.sentences()...),
		"Open it in Assent. Nothing is decided until you choose there:\n"+m.Data.URL,
		"-- \nYou have a role in this project. To mute its mail:\n"+settings+"\n")
	letter.SetBodyString(mail.TypeTextPlain, strings.Join(paragraphs, "\n\n"))
	return letter, nil
}

func (c Config) mailClient() (*mail.Client, error) {
	host, port, err := c.mailServer()
	if err != nil {
		return nil, err
	}
	options := []mail.Option{mail.WithPort(port), mail.WithTimeout(sendTime)}
	switch c.SMTPTLS {
	case "tls":
		options = append(options, mail.WithSSL())
	case "none":
		options = append(options, mail.WithTLSPolicy(mail.NoTLS))
	}
	if c.SMTPUser != "" {
		// A password only ever goes over TLS. Servers often offer the other mechanisms and cannot check them for the account.
		mechanisms := mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin)
		options = append(options, mechanisms, mail.WithUsername(c.SMTPUser), mail.WithPassword(c.SMTPPassword))
	}
	return mail.NewClient(host, options...)
}
