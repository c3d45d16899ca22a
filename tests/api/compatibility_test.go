package api

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestShortRoutesActAsCreate(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	for _, path := range []string{"/url-shortener", "/short"} {
		for _, field := range []string{"url", "long_url"} {
			longURL := "https://example.com" + path + "/" + field
			link := user.Do(http.MethodPost, path, harness.Fields{field: longURL}).Expect(http.StatusCreated).Link()
			require.Equal(t, link, user.Do(http.MethodPost, path, harness.Fields{field: longURL}).Expect(http.StatusOK).Link())
			require.Equal(t, link, user.Create(harness.Fields{"long_url": longURL}).Expect(http.StatusOK).Link())
			app.Get(link.ShortURL).ExpectRedirect(longURL)

			user.Do(http.MethodPost, path, harness.Fields{field: "http://localhost/"}).
				ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
		}
		user.Do(http.MethodPost, path, harness.Fields{}).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	}
}

func TestExtractorGivesTheDestinationWithoutAKeyOrAClick(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	const longURL = "https://bücher.example.com/a b?c&d"
	link, alias := user.Shorten(longURL), user.Alias("지도", longURL)

	for _, shortURL := range []string{link.ShortURL, link.Code, link.ShortURL + "/", link.ShortURL + "?from=mail", alias.ShortURL, "지도"} {
		require.Equal(t, longURL, support.ExtractURL(app, shortURL).Expect(http.StatusOK).Link().LongURL)
	}
	support.AwaitFolded(app.Client, user)
	require.Zero(t, user.Link(link.Code).Clicks)
}

func TestExtractorRefusesAsAVisitDoes(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	live := user.Shorten(support.SomePage)
	expired := support.ShortenUntil(user, app.Clock.Now().Add(time.Hour))
	user.Alias("deleted", support.SomePage)
	user.Delete("deleted").Expect(http.StatusNoContent)
	user.Alias("blocked", "https://example.net/secret")
	app.MustRun("block", "add", "example.net")
	app.Clock.Advance(time.Hour)
	support.AwaitVisitStatus(t, app.Client, "blocked", http.StatusForbidden)

	require.NotContains(t, support.ExtractURL(app, "blocked").ExpectProblem(http.StatusForbidden, "blocked"), "secret")
	support.ExtractURL(app, expired.Code).ExpectProblem(http.StatusGone, "gone")
	support.ExtractURL(app, "deleted").ExpectProblem(http.StatusGone, "gone")
	support.ExtractURL(app, "unknown").ExpectProblem(http.StatusNotFound, "not-found")
	support.ExtractURL(app, "https://example.org/"+live.Code).ExpectProblem(http.StatusNotFound, "not-found")
	app.Get("/url-extractor").ExpectProblem(http.StatusUnprocessableEntity, "invalid")
}

func TestExtractorSharesTheLimitOnGuessingNames(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	link := app.User("pat@example.com").Shorten(support.SomePage)
	app.Clock.Freeze(app.Clock.Now())
	for range 100 {
		support.ExtractURL(app, "unknown").Expect(http.StatusNotFound)
	}
	support.ExtractURL(app, link.Code).ExpectProblem(http.StatusTooManyRequests, "rate-limited")
	app.Visit(link.Code).Expect(http.StatusTooManyRequests)

	app.Clock.Advance(time.Second)
	support.ExtractURL(app, link.Code).Expect(http.StatusOK)
}
