package accounts

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/auth"
	"terse/internal/fault"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAPIKeyIsStoredHashedAndRevokedOnlyByItsOwner(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	pat, sam, keys := app.User("pat@example.com"), app.User("sam@example.com"), app.Server.Keys
	listed, err := keys.List(t.Context(), pat.Actor)
	require.NoError(t, err)
	require.Len(t, listed, 1)
	key := listed[0]
	require.Equal(t, pat.Key[:10], key.Prefix)
	for _, stored := range support.StoredRows[models.APIKey](t, app) {
		require.NotContains(t, string(stored.TokenHash), pat.Key[10:])
	}
	for _, wrong := range []string{key.Prefix, pat.Key + "A", strings.ToLower(pat.Key), "nonsense"} {
		app.WithHeader("Authorization", "Bearer "+wrong).Get("/v1/me").ExpectProblem(http.StatusUnauthorized, "unauthorized")
	}

	require.True(t, fault.Is(keys.Revoke(t.Context(), sam.Actor, key.ID), fault.NotFound))
	require.Equal(t, pat.Email, pat.Me().Email)
	require.NoError(t, keys.Revoke(t.Context(), pat.Actor, key.ID))
	pat.Get("/v1/me").ExpectProblem(http.StatusUnauthorized, "unauthorized")
	require.Equal(t, sam.Email, sam.Me().Email)

	for _, name := range []string{" ", "two\nlines", "nul\x00", "\xff", strings.Repeat("é", 61)} {
		_, err := keys.Create(t.Context(), pat.Actor, name, auth.ReadWrite)
		require.True(t, fault.Is(err, fault.Invalid), "%q", name)
	}
}

func TestAPIKeyUseIsNotedOnlyNowAndThen(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	start := time.Now().Truncate(time.Second)
	app.Clock.Freeze(start)
	pat := app.User("pat@example.com")
	require.Nil(t, support.StoredRows[models.APIKey](t, app)[0].LastUsedAt)
	for _, step := range []struct{ used, noted time.Duration }{{0, 0}, {299 * time.Second, 0}, {5 * time.Minute, 5 * time.Minute}} {
		app.Clock.Freeze(start.Add(step.used))
		pat.Me()
		require.Equal(t, step.noted, support.StoredRows[models.APIKey](t, app)[0].LastUsedAt.Sub(start))
	}
}
