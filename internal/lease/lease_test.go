package lease

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"terse/models"
)

type queue struct {
	t       *testing.T
	db      *models.DB
	kind    Kind
	elapsed atomic.Int64
}

func newQueue(t *testing.T, length time.Duration) *queue {
	t.Helper()
	q, start := &queue{t: t, kind: Kind{Table: "work", Key: "name", Until: "leased_until", Length: length}}, time.Now()
	now := func() time.Time { return start.Add(time.Duration(q.elapsed.Load())) }
	db, err := models.Open(t.Context(), models.Options{DataDir: t.TempDir(), Now: now})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	require.NoError(t, db.Write(t.Context(), func(tx *models.Tx) error {
		if err := tx.Exec("CREATE TABLE work (name TEXT, leased_until DATETIME)").Error; err != nil {
			return err
		}
		return tx.Exec("INSERT INTO work VALUES ('a', ?), ('b', ?)", db.Now(), db.Now()).Error
	}))
	q.db = db
	return q
}

func (q *queue) take(name string) *Lease {
	q.t.Helper()
	taken, err := Take(q.t.Context(), q.db, q.kind, name)
	require.NoError(q.t, err)
	return taken
}

func TestARowHasOneHolderUntilItIsReleased(t *testing.T) {
	q := newQueue(t, time.Minute)
	unmet, err := Take(t.Context(), q.db, q.kind, "a", gorm.Expr("name = ?", "b"))
	require.NoError(t, err)
	require.Nil(t, unmet)

	first := q.take("a")
	require.NotNil(t, first)
	require.Nil(t, q.take("a"))
	require.NotNil(t, q.take("b"))
	require.NoError(t, first.Release(t.Context()))
	require.NotNil(t, q.take("a"))
	require.Nil(t, q.take("b"))
}

func TestALeaseThatHasPassedOnChangesNothing(t *testing.T) {
	q := newQueue(t, time.Minute)
	late := q.take("a")
	q.elapsed.Add(int64(50 * time.Second))
	require.NoError(t, q.db.Write(t.Context(), late.Renew))
	q.elapsed.Add(int64(50 * time.Second))
	require.Nil(t, q.take("a"))

	q.elapsed.Add(int64(10 * time.Second))
	next := q.take("a")
	require.NotNil(t, next)
	require.NoError(t, q.db.Write(t.Context(), late.Renew))
	require.NoError(t, late.Release(t.Context()))
	require.Nil(t, q.take("a"))
	require.NoError(t, next.Release(t.Context()))
	require.NotNil(t, q.take("a"))
}

func TestALeaseIsRenewedInTheBackground(t *testing.T) {
	q := newQueue(t, 30*time.Millisecond)
	held := q.take("a")
	stop := held.KeepRenewing(t.Context())
	q.elapsed.Add(int64(time.Hour))
	require.Eventually(t, func() bool {
		var renewed int64
		return q.db.Read(t.Context()).Table("work").Where("leased_until > ?", q.db.Now()).Count(&renewed).Error == nil && renewed == 1
	}, 30*time.Second, 5*time.Millisecond)
	stop()
	require.Nil(t, q.take("a"))
	require.NoError(t, held.Release(t.Context()))
	require.NotNil(t, q.take("a"))
}
