// Package limits holds callers to their rates, by user and by address.
package limits

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"strconv"
	"time"

	"github.com/ulule/limiter/v3"

	"terse/app/accounts"
	"terse/app/fault"
	"terse/app/plans"
)

const (
	createWindow      = 30 * time.Second
	createsPerAddress = 200
	penaltyPerRefusal = 2 * time.Second
	maxJitterSeconds  = 3
	ipv6NetworkBits   = 64
)

// refusals counts how often a caller has been turned away lately, up to the most that adds to their wait.
var refusals = limiter.Rate{Period: 10 * time.Minute, Limit: 150}

// Service applies the rate limits.
type Service struct {
	enabled bool
	store   limiter.Store
	buckets *buckets
	plans   *plans.Service
	now     func() time.Time
}

// New returns the service. If it is not enabled, it allows everything.
func New(enabled bool, plans *plans.Service, now func() time.Time) *Service {
	return &Service{enabled: enabled, store: newLocalStore(now), buckets: newBuckets(), plans: plans, now: now}
}

// Create spends one create of the user's allowance, and one of the address's.
func (s *Service) Create(ctx context.Context, actor accounts.Actor, address netip.Addr) error {
	if !s.enabled {
		return nil
	}
	tier, err := s.plans.TierOf(ctx, actor.WorkspaceID)
	if err != nil {
		return err
	}
	// The user's comes first, so that one user's refused requests do not use up their neighbours' allowance.
	if err := s.spend(ctx, "creates:user:"+strconv.FormatInt(actor.UserID, 10), int64(tier.CreateRate), "The "+tier.Name+" tier"); err != nil {
		return err
	}
	return s.spend(ctx, "creates:address:"+Network(address).String(), createsPerAddress, "One address")
}

func (s *Service) spend(ctx context.Context, key string, limit int64, who string) error {
	state, err := limiter.New(s.store, limiter.Rate{Period: createWindow, Limit: limit}).Get(ctx, key)
	if err != nil || !state.Reached {
		return err
	}
	refused, err := limiter.New(s.store, refusals).Get(ctx, "refused:"+key)
	if err != nil {
		return err
	}
	// Reset is rounded down to a second. Jitter keeps refused callers from all returning at once.
	wait := time.Duration(state.Reset-s.now().Unix()+1+rand.Int64N(maxJitterSeconds+1))*time.Second +
		time.Duration(refused.Limit-refused.Remaining-1)*penaltyPerRefusal
	refusal := fault.New(fault.RateLimited, "%s may make %d links in %.0f seconds. Try again in %.0f seconds.",
		who, limit, createWindow.Seconds(), wait.Seconds())
	refusal.RetryAfter = wait
	return refusal
}

// Network is the address by which a caller is limited. An IPv6 customer has a whole /64.
func Network(address netip.Addr) netip.Addr {
	if !address.Is6() {
		return address
	}
	return netip.PrefixFrom(address, ipv6NetworkBits).Masked().Addr()
}
