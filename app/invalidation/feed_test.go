package invalidation_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/invalidation"
	"terse/app/slugs"
	"terse/models"
)

type cluster struct {
	t              *testing.T
	db             *models.DB
	now            time.Time
	writer, reader *invalidation.Feed
}

func newCluster(t *testing.T) *cluster {
	c := &cluster{t: t, now: time.Now()}
	var err error
	c.db, err = models.Open(t.Context(), models.Options{DataDir: t.TempDir(), Now: func() time.Time { return c.now }})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, c.db.Close()) })
	c.writer, err = invalidation.Open(t.Context(), c.db)
	require.NoError(t, err)
	c.reader, err = invalidation.Open(t.Context(), c.db)
	require.NoError(t, err)
	return c
}

func (c *cluster) publish(list ...models.Change) {
	require.NoError(c.t, c.db.Write(c.t.Context(), func(tx *models.Tx) error {
		c.writer.Publish(tx, list...)
		return nil
	}))
}

func key(n int) slugs.Key { return slugs.KeyOf(0, strconv.Itoa(n)) }

func TestAChangeOutdatesOnlyWhatItNamesAndOnlyEarlierReads(t *testing.T) {
	c := newCluster(t)
	c.publish(append(invalidation.Slugs(key(1)), invalidation.Owner(7))...)
	require.True(t, c.writer.Outdates(key(1), 0, 0), "the writer knows at once")
	require.False(t, c.reader.Outdates(key(1), 0, 0))

	require.NoError(t, c.reader.CatchUp(t.Context()))
	require.True(t, c.reader.Outdates(key(1), 0, 0))
	require.True(t, c.reader.Outdates(key(2), 7, 1))
	require.False(t, c.reader.Outdates(key(1), 7, 2))
	require.False(t, c.reader.Outdates(key(2), 8, 0))
}

func TestANodeThatMissedPrunedChangesTrustsNothingOlder(t *testing.T) {
	c := newCluster(t)
	c.publish(invalidation.Slugs(key(1), key(2))...)
	c.now = c.now.Add(24 * time.Hour)
	require.NoError(t, c.writer.Prune(t.Context()))

	require.NoError(t, c.reader.CatchUp(t.Context()))
	require.True(t, c.reader.Outdates(key(1), 0, 0))
	require.False(t, c.reader.Outdates(key(1), 0, 2))
}
