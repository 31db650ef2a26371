package notify

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"assent/internal/base/retryafter"
)

// NewSecret returns a key for signing webhooks.
func NewSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// Webhook posts a message as a Standard Webhook. Its id is the same on every try.
func (c Config) Webhook(ctx context.Context, id, target, secret string, m Message) error {
	body, errBody := json.Marshal(m)
	signer, errSigner := webhooks.NewWebhook(secret)
	if err := errors.Join(errBody, errSigner); err != nil {
		return err
	}
	now := time.Now()
	signature, err := signer.Sign(id, now, body)
	if err != nil {
		return err
	}
	header := http.Header{}
	header.Set(webhooks.HeaderWebhookID, id)
	header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(webhooks.HeaderWebhookSignature, signature)
	return c.post(ctx, target, header, body, webhookRefusal)
}

// post follows no redirect and uses no proxy, so the address that the guard saw is the only one reached.
func (c Config) post(ctx context.Context, target string, header http.Header, body []byte, refusal func(status int) *Failure) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target, bytes.NewReader(body))
	if err != nil {
		return &Failure{Why: "The address cannot be read.", Final: true}
	}
	request.Header = header
	header.Set("Content-Type", "application/json")
	header.Set("User-Agent", "Assent")
	client := http.Client{
		Timeout:       sendTime,
		Transport:     &http.Transport{DialContext: c.Dialer().DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return unreached(err)
	}
	_ = response.Body.Close() // it is never read, since it could repeat the address
	if response.StatusCode/100 == 2 {
		return nil
	}
	failure := refusal(response.StatusCode)
	failure.RetryAfter = retryafter.Parse(response.Header.Get("Retry-After"), time.Now())
	return failure
}

// webhookRefusal follows Standard Webhooks, where all but 410 is tried again.
func webhookRefusal(status int) *Failure {
	switch {
	case status == http.StatusGone:
		return &Failure{Why: "The receiver answered 410, so the channel is stopped.", Final: true, Gone: true}
	case status/100 == 3:
		return &Failure{Why: fmt.Sprintf("The receiver answered %d, and a redirect is not followed.", status)}
	default:
		return &Failure{Why: fmt.Sprintf("The receiver answered %d.", status)}
	}
}

func unreached(err error) *Failure {
	if errors.Is(err, ErrPrivate) {
		return &Failure{Why: "Nothing was sent: " + ErrPrivate.Error() + ".", Final: true}
	}
	return &Failure{Why: WhyUnreached("receiver", err)}
}

// WhyUnreached describes a network error in fixed text, since the error itself holds the URL, which may be a secret.
func WhyUnreached(peer string, err error) string {
	_, unknown := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case unknown:
		return "The " + peer + "'s name could not be looked up."
	case untrusted:
		return "The " + peer + "'s certificate is not trusted."
	case os.IsTimeout(err):
		return "The " + peer + " did not answer in time."
	default:
		return "The connection to the " + peer + " failed."
	}
}
