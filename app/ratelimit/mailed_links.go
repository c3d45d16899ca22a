package ratelimit

import (
	"context"
	"encoding/hex"
	"net/netip"
	"strings"
	"time"

	"terse/internal/text"
	"terse/models"
)

// The window is a link's lifetime, so someone whose allowance a stranger has spent has a link that still works.
const mailedLinkWindow = 15 * time.Minute

var (
	linksByCaller = Policy{
		Name: "mailed-links", Limit: 20, Window: mailedLinkWindow, rule: "One network address may ask for %d links by e-mail in 15 minutes.",
	}
	linksToMailbox = Policy{
		Name: "mailbox-links", Limit: 5, Window: mailedLinkWindow, rule: "One e-mail address may be sent %d links in 15 minutes.",
	}
)

// MailLink spends one request for a link of some kind. Spellings with a +tag share one allowance, or they could flood a mailbox.
// The plain address has its own, since a link to another spelling does not sign its holder in.
func (s *Service) MailLink(ctx context.Context, caller netip.Addr, kind, email string) error {
	if err := s.spend(ctx, linksByCaller, Network(caller).String(), 1); err != nil {
		return err
	}
	if plus, at := strings.Index(email, "+"), strings.LastIndex(email, "@"); 0 <= plus && plus < at {
		email = email[:plus+1] + email[at:]
	}
	// A hash keeps the address out of Redis.
	return s.spend(ctx, linksToMailbox, hex.EncodeToString(models.HashToken(kind+" "+text.EmailKey(email))), 1)
}
