package dashboard

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestLinkPageChartsClicksByTheViewersDays(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	app.Clock.Freeze(time.Date(2031, 6, 11, 4, 30, 0, 0, time.UTC))
	pat := app.User("pat@example.com")
	session := app.SignIn(pat)
	link := pat.Shorten("https://example.com/")
	require.Equal(t, []string{"No clicks in this range", "Waiting for a click"},
		support.Shown(session.Get(support.LinkPage(link)).HTML(), ".empty h2"))

	for _, site := range []int{0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9} {
		app.WithHeader("Referer", fmt.Sprintf("https://site%d.example/page", site)).Visit(link.Code).Expect(http.StatusFound)
	}
	pat.AwaitClicks(link.Code, 12)

	page := session.Get(support.LinkPage(link)).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"12", "1", "0", "12"}, support.Shown(page, ".stat-value, #all-time"))
	require.Equal(t, 30, page.Find(".chart-point").Length())
	require.Equal(t, "Wed 11 Jun: 12 clicks", page.Find(".chart-point").Last().AttrOr("aria-label", ""))
	require.Equal(t, []string{"site0.example", "3", "25%"}, support.Shown(page, "#referrers .ranking-body > ol li:first-child a > :not(svg)"))
	require.Equal(t, []string{"2 more"}, support.Shown(page, "#referrers summary"))

	list := session.Get("/app/links").HTML()
	require.Equal(t, []string{"12"}, support.Shown(list, ".link-clicks"))
	require.Regexp(t, `^M0 100(L[\d.]+ 100){12}L100 0$`, list.Find(".sparkline .chart-line").AttrOr("d", ""), "13 quiet days, then the peak")

	for zone, today := range map[string]string{"America/Los_Angeles": "Tue 10 Jun", "Nowhere/Land": "Wed 11 Jun"} {
		page = session.WithHeader("Cookie", "terse_zone="+zone).Get(support.LinkPage(link)).Expect(http.StatusOK).HTML()
		require.Equal(t, []string{today, "12"}, support.Shown(page, ".chart ~ details tbody tr:first-child > *"), zone)
	}
}

func TestExpiryDatesEndInTheChosenZoneOrElseTheBrowsers(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	app.Clock.Freeze(time.Date(2031, 3, 1, 12, 0, 0, 0, time.UTC))
	pat := app.User("pat@example.com")
	session := app.SignIn(pat)
	session.Client = session.WithHeader("Cookie", "terse_zone=Asia/Kolkata")

	refused := session.Submit("/app/settings/zone", url.Values{"time_zone": {"Mars/Olympus"}}).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, "Mars/Olympus", refused.Find("#time_zone[aria-invalid]").AttrOr("value", ""))

	for i, row := range []struct{ zone, ends string }{{"America/Chicago", "2031-03-06T05:59:59Z"}, {"", "2031-03-05T18:29:59Z"}} {
		settings := support.LandOn(session, session.Submit("/app/settings/zone", url.Values{"time_zone": {row.zone}}))
		require.Equal(t, row.zone, settings.Find("#time_zone").AttrOr("value", "missing"))
		alias := fmt.Sprint("fair", i)
		session.Submit("/app/links", url.Values{"long_url": {"example.com"}, "custom_alias": {alias}, "expiration_date": {"2031-03-05"}}).
			Expect(http.StatusSeeOther)
		link := pat.Link(alias)
		require.Equal(t, row.ends, link.ExpiresAt.UTC().Format(time.RFC3339))
		require.Equal(t, "2031-03-05", session.Get(support.EditPage(link)).HTML().Find("#expiration_date").AttrOr("value", ""))
	}
}

func TestEditingALinkChangesOnlyWhatWasTyped(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	plain := pat.Shorten("https://example.com/old")
	timed := pat.Create(harness.Fields{"long_url": "https://example.com/old", "expiration_date": time.Now().Add(50 * time.Hour)}).
		Expect(http.StatusCreated).Link()
	app.Clock.Advance(time.Hour)
	edit := func(link harness.Link, typed url.Values) harness.Link {
		page := support.LandOn(session, session.Submit(support.FormOn(t, session.Get(support.EditPage(link)).HTML(), "#edit", typed)))
		require.Equal(t, []string{"Changes saved."}, support.Shown(page, "#toasts .toast"))
		return pat.Link(link.Code)
	}

	for _, link := range []harness.Link{plain, timed} {
		link.LongURL, link.Tags = "https://example.com/new", []string{"a", "b"}
		require.Equal(t, link, edit(link, url.Values{"long_url": {link.LongURL}, "tags": {"a, b"}}))
		app.Visit(link.Code).ExpectRedirect(link.LongURL)
	}
	changed := edit(timed, url.Values{"custom_alias": {"renamed"}, "expiration_date": {""}, "tags": {""}})
	require.Equal(t, "renamed", changed.Code)
	require.Empty(t, changed.Tags)
	require.WithinDuration(t, app.Clock.Now().AddDate(0, 0, 30), *changed.ExpiresAt, time.Minute)
}

func TestDeletingALinkAsksFirst(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	link, kept := pat.Alias("fair", "https://example.com/fair"), pat.Shorten("https://example.com/kept")

	question := session.Submit(support.FormOn(t, session.Get(support.LinkPage(link)).HTML(), "form.link-actions", nil)).
		Expect(http.StatusOK).HTML()
	require.Contains(t, support.Shown(question, "#question li")[0], "/fair")
	require.Equal(t, support.LinkPage(link), question.Find("#question a").AttrOr("href", ""))
	app.Visit("fair").ExpectRedirect(link.LongURL)

	list := support.LandOn(session, session.Submit(support.FormOn(t, question, "#question", nil)))
	require.Equal(t, []string{"Deleted 1 link."}, support.Shown(list, "#toasts .toast"))
	require.Equal(t, []string{"example.com/kept"}, support.Shown(list, ".link-target .truncate"))
	app.Visit("fair").Expect(http.StatusGone)
	app.Visit(kept.Code).ExpectRedirect(kept.LongURL)
}

func TestRenewingAsksBeforeItDropsAChosenEnd(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	link := support.ShortenUntil(pat, time.Now().Add(support.OneDay))
	question := session.Submit("/app/links/renew", url.Values{"id": support.LinkIDs(link)}).Expect(http.StatusOK).HTML()
	require.Equal(t, link.ExpiresAt, pat.Link(link.Code).ExpiresAt)
	session.Submit(support.FormOn(t, question, "#question", nil)).Expect(http.StatusSeeOther)
	require.True(t, pat.Link(link.Code).ExpiresAt.After(link.ExpiresAt.Add(support.OneDay)))
}
