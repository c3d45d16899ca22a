package site

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/net/idna"

	"terse/internal/text"
)

// The rules on sign-up.
const (
	SignUpOpen   = "open"
	SignUpInvite = "invite"
)

// Admits reports whether someone may have an account without an invitation. The address is empty unless it is vouched for.
func (s *Site) Admits(vouchedEmail string) bool {
	if s.SignUp != SignUpOpen || s.SignUpDomains == "" {
		return s.SignUp == SignUpOpen
	}
	// Punycode maps no character onto another, so a look-alike domain stays different.
	domain, err := idna.Punycode.ToASCII(text.EmailKey(vouchedEmail[strings.LastIndex(vouchedEmail, "@")+1:]))
	return err == nil && slices.Contains(Lines(s.SignUpDomains), domain)
}

// SignUpRule says who can have an account, and whom everyone else should ask. It is empty if anyone can.
func (s *Site) SignUpRule() string {
	const domainsNamed = 3
	rule := "Accounts on " + s.Name + " are by invitation."
	if domains := Lines(s.SignUpDomains); s.SignUp == SignUpOpen {
		if len(domains) == 0 {
			return ""
		}
		where := "one of its own domains"
		if len(domains) <= domainsNamed {
			where = english.WordSeries(domains, "or")
		}
		rule = "An account on " + s.Name + " takes a verified address at " + where + ", or an invitation."
	}
	return rule + " Ask " + s.WhomToAsk() + " to invite you."
}

// WhomToAsk is the support address or, with none, a description: an admin's own address is not for strangers.
func (s *Site) WhomToAsk() string { return cmp.Or(s.SupportEmail, "an admin of "+s.Name) }
