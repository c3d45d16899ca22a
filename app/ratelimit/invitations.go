package ratelimit

import (
	"context"
	"strconv"
	"time"

	"terse/app/access"
)

// invitations keeps inviting and revoking in turn from becoming a way to send mail in bulk.
var invitations = Policy{Name: "invitations", Limit: 50, Window: time.Hour, rule: "One account may make %d invitations an hour."}

// Invite spends one invitation of the user's allowance.
func (s *Service) Invite(ctx context.Context, actor access.Actor) error {
	return s.spend(ctx, invitations, strconv.FormatInt(actor.UserID, 10), 1)
}
