package tests

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/accounts"
	"terse/app/plans"
	"terse/tests/harness"
)

func moveToTier(t *testing.T, app *harness.App, user *harness.User, tier string) {
	t.Helper()
	_, err := app.Server.Accounts.Set(t.Context(), user.Email, accounts.Changes{Tier: &tier})
	require.NoError(t, err)
}

func requireOverQuota(response *harness.Response) string {
	return response.ExpectProblem(http.StatusForbidden, "quota-exceeded")
}

// storedURLCount reads the count behind /v1/me, which shows expired links as released before they are.
func storedURLCount(t *testing.T, app *harness.App, user *harness.User) (count int) {
	t.Helper()
	require.NoError(t, app.Server.DB.Read(t.Context()).Raw("SELECT url_count FROM users WHERE id = ?", user.Actor.UserID).Scan(&count).Error)
	return count
}

func TestFreeTierHoldsTenLinks(t *testing.T) {
	t.Parallel()
	app, user := startFree(t)
	links := shortenMany(user, 10)

	require.Contains(t, requireOverQuota(user.Create(harness.Fields{"long_url": somePage})), "10")
	requireOverQuota(askForAlias(user, "extra"))
	app.User("other@example.com").Alias("extra", somePage)

	// None of these needs a new slot.
	user.Create(harness.Fields{"long_url": links[0].LongURL}).Expect(http.StatusOK)
	user.Renew(links[0].Code).Expect(http.StatusOK)
	user.Edit(links[0].Code, harness.Fields{"long_url": "https://example.org/", "custom_alias": "moved"}).Expect(http.StatusOK)
	require.Equal(t, 10, user.Me().URLCount)

	user.Delete(links[1].Code).Expect(http.StatusNoContent)
	user.Shorten(somePage)
	requireOverQuota(askForAlias(user, "again"))
}

func TestPremiumLinksHaveNoEnd(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	link := user.Shorten(somePage)
	require.Nil(t, link.ExpiresAt)
	require.Nil(t, user.Renew(link.Code).Expect(http.StatusOK).Link().ExpiresAt)
	app.Clock.Advance(3650 * oneDay)
	app.Visit(link.Code).ExpectRedirect(somePage)
	require.Equal(t, harness.Me{Email: user.Email, Tier: "premium", URLCount: 1, URLLimit: 10_000}, user.Me())
}

func TestExpiredLinkFreesItsSlotAtOnce(t *testing.T) {
	t.Parallel()
	app, user := startFree(t)
	shortenMany(user, 9)
	expired := shortenUntil(user, app.Clock.Now().Add(time.Second))
	requireOverQuota(askForAlias(user, "early"))

	app.Clock.Advance(time.Second)
	require.Equal(t, 9, user.Me().URLCount)
	user.Shorten(somePage)

	user.Delete(expired.Code).Expect(http.StatusNoContent)
	require.Equal(t, 10, user.Me().URLCount)
	requireOverQuota(askForAlias(user, "late"))
}

func TestExpiredLinkIsReleasedThenPurgedAfterThirtyDays(t *testing.T) {
	t.Parallel()
	app, user := startFree(t)
	user.Alias("flyer", somePage)
	app.Visit("flyer").ExpectRedirect(somePage)
	user.AwaitClicks("flyer", 1)
	app.Clock.Advance(2 * oneDay)
	user.Alias("later", somePage)

	app.Clock.Advance(29 * oneDay)
	harness.Eventually(t, 1, func() int { return storedURLCount(t, app, user) })
	kept := user.Link("flyer")
	require.Equal(t, "expired", kept.Status)
	require.Equal(t, 1, kept.Clicks)

	app.Clock.Advance(30 * oneDay)
	harness.Eventually(t, http.StatusNotFound, func() int { return user.Get(harness.LinkPath("flyer")).Status })
	harness.Eventually(t, 0, func() int { return storedURLCount(t, app, user) })
	require.Equal(t, []string{"later"}, codesOf(user.List("").Items), "it expired only 29 days ago")

	app.Visit("flyer").Expect(http.StatusGone)
	askForAlias(app.User("stranger@example.com"), "flyer").ExpectProblem(http.StatusConflict, "alias-taken")
	require.Zero(t, user.Alias("flyer", somePage).Clicks)
	app.MustRun("doctor")
}

