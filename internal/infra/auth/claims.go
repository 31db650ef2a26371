package auth

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"assent/internal/model/access"
)

// replacement stands in for NUL, which PostgreSQL cannot store, as it does for invalid UTF-8 once
// JSON is decoded. Dropping the character instead could turn one group's name into another's.
const replacement = "\uFFFD"

// protocolClaims describe a token rather than a person.
var protocolClaims = []string{
	"iss", "aud", "azp", "exp", "iat", "nbf", "jti", "sid", "nonce", "auth_time",
	"at_hash", "c_hash", "s_hash", "_claim_names", "_claim_sources",
}

// claims is a JSON object from the provider, in whatever shape it chose.
type claims map[string]any

// UnmarshalJSON keeps numbers as they were written, so that long ids lose no digits.
func (c *claims) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode((*map[string]any)(c))
}

func (c claims) text(name string) string {
	value, _ := c[name].(string)
	return storable(value)
}

// says reports whether a claim is true, which some providers write as a string.
func (c claims) says(name string) bool {
	return c[name] == true || strings.EqualFold(c.text(name), "true")
}

// domainVerified reads Entra's claim that the email's domain belongs to the person's tenant, which can also be 1 or "1".
func (c claims) domainVerified() bool {
	return c.says("xms_edov") || c["xms_edov"] == "1" || c["xms_edov"] == json.Number("1")
}

func (c claims) time(name string) (_ time.Time, ok bool) {
	number, _ := c[name].(json.Number)
	seconds, err := number.Float64()
	return time.Unix(int64(seconds), 0), err == nil
}

func (c claims) email() string { return strings.TrimSpace(c.text("email")) }

// fillFrom adds the claims that c lacks. A verified flag counts only for the email it came with.
func (c claims) fillFrom(userinfo claims) {
	switch {
	case c.email() == "":
		c["email"], c["email_verified"] = userinfo["email"], userinfo["email_verified"]
		delete(c, "xms_edov")
	case c["email_verified"] == nil && c.email() == userinfo.email():
		c["email_verified"] = userinfo["email_verified"]
	}
	for name, value := range userinfo {
		if c[name] == nil && name != "email_verified" && name != "xms_edov" {
			c[name] = value
		}
	}
}

// flat returns the claims as grants match them.
func (c claims) flat() map[string][]string {
	flat := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if !slices.Contains(protocolClaims, name) {
			flatten(flat, storable(name), c[name])
		}
	}
	return flat
}

func (p *Provider) identity(c claims) access.Identity {
	verified := c.says("email_verified")
	if c["email_verified"] == nil {
		verified = c.domainVerified()
	}
	return access.Identity{
		Issuer:        p.Issuer(),
		Subject:       c.text("sub"),
		Name:          cmp.Or(strings.TrimSpace(c.text("name")), strings.TrimSpace(c.text("preferred_username")), c.email(), c.text("sub")),
		Email:         c.email(),
		EmailVerified: c.email() != "" && (verified || p.cfg.TrustEmail),
		Claims:        c.flat(),
		Withheld:      c.withheld(),
	}
}

// withheld names the claims that the provider points to elsewhere, as Entra does with too many groups.
func (c claims) withheld() (names []string) {
	elsewhere, _ := c["_claim_names"].(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(elsewhere)) {
		if c[name] == nil {
			names = append(names, storable(name))
		}
	}
	return names
}

func flatten(flat map[string][]string, path string, value any) {
	switch value := value.(type) {
	case string:
		flat[path] = append(flat[path], storable(value))
	case json.Number:
		flat[path] = append(flat[path], value.String())
	case bool:
		flat[path] = append(flat[path], strconv.FormatBool(value))
	case []any:
		for _, item := range value {
			flatten(flat, path, item)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			flatten(flat, path+"."+storable(name), value[name])
		}
	}
}

func storable(text string) string { return strings.ReplaceAll(text, "\x00", replacement) }
