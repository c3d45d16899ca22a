package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
)

func (c *Config) checkDomains() error {
	if _, err := netip.ParseAddrPort(c.DNSServer); c.DNSServer != "" && err != nil {
		return fmt.Errorf("TERSE_DNS_SERVER must be an IP address and a port, as in 192.0.2.1:53, not %q", c.DNSServer)
	}
	if c.TLSListen == "" {
		return nil
	}
	if _, _, err := net.SplitHostPort(c.TLSListen); err != nil {
		return fmt.Errorf("TERSE_TLS_LISTEN must give a port, as in :443, not %q", c.TLSListen)
	}
	if !strings.HasPrefix(c.BaseURL, "https://") {
		return errors.New("TERSE_TLS_LISTEN needs a TERSE_BASE_URL that begins with https://")
	}
	var email error
	if c.ACMEEmail != "" {
		email = emailAddresses("TERSE_ACME_EMAIL", []string{c.ACMEEmail})
	}
	return cmp.Or(email, needs("TERSE_TLS_LISTEN", c.TLSListen, "TERSE_ACME_DIRECTORY", c.ACMEDirectory), webAddress("TERSE_ACME_DIRECTORY", c.ACMEDirectory))
}
