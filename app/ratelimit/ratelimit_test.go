package ratelimit

import (
	"net/netip"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/internal/fault"
)

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryIsBoundedUnderAMillionAddresses(t *testing.T) {
	now, before := time.Now(), liveHeap()
	s := New(true, nil, func() time.Time { return now })
	for i := range 1_000_000 {
		address := netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)})
		if s.Request(t.Context(), address) != nil || s.Visit(address, now) != nil {
			t.Fatalf("%s was refused on its first request", address)
		}
	}
	grown := liveHeap() - before
	t.Logf("the limiters hold %.1f MB", float64(grown)/1e6)
	require.Less(t, grown, int64(40e6))

	newcomer, refused := netip.MustParseAddr("203.0.113.9"), 0
	for range 100 {
		if s.Report(t.Context(), newcomer) != nil {
			refused++
		}
	}
	require.Greater(t, refused, 50, "a full table still holds back a new caller who keeps trying")
}

func TestAnAllowedVisitAllocatesNothing(t *testing.T) {
	s, address, now := New(true, nil, time.Now), netip.MustParseAddr("2001:db8::1"), time.Now()
	require.Zero(t, testing.AllocsPerRun(100, func() { _ = s.Visit(address, now) }))
}

func TestABatchThatDoesNotFitSpendsNothing(t *testing.T) {
	s := New(true, nil, time.Now)
	spend := func(n int64) error { return s.spend(t.Context(), addressCreates, "caller", n) }
	require.True(t, fault.Is(spend(201), fault.Invalid))
	require.NoError(t, spend(150))
	require.True(t, fault.Is(spend(51), fault.RateLimited))
	require.NoError(t, spend(50))
	require.True(t, fault.Is(spend(1), fault.RateLimited))
}
