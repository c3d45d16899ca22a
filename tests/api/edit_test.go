package api

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestPatchKeepsWhatIsAbsentAndClearsWhatIsNull(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	expiry := app.Clock.Now().Add(support.OneDay).Truncate(time.Second)
	want := user.Create(harness.Fields{"long_url": support.SomePage, "title": "Menu", "tags": []string{"a", "b"}, "expiration_date": expiry}).
		Expect(http.StatusCreated).Link()

	for _, step := range []struct {
		edit   harness.Fields
		effect func()
	}{
		{harness.Fields{}, func() {}},
		{harness.Fields{"title": "Lunch"}, func() { want.Title = "Lunch" }},
		{harness.Fields{"long_url": support.NumberedPage(2)}, func() { want.LongURL = support.NumberedPage(2) }},
		{harness.Fields{"tags": []string{"c"}}, func() { want.Tags = []string{"c"} }},
		{harness.Fields{"expiration_date": expiry.Add(time.Hour)}, func() { want.ExpiresAt = new(expiry.Add(time.Hour)) }},
		{harness.Fields{"title": nil}, func() { want.Title = "" }},
		{harness.Fields{"tags": nil}, func() { want.Tags = []string{} }},
		{harness.Fields{"expiration_date": nil}, func() { want.ExpiresAt = nil }},
	} {
		step.effect()
		require.Equal(t, want, user.Edit(want.Code, step.edit).Expect(http.StatusOK).Link(), step.edit)
		require.Equal(t, want, user.Link(want.Code), step.edit)
	}
}

func TestRefusedPatchChangesNothing(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	user.Alias("taken", support.NumberedPage(1))
	link := user.Alias("menu", support.SomePage)

	for _, edit := range []harness.Fields{
		{"long_url": nil}, {"long_url": "not a url"}, {"custom_alias": "a b"}, {"expiration_date": "2001-01-01"},
	} {
		edit["title"] = "Changed"
		user.Edit("menu", edit).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	}
	user.Edit("menu", harness.Fields{"custom_alias": "Taken", "long_url": support.NumberedPage(2)}).
		ExpectProblem(http.StatusConflict, "alias-taken")

	require.Equal(t, link, user.Link("menu"))
	app.Visit("menu").ExpectRedirect(support.SomePage)
}

func TestRenewStartsTheLifetimeAgainFromNow(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	links := []harness.Link{user.Shorten(support.SomePage), support.ShortenUntil(user, app.Clock.Now().Add(25*support.OneDay))}

	app.Clock.Advance(20 * support.OneDay)
	for _, link := range links {
		app.Visit(link.Code).ExpectRedirect(support.SomePage)
		require.Equal(t, new(app.Clock.Now().Add(30*support.OneDay)), user.Renew(link.Code).Expect(http.StatusOK).Link().ExpiresAt)
	}
	require.Equal(t, 2, user.Me().URLCount)

	app.Clock.Advance(30*support.OneDay - time.Second)
	app.Visit(links[0].Code).ExpectRedirect(support.SomePage)
	app.Clock.Advance(time.Second)
	app.Visit(links[0].Code).Expect(http.StatusGone)
}

func TestDeletedLinkIsGoneEverywhere(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	link := user.Shorten(support.SomePage)

	require.Empty(t, user.Delete(link.Code).Expect(http.StatusNoContent).Body)

	app.Visit(link.Code).Expect(http.StatusGone)
	support.RequireNoSuchLink(user, link.Code)
	require.Empty(t, user.List("").Items)
	require.Zero(t, user.Me().URLCount)
}
