package harness

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	// patience is generous because it is spent only by a test that is about to fail.
	patience = 30 * time.Second
	// commandPatience allows for a command that makes hundreds of commits on a slow disk.
	commandPatience = 3 * time.Minute
	pollInterval    = 20 * time.Millisecond
)

// Eventually waits for background work to make get return want.
func Eventually[T comparable](t testing.TB, want T, get func() T) {
	t.Helper()
	got := get()
	for deadline := time.Now().Add(patience); got != want && time.Now().Before(deadline); got = get() {
		time.Sleep(pollInterval)
	}
	require.Equal(t, want, got, "still not so after %s", patience)
}

// Drains waits for long work, which may take any time in all as long as what is left of it keeps shrinking.
func Drains(t testing.TB, left func() int) {
	t.Helper()
	for before := left(); before > 0; before = left() {
		Eventually(t, true, func() bool { return left() < before })
	}
}

// AtOnce releases n calls together, and returns their results in order.
func AtOnce[T any](n int, call func(i int) T) []T {
	results := make([]T, n)
	start := make(chan struct{})
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() {
			<-start
			results[i] = call(i)
		})
	}
	close(start)
	calls.Wait()
	return results
}

// InTurns makes n calls, a few at a time, so that one's wait for the disk is another's turn.
func InTurns(n int, call func(i int)) {
	const callers = 8
	AtOnce(callers, func(first int) bool {
		for i := first; i < n; i += callers {
			call(i)
		}
		return true
	})
}
