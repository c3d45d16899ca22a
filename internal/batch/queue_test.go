package batch_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"terse/internal/batch"
)

func TestCallersWhoWaitShareTheNextBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		var batches [][]int
		queue := batch.Queue[string, int]{Max: 3, Run: func(_ string, work []int) error {
			<-release
			batches = append(batches, work)
			return nil
		}}
		var callers sync.WaitGroup
		for n := range 6 {
			callers.Go(func() { require.NoError(t, queue.Do("key", n)) })
			synctest.Wait()
		}
		close(release)
		callers.Wait()
		require.Equal(t, [][]int{{0}, {1, 2, 3}, {4, 5}}, batches)
	})
}

func TestABacklogBehindSlowBatchesIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := batch.Queue[string, int]{Max: 1, Patience: 5 * time.Second, Run: func(string, []int) error {
			time.Sleep(3 * time.Second)
			return nil
		}}
		started, errs := time.Now(), make([]error, 5)
		var callers sync.WaitGroup
		for n := range errs {
			callers.Go(func() { errs[n] = queue.Do("key", n) })
			synctest.Wait()
		}
		callers.Wait()
		require.Equal(t, []error{nil, nil, batch.ErrOverdue, batch.ErrOverdue, batch.ErrOverdue}, errs)
		require.Equal(t, 6*time.Second, time.Since(started))
		require.NoError(t, queue.Do("key", 0))
	})
}

func TestAPanicFailsOnlyItsBatch(t *testing.T) {
	queue := batch.Queue[string, int]{Max: 1, Run: func(_ string, work []int) error {
		_ = 1 / work[0]
		return nil
	}}
	require.ErrorContains(t, queue.Do("key", 0), "divide by zero")
	require.NoError(t, queue.Do("key", 1))
}
