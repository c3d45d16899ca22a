package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strings"
)

var hostName = regexp.MustCompile(`^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})+$`)

// resolveDomainTarget leaves the target as a DNS record spells it, or empty for Terse's own host.
func (c *Config) resolveDomainTarget() error {
	target := strings.ToLower(strings.TrimSuffix(c.DomainTarget, "."))
	if target != "" && net.ParseIP(target) == nil && !hostName.MatchString(target) {
		return fmt.Errorf("TERSE_DOMAIN_TARGET must be an ASCII host name or an IP address, as in edge.example.com, not %q", c.DomainTarget)
	}
	c.DomainTarget = target
	return nil
}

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
	return cmp.Or(email, needs("TERSE_TLS_LISTEN", c.TLSListen, "TERSE_ACME_DIRECTORY", c.ACMEDirectory),
		webAddress("TERSE_ACME_DIRECTORY", c.ACMEDirectory))
}
