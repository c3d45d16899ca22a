// Package ratelimit holds callers to their rates, by user and by address, and sheds costly work when the node is overloaded.
package ratelimit

import (
	"context"
	"net/netip"
	"strconv"
	"time"

	"github.com/ulule/limiter/v3"

	"terse/app/access"
	"terse/app/plans"
)

const (
	createWindow    = 30 * time.Second
	ipv6NetworkBits = 64
)

var (
	addressCreates = Policy{Name: "address-creates", Limit: 200, Window: createWindow, rule: "One address may make %d links in 30 seconds."}
	signIns        = Policy{Name: "sign-in", Limit: 30, Window: time.Minute, rule: "One address may take %d steps of signing in a minute."}
	reports        = Policy{Name: "reports", Limit: 10, Window: time.Hour, rule: "One address may send %d reports an hour."}
	// requests leaves room for an office behind one address, whose live views each poll once a second.
	requests = Policy{Name: "requests", Limit: 6000, Window: time.Minute, rule: "One address may send %d requests a minute."}
)

// Service applies the rate limits.
type Service struct {
	enabled bool
	store   limiter.Store
	buckets *buckets
	// refusedVisits stays on the node, like the buckets.
	refusedVisits limiter.Store
	plans         *plans.Service
	now           func() time.Time
}

// New returns the service. If it is not enabled, it allows everything.
func New(enabled bool, plans *plans.Service, now func() time.Time) *Service {
	return &Service{
		enabled: enabled, store: newLocalStore(now), buckets: newBuckets(), refusedVisits: newLocalStore(now), plans: plans, now: now,
	}
}

// Create spends n creates of the user's allowance, and of the address's. Each destination that is checked counts as one.
func (s *Service) Create(ctx context.Context, actor access.Actor, n int) error {
	if !s.enabled || actor.Unmetered || n == 0 {
		return nil
	}
	tier, err := s.plans.TierOf(ctx, actor.WorkspaceID)
	if err != nil {
		return err
	}
	creates := Policy{
		Name: "creates", Limit: int64(tier.CreateRate), Window: createWindow, rule: "The " + tier.Name + " tier may make %d links in 30 seconds.",
	}
	// The user's comes first, so that one user's refused requests do not use up their neighbours' allowance.
	if err := s.spend(ctx, creates, strconv.FormatInt(actor.UserID, 10), int64(n)); err != nil {
		return err
	}
	return s.spend(ctx, addressCreates, Network(actor.Address).String(), int64(n))
}

// CreateAnonymously spends one create by each of the hashes that stand for a caller with no account.
func (s *Service) CreateAnonymously(ctx context.Context, rate int, addressHash, browserHash string) error {
	creates := Policy{
		Name: "creates", Limit: int64(rate), Window: createWindow, rule: "Without an account, you may make %d links in 30 seconds.",
	}
	if err := s.spend(ctx, creates, "address:"+addressHash, 1); err != nil {
		return err
	}
	creates.Name = "browser-creates"
	return s.spend(ctx, creates, browserHash, 1)
}

// SignIn spends one step of signing in.
func (s *Service) SignIn(ctx context.Context, address netip.Addr) error {
	return s.spend(ctx, signIns, Network(address).String(), 1)
}

// Report spends one report of a link.
func (s *Service) Report(ctx context.Context, address netip.Addr) error {
	return s.spend(ctx, reports, Network(address).String(), 1)
}

// Request spends one request for a page or to the API.
func (s *Service) Request(ctx context.Context, address netip.Addr) error {
	return s.spend(ctx, requests, Network(address).String(), 1)
}

// Network is the address by which a caller is limited. An IPv6 customer has a whole /64.
func Network(address netip.Addr) netip.Addr {
	if !address.Is6() {
		return address
	}
	return netip.PrefixFrom(address, ipv6NetworkBits).Masked().Addr()
}
