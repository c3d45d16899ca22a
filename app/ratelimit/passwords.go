package ratelimit

import (
	"context"
	"net/netip"
	"strconv"
	"time"

	"github.com/ulule/limiter/v3"
)

var (
	addressGuesses = Policy{
		Name: "guesses", Limit: 5, Window: 5 * time.Minute, rule: "One address may try %d wrong passwords on a link in 5 minutes.",
	}
	linkGuesses = Policy{
		Name: "link-guesses", Limit: 100, Window: 5 * time.Minute, rule: "This link has had %d wrong passwords in 5 minutes.",
	}
)

// Guess runs one try at a link's password, if there is one left. It is spent first, so that tries sent
// at once cannot pass the limit together, and given back unless it was wrong. Switching rate limits off does not lift it.
func (s *Service) Guess(ctx context.Context, linkID int64, address netip.Addr, try func() (right bool, err error)) (right bool, err error) {
	link := strconv.FormatInt(linkID, 10)
	// The address comes first, so that one guesser cannot shut the link for everyone.
	counted := []struct {
		policy Policy
		caller string
	}{{addressGuesses, link + ":" + Network(address).String()}, {linkGuesses, link}}
	for _, c := range counted {
		defer func() {
			if right || err != nil { // If giving it back fails, the caller has one try fewer for a while.
				_, _ = s.store.Increment(ctx, c.policy.key(c.caller), -1, limiter.Rate{Period: c.policy.Window, Limit: c.policy.Limit})
			}
		}()
		if err := s.enforce(ctx, c.policy, c.caller, 1); err != nil {
			return false, err
		}
	}
	return try()
}
