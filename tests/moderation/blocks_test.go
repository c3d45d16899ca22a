package moderation

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestBlockFromTheCommandLineStopsCachedLinksUntilItIsLifted(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	const bait = "https://login.example.net/bait"
	link, bystander := user.Shorten(bait), user.Shorten(support.SomePage)
	app.Visit(link.Code).ExpectRedirect(bait)

	app.MustRun("block", "add", "example.net", "--reason", "Phishing")
	support.AwaitVisitStatus(t, app.Client, link.Code, http.StatusForbidden)

	warning := app.Visit(link.Code).Expect(http.StatusForbidden)
	require.Empty(t, warning.Location)
	require.Contains(t, warning.Header.Get("Cache-Control"), "no-store")
	require.NotEmpty(t, warning.HTML().Find("h1").Text())
	require.Zero(t, warning.HTML().Find(`[href*="example.net"], [action*="example.net"], [content*="example.net"]`).Length())
	app.Visit(bystander.Code).ExpectRedirect(support.SomePage)
	user.AwaitClicks(bystander.Code, 1)

	blocked := user.Link(link.Code)
	require.Equal(t, "blocked", blocked.Status)
	require.Equal(t, 1, blocked.Clicks)
	require.Equal(t, 2, user.Me().URLCount, "a blocked link holds its slot")
	user.Create(harness.Fields{"long_url": bait}).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")

	app.MustRun("block", "remove", "example.net")
	support.AwaitVisitStatus(t, app.Client, link.Code, http.StatusFound)
	require.Equal(t, "active", user.Link(link.Code).Status)
	user.Shorten("https://example.net/new")
}

func TestBlockCoversEverySpellingAndNothingElse(t *testing.T) {
	t.Parallel()
	for pattern, row := range map[string]struct{ blocked, allowed []string }{
		"Example.NET": {
			blocked: []string{
				"https://example.net", "http://EXAMPLE.net.:8080/a", "https://a.b.example.net/", "https://ｅxample。net/", "https://%65xample.net/",
			},
			allowed: []string{"https://notexample.net/", "https://example.net.example.org/", "https://example.org/example.net"},
		},
		"bücher.example.com": {
			blocked: []string{"https://xn--bcher-kva.example.com/", "https://www.BÜCHER.example.com/"},
			allowed: []string{"https://bucher.example.com/", "https://example.com/"},
		},
		"8.8.8.8": {
			blocked: []string{"http://8.8.8.8/", "http://134744072/", "http://0x8.010.2056/"},
			allowed: []string{"http://8.8.8.80/", "http://18.8.8.8/"},
		},
		"https://example.org/sites/bad_one/": {
			blocked: []string{
				"https://example.org/sites/bad_one/", "https://example.org/sites/bad_one/page?a#b", "http://EXAMPLE.org.:80/sites/bad_one/a",
				"https://example.org/sites/good/../bad_one/", `https://example.org/sites\bad_one/`, "https://example.org/sites/%62ad_one/",
			},
			allowed: []string{
				"https://example.org/", "https://example.org/sites/bad-one/", "https://example.org/sites/bad_one/../good/",
				"https://example.org/?/sites/bad_one/", "https://example.com/sites/bad_one/",
			},
		},
	} {
		t.Run(pattern, func(t *testing.T) {
			t.Parallel()
			app, user := support.StartPremium(t)
			user.Alias("edited", support.SomePage)
			statuses := map[string]int{}
			for status, longURLs := range map[int][]string{http.StatusForbidden: row.blocked, http.StatusFound: row.allowed} {
				for _, longURL := range longURLs {
					statuses[user.Shorten(longURL).Code] = status
				}
			}

			require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, pattern, "Phishing"))

			for code, status := range statuses {
				require.Equal(t, status, app.Visit(code).Status, user.Link(code).LongURL)
			}
			require.Len(t, user.List("status=blocked").Items, len(row.blocked))
			for _, longURL := range row.blocked {
				response := user.Create(harness.Fields{"long_url": longURL})
				response.ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
				user.Edit("edited", harness.Fields{"long_url": longURL}).ExpectProblem(http.StatusUnprocessableEntity, "unsafe-destination")
			}
			for _, longURL := range row.allowed {
				user.Edit("edited", harness.Fields{"long_url": longURL}).Expect(http.StatusOK)
			}
		})
	}
}

func TestLinkStaysBlockedWhileAnyBlockCoversIt(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	code := user.Shorten("https://www.example.net/bait").Code
	patterns := []string{"example.net", "https://www.example.net/bait"}
	for _, pattern := range patterns {
		require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, pattern, ""))
	}
	for _, pattern := range patterns {
		app.Visit(code).Expect(http.StatusForbidden)
		require.NoError(t, app.Server.Blocks.Remove(t.Context(), access.Operator, pattern))
	}
	app.Visit(code).Expect(http.StatusFound)
}

func TestBlockWithAFragmentDoesNotStopTheWholeHost(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	require.ErrorContains(t, app.Server.Blocks.Add(t.Context(), access.Operator, "https://example.net/#/bait", ""), "what follows #")
	user.Shorten("https://example.net/innocent")
}
