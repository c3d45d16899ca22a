package ratelimit

import (
	"context"
	"strconv"
	"time"

	"terse/app/access"
)

// deliveries keeps the test button from becoming a way to flood someone else's server.
var deliveries = Policy{
	Name: "deliveries", Limit: 60, Window: time.Minute, rule: "One account may test or resend %d webhook deliveries a minute.",
}

// Deliver spends one test or resend of the user's allowance.
func (s *Service) Deliver(ctx context.Context, actor access.Actor) error {
	return s.spend(ctx, deliveries, strconv.FormatInt(actor.UserID, 10), 1)
}
