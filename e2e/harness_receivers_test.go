package e2e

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
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-smtp"

	"assent/internal/api"
	"assent/internal/infra/notify"
	"assent/internal/model/record"
)

// allowLoopback lets a server post to the tests' own receivers.
const allowLoopback = "--webhook-allow=127.0.0.1"

// received is what a listener of the tests has been sent.
type received[T any] struct {
	mutex sync.Mutex
	items []T
}

func (r *received[T]) add(item T) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.items = append(r.items, item)
}

func (r *received[T]) all() []T {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.items)
}

// letter is one mail, decoded as its reader would see it.
type letter struct {
	to, subject, body string
	header            mail.Header
}

// mailbox is an SMTP server on loopback.
type mailbox struct {
	received[letter]
	address string
	// busy holds the addresses for which it says to try later.
	busy sync.Map
}

func startMailbox(t *testing.T) *mailbox {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	box := &mailbox{address: listener.Addr().String()}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &mailSession{box: box}, nil }))
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	t.Cleanup(func() { _ = server.Close() })
	return box
}

func (b *mailbox) flags(more ...string) []string {
	return append(more, "--smtp-server", b.address, "--smtp-from", "Assent <assent@example.test>", "--smtp-tls", "none")
}

func (b *mailbox) to(address string) []letter {
	return slices.DeleteFunc(b.all(), func(l letter) bool { return l.to != address })
}

// await returns someone's mail, which must come to exactly so many letters.
func (b *mailbox) await(t *testing.T, address string, count int) []letter {
	t.Helper()
	eventually(t, address+" has mail", func() bool { return len(b.to(address)) >= count })
	letters := b.to(address)
	wantEqual(t, "the letters to "+address, len(letters), count)
	return letters
}

type mailSession struct {
	box *mailbox
	to  []string
}

func (s *mailSession) Reset()                               { s.to = nil }
func (s *mailSession) Logout() error                        { return nil }
func (s *mailSession) Mail(string, *smtp.MailOptions) error { return nil }

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if _, busy := s.box.busy.Load(to); busy {
		return &smtp.SMTPError{Code: 451, Message: "Try later"}
	}
	if strings.HasPrefix(to, "unknown@") {
		return &smtp.SMTPError{Code: 550, Message: "No such user"}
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
		s.box.add(letter{to: to, subject: subject, body: string(body), header: message.Header})
	}
	return err
}

// hook is one request to a receiver.
type hook struct {
	path   string
	header http.Header
	body   []byte
}

// message checks the signature by the specification's own steps, and returns what was signed.
func (h hook) message(t *testing.T, secret string) (m notify.Message) {
	t.Helper()
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	noError(t, err)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(h.header.Get("Webhook-Id") + "." + h.header.Get("Webhook-Timestamp") + "." + string(h.body)))
	wantEqual(t, "the signature", h.header.Get("Webhook-Signature"), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	noError(t, json.NewDecoder(bytes.NewReader(h.body)).Decode(&m))
	return m
}

// receiver is an HTTP server on loopback, at an address whose path is a secret.
type receiver struct {
	received[hook]
	url    string
	status atomic.Int32
}

const receiverPath = "/services/hush-hush"

func startReceiver(t testing.TB, status int32) *receiver {
	r := &receiver{}
	r.status.Store(status)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // one that is cut short fails its signature
		status := r.status.Load()
		r.add(hook{path: request.URL.Path, header: request.Header, body: body})
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(int(status))
		_, _ = io.WriteString(w, request.URL.Path)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + receiverPath
	return r
}

func (p *project) addChannel(medium record.Medium, r *receiver) api.Channel {
	p.t.Helper()
	return post[api.Channel](p.admin, "/notifications/channels", api.NewChannel{Medium: medium, Name: "Our " + string(medium), URL: r.url}).answers(http.StatusCreated)
}

// awaitDeliveries returns the part of the log that a query picks, once it has so many entries.
func (p *project) awaitDeliveries(query string, count int) (log []api.Delivery) {
	p.t.Helper()
	eventually(p.t, "the log has "+query, func() bool {
		log = listOf[api.Delivery](p.admin, "/notifications/deliveries?"+query)
		return len(log) >= count
	})
	wantEqual(p.t, "the deliveries with "+query, len(log), count)
	return log
}
