//go:build mailpit

package notify

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// mailpit is a real SMTP server on loopback. It takes mail only over TLS, from ada with her password, and for example.test.
type mailpit struct{ smtp, api string }

func startMailpit(t *testing.T, encryption string) mailpit {
	t.Helper()
	dir, certificate := t.TempDir(), certified().Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "cert.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "passwords"), []byte("ada:hush\n"), 0o600))

	m := mailpit{smtp: freeAddress(t), api: freeAddress(t)}
	server := exec.Command("mailpit", "--smtp", m.smtp, "--listen", m.api, "--database", "mail.db",
		"--smtp-require-"+encryption, "--smtp-tls-cert", "cert.pem", "--smtp-tls-key", "key.pem", "--smtp-auth-file", "passwords",
		"--smtp-allowed-recipients", `@example\.test$`, "--disable-version-check", "--smtp-disable-rdns")
	server.Dir, server.Stdout, server.Stderr = dir, t.Output(), t.Output()
	if err := server.Start(); err != nil {
		t.Fatalf("%v. Run: make mailpit", err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill() // it may have ended
		_ = server.Wait()         // it was killed
	})
	awaitListener(t, m.smtp)
	awaitListener(t, m.api)
	return m
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().String()
}

func awaitListener(t *testing.T, address string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			must(t, conn.Close())
			return
		}
	}
	t.Fatalf("Mailpit does not listen on %s", address)
}

func fromMailpit[T any](t *testing.T, m mailpit, path string) (reply T) {
	response, err := http.Get("http://" + m.api + "/api/v1/" + path)
	must(t, err)
	must(t, errors.Join(json.NewDecoder(response.Body).Decode(&reply), response.Body.Close()))
	return reply
}

func TestMailpit(t *testing.T) {
	const settings, title = "https://assent.example.test/n", "Zählen stornierte Bestellungen? 🙂"
	for _, encryption := range []string{"starttls", "tls"} {
		t.Run(encryption, func(t *testing.T) {
			m := startMailpit(t, encryption)
			sound := Config{SMTPServer: m.smtp, SMTPFrom: "Assent <assent@example.test>", SMTPTLS: encryption, SMTPUser: "ada", SMTPPassword: "hush"}
			must(t, sound.TryMail(t.Context()))
			must(t, sound.Mail(t.Context(), "msg_1", "bo@example.test", settings, about(title)))

			got := fromMailpit[struct{ MessageID, Subject, Text, Username string }](t, m, "message/latest")
			if got.MessageID != "msg_1@example.test" || got.Subject != "["+title+"] "+title || got.Username != "ada" ||
				!strings.Contains(got.Text, "https://assent.example.test/q") || !strings.Contains(got.Text, settings) {
				t.Errorf("Mailpit has %+v", got)
			}

			wrongPassword, noPassword := sound, sound
			wrongPassword.SMTPPassword = "hush, but wrong"
			noPassword.SMTPUser, noPassword.SMTPPassword = "", ""
			for _, c := range []struct {
				config  Config
				to, why string
			}{
				{wrongPassword, "bo@example.test", "535"},
				{noPassword, "bo@example.test", "530"},
				{sound, "bo@elsewhere.test", "550"},
			} {
				failure, failed := errors.AsType[*Failure](c.config.Mail(t.Context(), "msg_2", c.to, settings, about(title)))
				if !failed || !strings.Contains(failure.Why, c.why) || strings.Contains(failure.Why, "hush") || failure.Gone {
					t.Errorf("got %#v, want %s", failure, c.why)
				}
			}
			if total := fromMailpit[struct{ Total int }](t, m, "messages").Total; total != 1 {
				t.Errorf("Mailpit has %d messages, want 1", total)
			}
		})
	}
}
