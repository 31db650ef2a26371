package auth

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"assent/internal/base/problem"
)

// Config says which provider signs people in, and how Assent is registered with it.
type Config struct {
	Issuer       string
	ClientID     string
	ClientSecret string
	RedirectURL  string
	// Scopes, separated by spaces or commas, replace the default ones.
	Scopes string
	// TrustEmail counts every email from this provider as verified.
	TrustEmail bool
	// IssuerName is what identities and grants call this issuer. Empty means Issuer.
	IssuerName string
}

func (c Config) check() error {
	switch err := checkIssuer("--oidc-issuer", c.Issuer, "https://login.example.com"); {
	case err != nil:
		return err
	case c.ClientID == "":
		return problem.Field("--oidc-client-id", "give the client id that the provider has for Assent")
	case c.ClientSecret == "":
		return problem.Field("--oidc-client-secret", "give the client secret that the provider has for Assent")
	}
	if _, err := parseWebAddress(c.RedirectURL); err != nil {
		return problem.Field("--base-url", "give the address at which people reach Assent, such as https://assent.example.com")
	}
	return nil
}

func checkIssuer(flag, text, example string) error {
	switch issuer, err := parseWebAddress(text); {
	case err != nil || strings.ContainsAny(text, "?#"):
		return problem.Field(flag, "give the provider's address with no password, query or fragment, such as %s", example)
	case !isPrivate(issuer):
		return problem.Field(flag, "use https: plain http is allowed only on loopback")
	case strings.HasSuffix(issuer.Path, discoveryPath):
		return problem.Field(flag, "leave %s off the end", discoveryPath)
	}
	return nil
}

func checkEndpoint(text string) error {
	if address, err := parseWebAddress(text); err != nil || !isPrivate(address) {
		return fmt.Errorf("the endpoint %q is neither https nor on loopback", text)
	}
	return nil
}

func parseWebAddress(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil {
		return nil, err
	}
	if (address.Scheme != "https" && address.Scheme != "http") || address.Hostname() == "" || address.User != nil {
		return nil, errors.New("not an http or https address")
	}
	return address, nil
}

func isPrivate(address *url.URL) bool {
	return address.Scheme == "https" || IsLoopback(address.Host)
}

// IsLoopback reports whether a host, or host:port, is localhost or a loopback address. It does no DNS lookup,
// since a name's owner can change where it points.
func IsLoopback(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback()
	}
	name := (&url.URL{Host: host}).Hostname()
	if address, err := netip.ParseAddr(name); err == nil {
		return address.IsLoopback()
	}
	return strings.ToLower(name) == "localhost"
}
