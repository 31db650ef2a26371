package server

import (
	"context"
	"fmt"
	"net"

	"assent/db"
	"assent/db/private"
	"assent/handlers"
	"assent/internal/server/doctor"
)

// Examine checks what Run would depend on, and changes nothing. A server may be running meanwhile.
func Examine(ctx context.Context, config Config) (report doctor.Report) {
	if setup, err := config.setup(); err != nil {
		report = doctor.Refused(err)
	} else {
		report = doctor.Examine(ctx, setup)
	}
	// Another server's words are quoted, and may repeat what it was sent.
	secrets := config.secrets()
	for i, finding := range report.Findings {
		report.Findings[i].Detail = secrets.Text(finding.Detail)
	}
	return report
}

func (c Config) setup() (s doctor.Setup, err error) {
	if err := c.validate(); err != nil {
		return s, err
	}
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return s, fmt.Errorf("--listen must be a host and a port, such as 127.0.0.1:8080: %w", err)
	}
	// This reads the certificate, and nothing listens.
	if _, err := c.Network.secure(nil, nil); err != nil {
		return s, err
	}
	s = doctor.Setup{Database: db.Address{URL: c.DatabaseURL, Pooler: c.Store.DatabasePooler}, DataDir: c.DataDir, Notify: c.Notify}
	if s.BaseURL, err = c.baseURL(address); err != nil {
		return s, err
	}
	if s.Keys, err = c.Keys.read(); err != nil {
		return s, err
	}
	if c.OIDCIssuer != "" {
		signIn, err := newSignIn(c, s.BaseURL)
		if err != nil {
			return s, err
		}
		s.Provider, s.RedirectURL = signIn.client, s.BaseURL+handlers.CallbackPath
	}
	if s.Workloads, err = c.newWorkloads(s.BaseURL); err == nil && s.DataDir == "" && c.DatabaseURL == "" {
		s.DataDir, err = private.DefaultDir()
	}
	return s, err
}
