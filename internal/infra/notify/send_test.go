//go:debug x509usefallbackroots=1

package notify

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// certified has a certificate for loopback, which is the only one that these tests trust.
var certified = sync.OnceValue(func() *tls.Config {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	x509.SetFallbackRoots(roots)
	return &tls.Config{Certificates: server.TLS.Certificates}
})

// account is a mail server's session that takes mail only from ada, with her password.
type account struct {
	known bool
	taken *atomic.Int32
}

func (*account) Reset()                               {}
func (*account) Logout() error                        { return nil }
func (*account) Mail(string, *smtp.MailOptions) error { return nil }
func (*account) AuthMechanisms() []string             { return []string{"NTLM", "CRAM-MD5", sasl.Plain} }

// Rcpt refuses an address whose name is a key of refusals.
func (*account) Rcpt(to string, _ *smtp.RcptOptions) error {
	name, _, _ := strings.Cut(to, "@")
	return refusals[name]
}

var refusals = map[string]error{
	"unknown": &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 1, 1}, Message: "No such user"},
	"relayed": &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 7, 1}, Message: "Relaying denied"},
	"later":   &smtp.SMTPError{Code: 450, EnhancedCode: smtp.EnhancedCode{4, 1, 1}, Message: "Not yet verified"},
}

func (a *account) Auth(mechanism string) (sasl.Server, error) {
	if mechanism != sasl.Plain {
		return nil, smtp.ErrAuthFailed
	}
	return sasl.NewPlainServer(func(_, user, password string) error {
		a.known = user == "ada" && password == "hush"
		if !a.known {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (a *account) Data(io.Reader) error {
	if !a.known {
		return smtp.ErrAuthRequired
	}
	a.taken.Add(1)
	return nil
}

func TestMailIsEncryptedOrNotSent(t *testing.T) {
	for _, c := range []struct{ offers, flag, password, refusal string }{
		{"starttls", "starttls", "hush", ""},
		{"tls", "tls", "hush", ""},
		{"none", "starttls", "hush", "STARTTLS"},
		{"starttls", "starttls", "hush, but wrong", "Authentication failed"},
	} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		var taken atomic.Int32
		server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &account{taken: &taken}, nil }))
		server.AllowInsecureAuth = true
		switch c.offers {
		case "starttls":
			server.TLSConfig = certified()
		case "tls":
			listener = tls.NewListener(listener, certified())
		}
		go func() { _ = server.Serve(listener) }() // it ends when it is closed
		t.Cleanup(func() { _ = server.Close() })

		config := Config{SMTPServer: listener.Addr().String(), SMTPFrom: "assent@example.test", SMTPTLS: c.flag, SMTPUser: "ada", SMTPPassword: c.password}
		if err := config.TryMail(t.Context()); (err == nil) != (c.refusal == "") {
			t.Errorf("%+v: trying it gives %v", c, err)
		}
		err = config.Mail(t.Context(), "msg_1", "bo@example.test", "https://assent.example.test/n", about("Hello"))
		if c.refusal == "" && (err != nil || taken.Load() != 1) {
			t.Errorf("%+v: got %v, and %d letters", c, err, taken.Load())
		}
		if c.refusal != "" && (err == nil || taken.Load() != 0 || !strings.Contains(err.Error(), c.refusal) || strings.Contains(err.Error(), "hush")) {
			t.Errorf("%+v: got %v, and %d letters", c, err, taken.Load())
		}
	}
}

func TestAnAddressIsGoneOnlyIfTheServerBlamesIt(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &account{}, nil }))
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	t.Cleanup(func() { _ = server.Close() })

	config := Config{SMTPServer: listener.Addr().String(), SMTPFrom: "assent@example.test", SMTPTLS: "none"}
	for name, want := range map[string]Failure{"unknown": {Final: true, Gone: true}, "relayed": {Final: true}, "later": {}} {
		got, failed := errors.AsType[*Failure](config.Mail(t.Context(), "msg_1", name+"@example.test", "https://assent.example.test/n", about("Hello")))
		if !failed || got.Final != want.Final || got.Gone != want.Gone {
			t.Errorf("%s: got %#v", name, got)
		}
	}
}

func TestTheTestsOwnReceiverIsReachedOnlyWhenAllowed(t *testing.T) {
	var connections atomic.Int32
	receiver := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	receiver.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	receiver.Start()
	defer receiver.Close()

	failure, failed := errors.AsType[*Failure](Config{}.Slack(t.Context(), receiver.URL, about("Hello")))
	if !failed || !failure.Final || !strings.Contains(failure.Why, "--webhook-allow") || connections.Load() != 0 {
		t.Errorf("got %+v, and %d connections", failure, connections.Load())
	}
	if err := allowing(t, "127.0.0.1").Slack(t.Context(), receiver.URL, about("Hello")); err != nil {
		t.Error(err)
	}
}
