package ui

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestRelativeTimesRoundToTheNearestUnit(t *testing.T) {
	t.Parallel()
	now := time.Date(2031, 3, 1, 12, 0, 0, 0, time.UTC)
	for gap, want := range map[time.Duration]string{
		0:                         "just now",
		30 * time.Second:          "in under a minute",
		-time.Minute:              "1 minute ago",
		-time.Hour + time.Second:  "1 hour ago",
		day - time.Minute:         "in 1 day",
		30*day - time.Second:      "in 30 days",
		-100 * day:                "3 months ago",
		2*365*day - 3*time.Second: "in 2 years",
	} {
		require.Equal(t, want, Moment{At: now.Add(gap), Now: now}.Relative(), gap)
	}
}

func TestCompactCountsNeverOverstate(t *testing.T) {
	t.Parallel()
	for count, want := range map[int64]string{0: "0", 9_999: "9,999", 10_000: "10k", 12_399: "12.3k", 999_999: "999.9k", 1_000_000: "1M"} {
		require.Equal(t, want, Compact(count))
	}
}
