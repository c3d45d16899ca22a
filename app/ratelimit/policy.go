package ratelimit

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/ulule/limiter/v3"

	"terse/internal/fault"
)

const (
	penaltyPerRefusal = 2 * time.Second
	maxJitterSeconds  = 3
)

// refusals counts how often a caller has been turned away lately, up to the most that adds to their wait.
var refusals = limiter.Rate{Period: 10 * time.Minute, Limit: 150}

// Policy allows so many of something in a window that opens with the first.
type Policy struct {
	Name   string
	Limit  int64
	Window time.Duration
	// rule is the policy as a sentence, with a place for the limit.
	rule string
}

// Allowance is what a caller has left under a policy.
type Allowance struct {
	Policy
	Remaining int64
	RefillsIn time.Duration
}

type watcherKey struct{}

// Watch has each allowance that is drawn on under the context passed to tell.
func Watch(ctx context.Context, tell func(Allowance)) context.Context {
	return context.WithValue(ctx, watcherKey{}, tell)
}

func (s *Service) spend(ctx context.Context, policy Policy, caller string, n int64) error {
	if !s.enabled {
		return nil
	}
	return s.enforce(ctx, policy, caller, n)
}

func (p Policy) key(caller string) string { return p.Name + ":" + caller }

func (s *Service) enforce(ctx context.Context, policy Policy, caller string, n int64) error {
	if n > policy.Limit {
		return fault.New(fault.Invalid, policy.rule+" Send fewer at once. With every destination of each link, this request counts as %d.",
			policy.Limit, n)
	}
	key, window := policy.key(caller), limiter.New(s.store, limiter.Rate{Period: policy.Window, Limit: policy.Limit})
	state, err := window.Increment(ctx, key, n)
	reached := state.Reached
	if err == nil && reached && n > 1 { // A batch that does not fit leaves the room for a smaller one.
		state, err = window.Increment(ctx, key, -n)
	}
	if err != nil {
		return err
	}
	// Reset is rounded down to a second.
	refillsIn := time.Duration(state.Reset-s.now().Unix()+1) * time.Second
	if tell, watched := ctx.Value(watcherKey{}).(func(Allowance)); watched {
		tell(Allowance{Policy: policy, Remaining: state.Remaining, RefillsIn: min(refillsIn, policy.Window)})
	}
	if !reached {
		return nil
	}
	refused, err := limiter.New(s.store, refusals).Get(ctx, "refused:"+key)
	if err != nil {
		return err
	}
	return Refusal(fmt.Sprintf(policy.rule, policy.Limit), refillsIn+time.Duration(refused.Limit-refused.Remaining-1)*penaltyPerRefusal)
}

// Refusal tells a caller to wait at least so long. Jitter keeps those who were refused from all returning at once.
func Refusal(reason string, wait time.Duration) error {
	wait = roundUp(wait, time.Second) + time.Duration(rand.IntN(maxJitterSeconds+1))*time.Second
	unit, name := time.Second, "second"
	if wait > 2*time.Hour {
		unit, name = time.Hour, "hour"
	} else if wait > 2*time.Minute {
		unit, name = time.Minute, "minute"
	}
	refusal := fault.New(fault.RateLimited, "%s Try again in %s.", reason, english.Plural(int(roundUp(wait, unit)/unit), name, ""))
	refusal.RetryAfter = wait
	return refusal
}

func roundUp(d, unit time.Duration) time.Duration { return (d + unit - 1).Truncate(unit) }
