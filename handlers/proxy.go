package handlers

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
)

var wellFormedID = lazyregexp.Regexp(`^[A-Za-z0-9._-]{8,64}$`)

// Proxies is the networks of the proxies whose word on a request is taken.
type Proxies []netip.Prefix

func (p Proxies) trust(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(address) })
}

// forwarded returns whom a trusted proxy speaks for, and its id for the request if that is well formed.
// Each proxy adds its own peer to the end of X-Forwarded-For, so the client is the last one there that is
// no proxy. What stands before that is the client's own claim.
func (p Proxies) forwarded(r *http.Request) (client, id string, trusted bool) {
	if len(p) == 0 {
		return "", "", false
	}
	peer := parseHop(r.RemoteAddr)
	if !p.trust(peer) {
		return "", "", false
	}
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		before := parseHop(strings.TrimSpace(hop))
		if !p.trust(peer) || !before.IsValid() {
			break
		}
		peer = before
	}
	if given := r.Header.Get(requestIDHeader); wellFormedID().MatchString(given) {
		id = given
	}
	return peer.String(), id, true
}

// parseHop reads an address with or without a port. Anything else is the zero address.
func parseHop(text string) netip.Addr {
	address, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	return address.Unmap().WithZone("")
}
