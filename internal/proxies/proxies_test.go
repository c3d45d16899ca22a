package proxies_test

import (
	"log/slog"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/internal/proxies"
)

func TestTheCallerIsTheNearestAddressThatIsNoProxy(t *testing.T) {
	trusted := proxies.Trusted{Networks: []netip.Prefix{netip.MustParsePrefix("10.1.2.3/8")}, Log: slog.New(slog.DiscardHandler)}
	const peer = "10.0.0.1"
	for _, row := range []struct {
		lines []string
		want  string
	}{
		{nil, peer},
		{[]string{"192.0.2.1"}, "192.0.2.1"},
		{[]string{"forged, 198.51.100.1,192.0.2.1 , 10.0.0.2"}, "192.0.2.1"},
		{[]string{"198.51.100.1", "192.168.0.1", "10.0.0.2"}, "192.168.0.1"},
		{[]string{"[2001:db8::1], ::ffff:10.0.0.2"}, "2001:db8::1"},
		{[]string{"10.0.0.3, 10.0.0.2"}, "10.0.0.3"},
		{[]string{"192.0.2.1, junk, 10.0.0.2"}, peer},
		{[]string{"192.0.2.1,"}, peer},
		{[]string{",10.0.0.2"}, peer},
		{[]string{"192.0.2.1:80"}, peer},
		{[]string{"fe80::1%eth0"}, peer},
		{[]string{""}, peer},
	} {
		require.Equal(t, row.want, trusted.Caller(proxies.Peer("[::ffff:10.0.0.1]:1234"), row.lines).String(), row.lines)
		require.Equal(t, "fe80::2", trusted.Caller(proxies.Peer("[fe80::2%eth0]:1234"), row.lines).String(), row.lines)
	}
}
