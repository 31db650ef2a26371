package harness

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-smtp"

	"assent/internal/api"
	"assent/internal/infra/notify"
	"assent/internal/model/record"
)

// AllowLoopback lets a server post to the tests' own receivers.
const AllowLoopback = "--webhook-allow=127.0.0.1"

// Received is what a listener of the tests has been sent.
type Received[T any] struct {
	mutex sync.Mutex
	items []T
}

func (r *Received[T]) add(item T) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.items = append(r.items, item)
}

func (r *Received[T]) All() []T {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.items)
}

// MailMessage is one mail, decoded as its reader would see it.
type MailMessage struct {
	to, Subject, Body string
	Header            mail.Header
}

// Mailbox is an SMTP server on loopback.
type Mailbox struct {
	Received[MailMessage]
	Address string
	// Busy holds the addresses for which it says to try later.
	Busy sync.Map
}

func StartMailbox(t *testing.T) *Mailbox {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	NoError(t, err)
	box := &Mailbox{Address: listener.Addr().String()}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &mailSession{box: box}, nil }))
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	t.Cleanup(func() { _ = server.Close() })
	return box
}

func (b *Mailbox) Flags(more ...string) []string {
	return append(more, "--smtp-server", b.Address, "--smtp-from", "Assent <assent@example.test>", "--smtp-tls", "none")
}

func (b *Mailbox) To(address string) []MailMessage {
	return slices.DeleteFunc(b.All(), func(l MailMessage) bool { return l.to != address })
}

// Await returns someone's mail, which must come to exactly so many messages.
func (b *Mailbox) Await(t *testing.T, address string, count int) []MailMessage {
	t.Helper()
	Eventually(t, address+" has mail", func() bool { return len(b.To(address)) >= count })
	messages := b.To(address)
	WantEqual(t, "the messages to "+address, len(messages), count)
	return messages
}

type mailSession struct {
	box *Mailbox
	to  []string
}

func (s *mailSession) Reset()                               { s.to = nil }
func (s *mailSession) Logout() error                        { return nil }
func (s *mailSession) Mail(string, *smtp.MailOptions) error { return nil }

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if _, busy := s.box.Busy.Load(to); busy {
		return &smtp.SMTPError{Code: 451, Message: "Try later"}
	}
	if strings.HasPrefix(to, "unknown@") {
		return &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 1, 1}, Message: "No such user"}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *mailSession) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	for _, to := range s.to {
		s.box.add(MailMessage{to: to, Subject: subject, Body: string(body), Header: message.Header})
	}
	return err
}

// WebhookCall is one request to a receiver.
type WebhookCall struct {
	Path   string
	Header http.Header
	Body   []byte
}

// Message checks the signature by the specification's own steps, and returns what was signed.
func (h WebhookCall) Message(t *testing.T, secret string) (m notify.Message) {
	t.Helper()
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	NoError(t, err)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(h.Header.Get("Webhook-Id") + "." + h.Header.Get("Webhook-Timestamp") + "." + string(h.Body)))
	WantEqual(t, "the signature", h.Header.Get("Webhook-Signature"), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	NoError(t, json.NewDecoder(bytes.NewReader(h.Body)).Decode(&m))
	return m
}

// Receiver is an HTTP server on loopback, at an address whose path is a secret.
type Receiver struct {
	Received[WebhookCall]
	URL    string
	Status atomic.Int32
	// RetryAfter, unless zero, is sent as that header.
	RetryAfter atomic.Int32
}

const ReceiverPath = "/services/hush-hush"

func StartReceiver(t testing.TB, status int32) *Receiver {
	r := &Receiver{}
	r.Status.Store(status)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // one that is cut short fails its signature
		status := r.Status.Load()
		r.add(WebhookCall{Path: request.URL.Path, Header: request.Header, Body: body})
		w.Header().Set("Location", "/elsewhere")
		if seconds := r.RetryAfter.Load(); seconds > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(seconds)))
		}
		w.WriteHeader(int(status))
		_, _ = io.WriteString(w, request.URL.Path)
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL + ReceiverPath
	return r
}

func (p *Project) AddChannel(medium record.Medium, r *Receiver) api.Channel {
	p.T.Helper()
	return Post[api.Channel](p.Admin, "/notifications/channels", api.NewChannel{Medium: medium, Name: "Our " + string(medium), URL: r.URL}).Answers(http.StatusCreated)
}

// AwaitDeliveries returns the part of the log that a query picks, once it has so many entries.
func (p *Project) AwaitDeliveries(query string, count int) (log []api.Delivery) {
	p.T.Helper()
	Eventually(p.T, "the log has "+query, func() bool {
		log = ListOf[api.Delivery](p.Admin, "/notifications/deliveries?"+query)
		return len(log) >= count
	})
	WantEqual(p.T, "the deliveries with "+query, len(log), count)
	return log
}
