package notify

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"testing"
)

// These call the dialer's control by hand, with what a name could resolve to. No socket is made.

func allowing(t *testing.T, networks ...string) (c Config) {
	for _, text := range networks {
		var n Network
		if err := n.UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
		c.WebhookAllow = append(c.WebhookAllow, n)
	}
	return c
}

func wantGuard(t *testing.T, c Config, refused bool, addresses string) {
	t.Helper()
	for address := range strings.FieldsSeq(addresses) {
		target := net.JoinHostPort(address, "443")
		if err := c.control("tcp", target, nil); errors.Is(err, ErrPrivate) != refused {
			t.Errorf("resolved to %s: got %v, want refused = %t", address, err, refused)
		}
		if c.Refuses(&url.URL{Host: target}) != refused {
			t.Errorf("%s in a URL: want refused = %t", address, refused)
		}
	}
}

func TestOnlyPublicAddressesAreReached(t *testing.T) {
	wantGuard(t, Config{}, true, `127.0.0.1 127.255.0.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.10.20
		100.64.0.0 100.127.255.255 192.0.0.8 198.19.0.1 224.0.0.1 240.0.0.1 255.255.255.255
		:: ::1 fe80::1 fe80::1%eth0 fc00::1 fd12::1 fec0::1 ff02::1 ::10.0.0.1 ::ffff:127.0.0.1 ::ffff:100.64.0.1 ::ffff:0:10.0.0.1
		64:ff9b::10.0.0.1 64:ff9b::169.254.10.20 64:ff9b::7f00:1%eth0 64:ff9b:1::1 2002:a00:1:: 2001::1`)
	wantGuard(t, Config{}, false, `203.0.113.7 172.32.0.1 100.63.255.255 100.128.0.0 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::203.0.113.7`)
	if (Config{}).control("tcp", "example.test:443", nil) == nil {
		t.Error("what is not an address was let through")
	}
}

func TestTheOperatorAllowsOnlyWhatTheyName(t *testing.T) {
	c := allowing(t, "10.1.0.0/16", "192.168.1.5", "fd12::/16")
	wantGuard(t, c, false, `10.1.2.3 ::ffff:10.1.2.3 192.168.1.5 fd12::1 203.0.113.7`)
	wantGuard(t, c, true, `10.2.0.1 192.168.1.6 fd13::1 127.0.0.1 169.254.10.20`)
	if err := new(Network).UnmarshalText([]byte("hooks.example.test")); err == nil {
		t.Error("a name was taken for a network")
	}
}

func TestAFailureNeverQuotesTheAddress(t *testing.T) {
	const target = "https://hooks.example.test/hush"
	for cause, final := range map[error]bool{ErrPrivate: true, &net.DNSError{Name: target}: false, fmt.Errorf("malformed response %q", target): false} {
		failure := unreached(&url.Error{Op: "Post", URL: target, Err: &net.OpError{Op: "dial", Err: cause}})
		if strings.Contains(failure.Why, "hush") || failure.Final != final {
			t.Errorf("%v: got %+v", cause, failure)
		}
	}
}
