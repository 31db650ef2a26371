package server

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"strings"
	"sync"

	"assent/handlers"
	"assent/internal/base/duration"
	"assent/internal/infra/notify"
)

// NetworkFlags is the flags about TLS, and about what stands before the server.
type NetworkFlags struct {
	TLSCert      string            `name:"tls-cert" env:"ASSENT_TLS_CERT" placeholder:"FILE" help:"A certificate with its chain, as PEM, to serve HTTPS with. A renewed one is picked up."`
	TLSKey       string            `name:"tls-key" env:"ASSENT_TLS_KEY" placeholder:"FILE" help:"That certificate's private key, as PEM."`
	TrustedProxy []notify.Network  `env:"ASSENT_TRUSTED_PROXY" placeholder:"NETWORK" help:"A proxy's address or network, such as 10.1.0.0/16, whose X-Forwarded-For and X-Request-Id are believed. Repeat it for more. The default is loopback, if the base URL is https and there is no --tls-cert."`
	DrainDelay   duration.Duration `env:"ASSENT_DRAIN_DELAY" placeholder:"TIME" help:"How long to go on serving after a signal to stop, with /readyz failing, so that a load balancer can turn away. There is none by default."`
}

func (f NetworkFlags) scheme() string {
	if f.TLSCert != "" {
		return "https://"
	}
	return "http://"
}

// proxies defaults to loopback if people reach the server over a TLS that is not its own, since a proxy must then stand before it.
func (f NetworkFlags) proxies(baseURL string) (proxies handlers.Proxies) {
	if len(f.TrustedProxy) == 0 && f.TLSCert == "" && strings.HasPrefix(baseURL, "https://") {
		return handlers.Proxies{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
	}
	for _, network := range f.TrustedProxy {
		proxies = append(proxies, network.Prefix)
	}
	return proxies
}

func (f NetworkFlags) secure(listener net.Listener, log *slog.Logger) (net.Listener, error) {
	switch {
	case f.TLSCert == "" && f.TLSKey == "":
		return listener, nil
	case f.TLSCert == "" || f.TLSKey == "":
		return nil, errors.New("--tls-cert and --tls-key need each other. Give both, or neither for plain HTTP")
	}
	files := &certificateFiles{cert: f.TLSCert, key: f.TLSKey}
	if _, err := files.load(); err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key must name PEM files with a certificate and its key: %w", err)
	}
	return tls.NewListener(listener, &tls.Config{
		MinVersion: tls.VersionTLS12, NextProtos: []string{"http/1.1"},
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			certificate, err := files.load()
			if err != nil {
				log.Warn("the certificate's files have changed and cannot be used, so the last good one stays", "error", err)
			}
			return certificate, nil
		},
	}), nil
}

// certificateFiles reads its files for each handshake, which costs far more, and parses them when they change.
type certificateFiles struct {
	cert, key string

	mu   sync.Mutex
	seen [2]string
	good *tls.Certificate
}

// load returns the last good certificate, and an error the first time that it finds the files unusable.
func (c *certificateFiles) load() (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	cert, errCert := os.ReadFile(c.cert)
	key, errKey := os.ReadFile(c.key)
	now := [2]string{string(cert), string(key)}
	if c.good != nil && now == c.seen {
		return c.good, nil
	}
	c.seen = now
	if err := errors.Join(errCert, errKey); err != nil {
		return c.good, err
	}
	pair, err := tls.X509KeyPair(cert, key)
	if err == nil {
		c.good = &pair
	}
	return c.good, err
}
