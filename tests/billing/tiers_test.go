package billing

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/plans"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestFreeTierHoldsTenLinks(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	links := support.ShortenMany(user, 10)

	require.Contains(t, support.RequireOverQuota(user.Create(harness.Fields{"long_url": support.SomePage})), "10")
	support.RequireOverQuota(support.AskForAlias(user, "extra"))
	app.User("other@example.com").Alias("extra", support.SomePage)

	// None of these needs a new slot.
	user.Create(harness.Fields{"long_url": links[0].LongURL}).Expect(http.StatusOK)
	user.Renew(links[0].Code).Expect(http.StatusOK)
	user.Edit(links[0].Code, harness.Fields{"long_url": "https://example.org/", "custom_alias": "moved"}).Expect(http.StatusOK)
	require.Equal(t, 10, user.Me().URLCount)

	user.Delete(links[1].Code).Expect(http.StatusNoContent)
	user.Shorten(support.SomePage)
	support.RequireOverQuota(support.AskForAlias(user, "again"))
}

func TestPremiumLinksHaveNoEnd(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	link := user.Shorten(support.SomePage)
	require.Nil(t, link.ExpiresAt)
	require.Nil(t, user.Renew(link.Code).Expect(http.StatusOK).Link().ExpiresAt)
	app.Clock.Advance(3650 * support.OneDay)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	require.Equal(t, harness.Me{Email: user.Email, Tier: "premium", URLCount: 1, URLLimit: 10_000}, user.Me())
}

func TestExpiredLinkFreesItsSlotAtOnce(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	support.ShortenMany(user, 9)
	expired := support.ShortenUntil(user, app.Clock.Now().Add(time.Second))
	support.RequireOverQuota(support.AskForAlias(user, "early"))

	app.Clock.Advance(time.Second)
	require.Equal(t, 9, user.Me().URLCount)
	user.Shorten(support.SomePage)

	user.Delete(expired.Code).Expect(http.StatusNoContent)
	require.Equal(t, 10, user.Me().URLCount)
	support.RequireOverQuota(support.AskForAlias(user, "late"))
}

func TestExpiredLinkIsReleasedThenPurgedAfterThirtyDays(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	user.Alias("flyer", support.SomePage)
	app.Visit("flyer").ExpectRedirect(support.SomePage)
	user.AwaitClicks("flyer", 1)
	app.Clock.Advance(2 * support.OneDay)
	user.Alias("later", support.SomePage)

	app.Clock.Advance(29 * support.OneDay)
	harness.Eventually(t, 1, func() int { return support.StoredURLCount(t, app, user) })
	kept := user.Link("flyer")
	require.Equal(t, "expired", kept.Status)
	require.Equal(t, 1, kept.Clicks)

	app.Clock.Advance(30 * support.OneDay)
	harness.Eventually(t, http.StatusNotFound, func() int { return user.Get(harness.LinkPath("flyer")).Status })
	harness.Eventually(t, 0, func() int { return support.StoredURLCount(t, app, user) })
	require.Equal(t, []string{"later"}, support.CodesOf(user.List("").Items), "it expired only 29 days ago")

	app.Visit("flyer").Expect(http.StatusGone)
	support.AskForAlias(app.User("stranger@example.com"), "flyer").ExpectProblem(http.StatusConflict, "alias-taken")
	require.Zero(t, user.Alias("flyer", support.SomePage).Clicks)
	app.MustRun("doctor")
}

