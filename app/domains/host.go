package domains

import (
	"cmp"
	"net/netip"
	"strings"

	"terse/app/destination"
	"terse/internal/fault"
	"terse/models"
)

const (
	proofLabel   = "_terse."
	maxHostBytes = 253 - len(proofLabel)
)

// ParseHost accepts a public domain name, alone or as the address of its root, and returns it in punycode.
func ParseHost(typed string) (string, error) {
	url, err := destination.Parse(typed)
	if err != nil || url.Port != "" || url.Path != "/" || strings.Contains(typed, "#") || strings.Contains(url.Host, "_") {
		return "", fault.New(fault.Invalid, "Enter a domain name alone, such as go.example.com, with no port or path.")
	}
	_, notAddress := netip.ParseAddr(strings.Trim(url.Host, "[]"))
	switch {
	case notAddress == nil || url.Private() || url.PublicSuffix():
		return "", fault.New(fault.Invalid, "%s is not a public domain name. Enter one that you own, such as go.example.com.", url.Host)
	case len(url.Host) > maxHostBytes:
		return "", fault.New(fault.Invalid, "A domain has %d characters at most, and this one has %d.", maxHostBytes, len(url.Host))
	}
	return url.Host, nil
}

// Record is a DNS record that a domain's owner sets.
type Record struct {
	Type  string `json:"type" enum:"TXT,CNAME,A,AAAA"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Records are the proof of a claim, and the record that brings its visitors here.
func (s *Service) Records(domain *models.Domain) []Record {
	pointer := Record{Type: "CNAME", Name: domain.Host, Value: cmp.Or(s.target, s.hosts.Address.Host)}
	if address, _ := netip.ParseAddr(pointer.Value); address.Is4() {
		pointer.Type = "A"
	} else if address.Is6() {
		pointer.Type = "AAAA"
	}
	return []Record{{Type: "TXT", Name: proofLabel + domain.Host, Value: domain.Token}, pointer}
}
