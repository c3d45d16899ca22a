package ratelimit

import (
	"context"
	"strconv"
	"time"

	"terse/app/access"
)

// imports counts files, and pulls from a Shlink. Their rows are held to the quota, and not to the rate of creates.
var imports = Policy{Name: "imports", Limit: 60, Window: time.Hour, rule: "One account may start %d imports an hour."}

// Import spends one upload of the user's allowance.
func (s *Service) Import(ctx context.Context, actor access.Actor) error {
	if actor.Unmetered {
		return nil
	}
	return s.spend(ctx, imports, strconv.FormatInt(actor.UserID, 10), 1)
}
