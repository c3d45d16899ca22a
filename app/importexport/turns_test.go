package importexport

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
)

func TestOneUserHoldsOneReaderAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const pat, sam = 1, 2
		turns, taken := newTurns(), make(chan error, 2)
		patDone, err := turns.take(t.Context(), pat)
		require.NoError(t, err)
		impatient, hangUp := context.WithCancel(t.Context())
		for _, ctx := range []context.Context{impatient, t.Context()} {
			go func() {
				_, err := turns.take(ctx, pat)
				taken <- err
			}()
		}
		synctest.Wait()
		require.Empty(t, taken)
		_, err = turns.take(t.Context(), sam)
		require.NoError(t, err)

		hangUp()
		require.ErrorIs(t, <-taken, context.Canceled)
		patDone()
		require.NoError(t, <-taken)
	})
}
