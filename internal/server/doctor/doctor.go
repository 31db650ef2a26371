// Package doctor checks what a server depends on, and says what to do about it. It changes nothing.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assent/db"
	"assent/internal/base/text"
	"assent/internal/infra/auth"
	"assent/internal/infra/notify"
	"assent/internal/service"
)

// Status is how a check ended.
type Status string

// Only a failure keeps a setup from passing.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Finding is one check's result.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
}

// Report is all findings, in the order of the checks.
type Report struct {
	Passed   bool      `json:"passed"`
	Findings []Finding `json:"findings"`
}

func (r *Report) add(check string, status Status, format string, args ...any) {
	detail := strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")
	r.Findings = append(r.Findings, Finding{Check: check, Status: status, Detail: strings.TrimSuffix(detail, ".") + "."})
	r.Passed = !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Status == Failed })
}

// Refused is the report on settings with which a server would not start.
func Refused(cause error) (r Report) {
	r.add("settings", Failed, "%v", cause)
	return r
}

// Setup is a server's settings, found well formed.
type Setup struct {
	// Database has no URL if it is the private one in DataDir.
	Database db.Address
	DataDir  string
	// Provider is nil unless it is one outside Assent.
	Provider             *auth.Provider
	RedirectURL, BaseURL string
	Workloads            auth.Workloads
	Notify               notify.Config
	Keys                 service.GivenKeys
}

// Examine runs every check.
func Examine(ctx context.Context, s Setup) (r Report) {
	r.add("settings", OK, "People reach the server at %s", s.BaseURL)
	r.store(ctx, s)
	r.provider(ctx, s)
	for i, issuer := range s.Workloads.Issuers() {
		if found, err := s.Workloads[i].Examine(ctx); err != nil {
			r.add("workload issuer", Failed, "%s cannot be used. Check --workload-issuer, or give its keys with --workload-keys: %v", issuer, err)
		} else {
			r.add("workload issuer", OK, "%s has %s. Jobs must ask it for the audience %s", issuer, text.Count(found.Keys, "key"), s.BaseURL)
		}
	}
	r.mail(ctx, s.Notify)
	return r
}

func (r *Report) provider(ctx context.Context, s Setup) {
	if s.Provider == nil {
		r.add("provider", Skipped, "There is none, so the server needs --local, or --builtin-sign-in for a trial. For a team, set --oidc-issuer")
		return
	}
	found, err := s.Provider.Examine(ctx)
	if err != nil {
		r.add("provider", Failed, "%s cannot be used. Check --oidc-issuer, which must match its own name exactly: %v", s.Provider.Issuer(), err)
		return
	}
	r.add("provider", OK, "%s has %s. Register %s there as the redirect address; only a sign-in tries that and the secret", s.Provider.Issuer(), text.Count(found.Keys, "key"), s.RedirectURL)
	if found.Ahead == nil {
		r.add("provider clock", Skipped, "The provider gives no date")
	} else {
		r.clock("provider clock", *found.Ahead)
	}
}

func (r *Report) mail(ctx context.Context, c notify.Config) {
	if !c.Mails() {
		r.add("mail", Skipped, "No mail is sent. To change that, set --smtp-server")
		return
	}
	switch err := c.TryMail(ctx); {
	case err != nil:
		r.add("mail", Failed, "%s cannot be used. Check --smtp-server, --smtp-tls, --smtp-user and --smtp-password: %v", c.SMTPServer, err)
	case c.SMTPUser != "":
		r.add("mail", OK, "%s answers over TLS, and takes the password. Nothing was sent", c.SMTPServer)
	case c.SMTPTLS != "none":
		r.add("mail", OK, "%s answers over TLS. Nothing was sent", c.SMTPServer)
	case auth.IsLoopback(c.SMTPServer):
		r.add("mail", OK, "%s answers. Nothing was sent", c.SMTPServer)
	default:
		r.add("mail", Warning, "%s answers, but mail to it is not encrypted. If it can, set --smtp-tls to starttls", c.SMTPServer)
	}
}

// A job's token lasts a few minutes, and the background jobs are timed to seconds.
const (
	notableSkew = 5 * time.Second
	harmfulSkew = time.Minute
)

func (r *Report) clock(check string, ahead time.Duration) {
	if ahead.Abs() <= notableSkew {
		r.add(check, OK, "It is within %s of this machine's", notableSkew)
		return
	}
	status, side := Warning, "ahead of"
	if ahead.Abs() >= harmfulSkew {
		status = Failed
	}
	if ahead < 0 {
		side = "behind"
	}
	r.add(check, status, "It is %s %s this machine's. Set both by NTP", ahead.Abs().Round(time.Second), side)
}
