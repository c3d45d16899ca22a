package tests

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func TestShortRoutesActAsCreate(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	for _, path := range []string{"/url-shortener", "/short"} {
		for _, field := range []string{"url", "long_url"} {
			longURL := "https://example.com" + path + "/" + field
			link := user.Do(http.MethodPost, path, harness.Fields{field: longURL}).Expect(http.StatusCreated).Link()
			require.Equal(t, link, user.Do(http.MethodPost, path, harness.Fields{field: longURL}).Expect(http.StatusOK).Link())
			require.Equal(t, link, user.Create(harness.Fields{"long_url": longURL}).Expect(http.StatusOK).Link())
			app.Get(link.ShortURL).ExpectRedirect(longURL)

			user.Do(http.MethodPost, path, harness.Fields{field: "http://localhost/"}).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
		}
		user.Do(http.MethodPost, path, harness.Fields{}).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	}
}

func extractURL(app *harness.App, shortURL string) *harness.Response {
	return app.Get("/url-extractor?short_url=" + url.QueryEscape(shortURL))
}

func TestExtractorGivesTheDestinationWithoutAKeyOrAClick(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	const longURL = "https://bücher.example.com/a b?c&d"
	link, alias := user.Shorten(longURL), user.Alias("지도", longURL)

	for _, shortURL := range []string{link.ShortURL, link.Code, link.ShortURL + "/", link.ShortURL + "?from=mail", alias.ShortURL, "지도"} {
		require.Equal(t, longURL, extractURL(app, shortURL).Expect(http.StatusOK).Link().LongURL)
	}
	awaitFolded(app.Client, user)
	require.Zero(t, user.Link(link.Code).Clicks)
}

func TestExtractorRefusesAsAVisitDoes(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	live := user.Shorten(somePage)
	expired := shortenUntil(user, app.Clock.Now().Add(time.Hour))
	user.Alias("deleted", somePage)
	user.Delete("deleted").Expect(http.StatusNoContent)
	user.Alias("blocked", "https://example.net/secret")
	app.MustRun("block", "add", "example.net")
	app.Clock.Advance(time.Hour)
	awaitVisitStatus(t, app.Client, "blocked", http.StatusForbidden)

	require.NotContains(t, extractURL(app, "blocked").ExpectProblem(http.StatusForbidden, "blocked"), "secret")
	extractURL(app, expired.Code).ExpectProblem(http.StatusGone, "gone")
	extractURL(app, "deleted").ExpectProblem(http.StatusGone, "gone")
	extractURL(app, "unknown").ExpectProblem(http.StatusNotFound, "not-found")
	extractURL(app, "https://example.org/"+live.Code).ExpectProblem(http.StatusNotFound, "not-found")
	app.Get("/url-extractor").ExpectProblem(http.StatusUnprocessableEntity, "invalid")
}

func TestExtractorSharesTheLimitOnGuessingNames(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	link := app.User("pat@example.com").Shorten(somePage)
	app.Clock.Freeze(app.Clock.Now())
	for range 100 {
		extractURL(app, "unknown").Expect(http.StatusNotFound)
	}
	extractURL(app, link.Code).ExpectProblem(http.StatusTooManyRequests, "rate-limited")
	app.Visit(link.Code).Expect(http.StatusTooManyRequests)

	app.Clock.Advance(time.Second)
	extractURL(app, link.Code).Expect(http.StatusOK)
}