func TestRevivingALinkNeedsASlot(t *testing.T) {
	t.Parallel()
	for name, revive := range map[string]func(user *harness.User, code string, now time.Time) *harness.Response{
		"renew": func(user *harness.User, code string, _ time.Time) *harness.Response { return user.Renew(code) },
		"extend": func(user *harness.User, code string, now time.Time) *harness.Response {
			return user.Edit(code, harness.Fields{"expiration_date": now.Add(oneDay)})
		},
		"clear the date": func(user *harness.User, code string, _ time.Time) *harness.Response {
			return user.Edit(code, harness.Fields{"expiration_date": nil})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, user := startFree(t)
			code := shortenUntil(user, app.Clock.Now().Add(time.Hour)).Code
			app.Clock.Advance(time.Hour)
			others := shortenMany(user, 10)

			requireOverQuota(revive(user, code, app.Clock.Now()))
			require.Equal(t, "expired", user.Edit(code, harness.Fields{"title": "Needs no slot"}).Expect(http.StatusOK).Link().Status)
			app.Visit(code).Expect(http.StatusGone)

			user.Delete(others[0].Code).Expect(http.StatusNoContent)
			revived := revive(user, code, app.Clock.Now()).Expect(http.StatusOK).Link()
			require.NotNil(t, revived.ExpiresAt, "a free link always has an end")
			app.Visit(code).ExpectRedirect(somePage)
			require.Equal(t, 10, user.Me().URLCount)
			require.Equal(t, 10, storedURLCount(t, app, user))
		})
	}
}

func TestUpgradeLiftsOnlyTheExpiryThatTheTierImposed(t *testing.T) {
	t.Parallel()
	app, user := startFree(t)
	imposed, chosen := user.Shorten(somePage), shortenUntil(user, app.Clock.Now().Add(30*oneDay))
	app.Clock.Advance(30*oneDay - time.Second)
	app.Visit(imposed.Code).ExpectRedirect(somePage)

	moveToTier(t, app, user, "premium")
	require.Nil(t, user.Link(imposed.Code).ExpiresAt)
	require.Equal(t, chosen.ExpiresAt, user.Link(chosen.Code).ExpiresAt)

	app.Clock.Advance(time.Second)
	app.Visit(imposed.Code).ExpectRedirect(somePage)
	app.Visit(chosen.Code).Expect(http.StatusGone)
	shortenMany(user, 11)
}

func TestDowngradeKillsNothingAtOnceAndCanBeUndone(t *testing.T) {
	t.Parallel()
	app, user := startFree(t)
	moveToTier(t, app, user, "premium")
	links := shortenMany(user, 10)
	soon := shortenUntil(user, app.Clock.Now().Add(105*oneDay))
	distant := shortenUntil(user, app.Clock.Now().Add(500*oneDay))
	app.Clock.Advance(100 * oneDay)

	moveToTier(t, app, user, "free")
	end := new(app.Clock.Now().Add(30 * oneDay))
	require.Equal(t, harness.Me{Email: user.Email, Tier: "free", URLCount: 12, URLLimit: 10}, user.Me())
	require.Equal(t, end, user.Link(links[0].Code).ExpiresAt)
	require.Equal(t, end, user.Link(distant.Code).ExpiresAt)
	require.Equal(t, soon.ExpiresAt, user.Link(soon.Code).ExpiresAt)
	for _, link := range user.List("").Items {
		app.Visit(link.Code).ExpectRedirect(link.LongURL)
	}

	// Setting the same tier again must not hand out another 30 days.
	app.Clock.Advance(oneDay)
	moveToTier(t, app, user, "free")
	require.Equal(t, end, user.Link(links[0].Code).ExpiresAt)
	requireOverQuota(user.Renew(links[0].Code))
	requireOverQuota(user.Edit(soon.Code, harness.Fields{"expiration_date": end}))
	for _, link := range links[7:] {
		requireOverQuota(askForAlias(user, "waiting"))
		user.Delete(link.Code).Expect(http.StatusNoContent)
	}
	user.Alias("waiting", somePage)

	moveToTier(t, app, user, "premium")
	require.Nil(t, user.Link(links[0].Code).ExpiresAt)
	require.Equal(t, distant.ExpiresAt, user.Link(distant.Code).ExpiresAt)
}

func TestDowngradeReachesACachedLink(t *testing.T) {
	t.Parallel()
	app, user := startFree(t)
	_, err := app.Server.Plans.SetTier(t.Context(), "trial", plans.TierChanges{Links: new(5), Days: new(1), Rate: new(20)})
	require.NoError(t, err)
	link := user.Shorten(somePage)
	app.Visit(link.Code).ExpectRedirect(somePage)
	moveToTier(t, app, user, "trial")
	app.Clock.Advance(oneDay - time.Second)
	app.Visit(link.Code).ExpectRedirect(somePage)
	app.Clock.Advance(time.Second)
	app.Visit(link.Code).Expect(http.StatusGone)
}