func TestRevivingALinkNeedsASlot(t *testing.T) {
	t.Parallel()
	for name, revive := range map[string]func(user *harness.User, code string, now time.Time) *harness.Response{
		"renew": func(user *harness.User, code string, _ time.Time) *harness.Response { return user.Renew(code) },
		"extend": func(user *harness.User, code string, now time.Time) *harness.Response {
			return user.Edit(code, harness.Fields{"expiration_date": now.Add(support.OneDay)})
		},
		"clear the date": func(user *harness.User, code string, _ time.Time) *harness.Response {
			return user.Edit(code, harness.Fields{"expiration_date": nil})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, user := support.StartFree(t)
			code := support.ShortenUntil(user, app.Clock.Now().Add(time.Hour)).Code
			app.Clock.Advance(time.Hour)
			others := support.ShortenMany(user, 10)

			support.RequireOverQuota(revive(user, code, app.Clock.Now()))
			require.Equal(t, "expired", user.Edit(code, harness.Fields{"title": "Needs no slot"}).Expect(http.StatusOK).Link().Status)
			app.Visit(code).Expect(http.StatusGone)

			user.Delete(others[0].Code).Expect(http.StatusNoContent)
			revived := revive(user, code, app.Clock.Now()).Expect(http.StatusOK).Link()
			require.NotNil(t, revived.ExpiresAt, "a free link always has an end")
			app.Visit(code).ExpectRedirect(support.SomePage)
			require.Equal(t, 10, user.Me().URLCount)
			require.Equal(t, 10, support.StoredURLCount(t, app, user))
		})
	}
}

func TestUpgradeLiftsOnlyTheExpiryThatTheTierImposed(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	imposed, chosen := user.Shorten(support.SomePage), support.ShortenUntil(user, app.Clock.Now().Add(30*support.OneDay))
	app.Clock.Advance(30*support.OneDay - time.Second)
	app.Visit(imposed.Code).ExpectRedirect(support.SomePage)

	support.MoveToTier(t, app, user, "premium")
	require.Nil(t, user.Link(imposed.Code).ExpiresAt)
	require.Equal(t, chosen.ExpiresAt, user.Link(chosen.Code).ExpiresAt)

	app.Clock.Advance(time.Second)
	app.Visit(imposed.Code).ExpectRedirect(support.SomePage)
	app.Visit(chosen.Code).Expect(http.StatusGone)
	support.ShortenMany(user, 11)
}

func TestDowngradeKillsNothingAtOnceAndCanBeUndone(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	support.MoveToTier(t, app, user, "premium")
	links := support.ShortenMany(user, 10)
	soon := support.ShortenUntil(user, app.Clock.Now().Add(105*support.OneDay))
	distant := support.ShortenUntil(user, app.Clock.Now().Add(500*support.OneDay))
	app.Clock.Advance(100 * support.OneDay)

	support.MoveToTier(t, app, user, "free")
	end := new(app.Clock.Now().Add(30 * support.OneDay))
	require.Equal(t, harness.Me{Email: user.Email, Tier: "free", URLCount: 12, URLLimit: 10}, user.Me())
	require.Equal(t, end, user.Link(links[0].Code).ExpiresAt)
	require.Equal(t, end, user.Link(distant.Code).ExpiresAt)
	require.Equal(t, soon.ExpiresAt, user.Link(soon.Code).ExpiresAt)
	for _, link := range user.List("").Items {
		app.Visit(link.Code).ExpectRedirect(link.LongURL)
	}

	// Setting the same tier again must not hand out another 30 days.
	app.Clock.Advance(support.OneDay)
	support.MoveToTier(t, app, user, "free")
	require.Equal(t, end, user.Link(links[0].Code).ExpiresAt)
	support.RequireOverQuota(user.Renew(links[0].Code))
	support.RequireOverQuota(user.Edit(soon.Code, harness.Fields{"expiration_date": end}))
	for _, link := range links[7:] {
		support.RequireOverQuota(support.AskForAlias(user, "waiting"))
		user.Delete(link.Code).Expect(http.StatusNoContent)
	}
	user.Alias("waiting", support.SomePage)

	support.MoveToTier(t, app, user, "premium")
	require.Nil(t, user.Link(links[0].Code).ExpiresAt)
	require.Equal(t, distant.ExpiresAt, user.Link(distant.Code).ExpiresAt)
}

func TestDowngradeReachesACachedLink(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	_, err := app.Server.Plans.SetTier(t.Context(), access.Operator, "trial", plans.TierChanges{Links: new(5), Days: new(1), Rate: new(20)})
	require.NoError(t, err)
	link := user.Shorten(support.SomePage)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	support.MoveToTier(t, app, user, "trial")
	app.Clock.Advance(support.OneDay - time.Second)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	app.Clock.Advance(time.Second)
	app.Visit(link.Code).Expect(http.StatusGone)
}
