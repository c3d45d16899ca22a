package api

import (
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestPagingGivesEachLinkOnceWhileLinksComeAndGo(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	app.Clock.Freeze(time.Now()) // With one creation time for all, a cursor cannot lean on it.
	want := support.CodesOf(support.ShortenMany(user, 9))
	slices.Reverse(want)

	first := user.List("limit=3")
	user.Shorten(support.SomePage)
	user.Delete(first.Items[2].Code).Expect(http.StatusNoContent)
	second := user.List("limit=3&cursor=" + url.QueryEscape(first.NextCursor))
	last := user.List("limit=3&cursor=" + url.QueryEscape(second.NextCursor))

	require.Equal(t, want, support.CodesOf(slices.Concat(first.Items, second.Items, last.Items)))
	require.Empty(t, last.NextCursor)
}

func TestListFilters(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	require.Contains(t, user.Get("/v1/urls").Body, `"items":[]`)
	for _, fields := range []harness.Fields{
		{"custom_alias": "Lunch", "long_url": "https://example.com/menu", "title": "Café ÉTÉ", "tags": []string{"food", "paris"}},
		{"custom_alias": "sale", "long_url": "https://example.org/a_b", "title": `100% off \o/`, "tags": []string{"seafood"}},
		{"custom_alias": "old", "long_url": "https://example.com/axb", "expiration_date": app.Clock.Now().Add(time.Hour)},
		{"custom_alias": "bad", "long_url": "https://example.net/", "title": "Pat's"},
	} {
		user.Create(fields).Expect(http.StatusCreated)
	}
	app.Clock.Advance(time.Hour)
	app.MustRun("block", "add", "example.net")
	harness.Eventually(t, "blocked", func() string { return user.Link("bad").Status })

	for query, want := range map[string][]string{
		"":                             {"bad", "old", "sale", "Lunch"},
		"q=lunch":                      {"Lunch"},
		"q=MENU":                       {"Lunch"},
		"q=%C3%A9t%C3%A9":              {"Lunch"},
		"q=example.com":                {"old", "Lunch"},
		"q=%25":                        {"sale"},
		"q=a_b":                        {"sale"},
		"q=%5C":                        {"sale"},
		"q=%27":                        {"bad"},
		"q=nothing":                    {},
		"tag=food":                     {"Lunch"},
		"tag=%25":                      {},
		"status=active":                {"sale", "Lunch"},
		"status=expired":               {"old"},
		"status=blocked":               {"bad"},
		"status=active&q=example.com":  {"Lunch"},
		"status=active&limit=1&q=menu": {"Lunch"},
	} {
		require.Equal(t, want, support.CodesOf(user.List(query).Items), query)
	}
}

func TestListRefusesBadParameters(t *testing.T) {
	t.Parallel()
	_, user := support.StartPremium(t)
	for query, parameter := range map[string]string{
		"limit=-1": "limit", "limit=many": "limit", "limit=1000000": "limit", "status=sleeping": "status", "cursor=%21%21": "cursor",
	} {
		response := user.Get("/v1/urls?" + query)
		response.ExpectProblem(http.StatusUnprocessableEntity, "invalid")
		require.Contains(t, response.Body, parameter)
	}
	// PostgreSQL fails on text like this if it gets that far.
	for _, query := range []string{"q=%00", "q=%FF", "tag=%00", "tag=%FF"} {
		require.Contains(t, []int{http.StatusOK, http.StatusUnprocessableEntity}, user.Get("/v1/urls?"+query).Status, query)
	}
}
