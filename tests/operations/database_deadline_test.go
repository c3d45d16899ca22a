package operations

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/models"
	"terse/tests/support"
)

func TestAChangeOfLifetimeIsSavedAfterItsCallerHangsUp(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	link, heir := pat.Shorten(support.SomePage), app.User("heir@example.com")
	hangUpAfter := func(work func(*models.Tx) error) error {
		ctx, hangUp := context.WithCancel(t.Context())
		defer hangUp()
		return app.Server.DB.Write(ctx, func(tx *models.Tx) error {
			defer hangUp()
			return work(tx)
		})
	}
	expires := func() bool {
		var saved models.Link
		require.NoError(t, app.Server.DB.Read(t.Context()).Where("code = ?", link.Code).Take(&saved).Error)
		return saved.ExpiresAt != nil
	}

	err := hangUpAfter(func(tx *models.Tx) error { return tx.Exec("UPDATE links SET expires_at = NULL").Error })
	require.ErrorIs(t, err, context.Canceled)
	require.True(t, expires(), "any other write is rolled back")

	require.NoError(t, hangUpAfter(func(tx *models.Tx) error {
		_, _, err := app.Server.Plans.Move(tx, pat.Actor.UserID, "premium")
		return err
	}))
	require.False(t, expires())

	require.NoError(t, hangUpAfter(func(tx *models.Tx) error {
		workspace := models.Workspace{ID: pat.Actor.WorkspaceID}
		locking := tx.Locking().Take(&workspace).Error
		_, err := app.Server.Plans.Hand(tx, workspace, heir.Actor.UserID)
		return errors.Join(locking, err)
	}))
	require.True(t, expires())
}

// contextSpy is a query's parameter that notes the context which the query runs in.
type contextSpy struct{ seen chan context.Context }

func (s contextSpy) GormValue(ctx context.Context, _ *gorm.DB) clause.Expr {
	s.seen <- ctx
	return gorm.Expr("1")
}

func TestAQueryKeepsNoTimerOnceItIsAnswered(t *testing.T) {
	t.Parallel()
	app, _ := support.StartFree(t)
	spy := contextSpy{seen: make(chan context.Context, 2)}
	job := models.WithCallTimeout(t.Context(), models.JobTimeout)
	query := app.Server.DB.Read(job).Model(&models.Tier{}).Where("id = ?", spy)
	for range 2 {
		var tiers int64
		require.NoError(t, query.Count(&tiers).Error)
		require.EqualValues(t, 1, tiers)
		require.ErrorIs(t, (<-spy.seen).Err(), context.Canceled)
	}
}

// pgx says this of a connection that is cut while it waits for an answer, as those to a frozen server are.
func TestAConnectionCutInMidQueryCountsAsAnOutage(t *testing.T) {
	t.Parallel()
	require.True(t, models.Away(fmt.Errorf("spending a click: %w", pgconn.ErrConnClosed)))
}
