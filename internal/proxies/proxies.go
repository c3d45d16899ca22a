// Package proxies finds a caller's address behind the operator's proxies.
package proxies

import (
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"sync"
)

// Header is where proxies list the addresses that a request has passed through.
const Header = "X-Forwarded-For"

// Trusted is the networks whose headers are believed. Unlike Echo's own rule, it trusts no address for being private.
type Trusted struct {
	Networks []netip.Prefix
	Log      *slog.Logger

	warning sync.Once
}

// Peer is the address in a connection's "host:port".
func Peer(remote string) netip.Addr {
	peer, _ := netip.ParseAddrPort(remote)
	return peer.Addr().Unmap().WithZone("")
}

// Contains reports whether an address is a proxy's.
func (t *Trusted) Contains(address netip.Addr) bool {
	return slices.ContainsFunc(t.Networks, func(network netip.Prefix) bool { return network.Contains(address) })
}

// Caller reads the lines of Header from the right, up to the first address that is no proxy's. If it meets something else than an
// address, the caller is the peer.
func (t *Trusted) Caller(peer netip.Addr, lines []string) netip.Addr {
	if len(lines) > 0 && !t.Contains(peer) {
		t.warning.Do(func() {
			t.Log.Warn("ignoring X-Forwarded-For from a peer that is not trusted; if it is your proxy, add it to TERSE_TRUSTED_PROXIES",
				"peer", peer)
		})
		return peer
	}
	caller := peer
	for _, line := range slices.Backward(lines) {
		for end := len(line); end >= 0; {
			comma := strings.LastIndexByte(line[:end], ',')
			text := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line[comma+1:end]), "["), "]")
			address, err := netip.ParseAddr(text)
			if err != nil || address.Zone() != "" {
				return peer
			}
			if caller, end = address.Unmap(), comma; !t.Contains(caller) {
				return caller
			}
		}
	}
	return caller
}
