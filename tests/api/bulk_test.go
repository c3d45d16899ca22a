package api

import (
	"net/http"
	"path"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

func bulkPages(n int) (items []any) {
	for i := range n {
		items = append(items, harness.Fields{"long_url": support.NumberedPage(i)})
	}
	return items
}

func TestBulkCreateAnswersEachItemAsASingleCreateWould(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	support.ShortenMany(user, 7)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "bad.example.com", "Phishing"))
	rows := []struct {
		item       any
		status     int
		word, says string
	}{
		{item: harness.Fields{"long_url": support.SomePage, "custom_alias": "bulk", "tags": []string{"a"}}, status: 201},
		{harness.Fields{"long_url": support.SomePage, "custom_alias": "BULK"}, 409, "alias-taken", ""},
		{harness.Fields{"long_url": "ftp://example.com"}, 422, "invalid", "ftp"},
		{harness.Fields{"long_url": "https://bad.example.com"}, 422, "unsafe-destination", "Phishing"},
		{harness.Fields{"title": "No address"}, 422, "invalid", "long_url"},
		{harness.Fields{"long_url": support.SomePage, "tags": "a"}, 422, "invalid", "tags"},
		{support.SomePage, 422, "invalid", "expected object"},
		{nil, 422, "invalid", "expected object"},
		{item: harness.Fields{"long_url": support.SomePage}, status: 201},
		{item: harness.Fields{"long_url": support.SomePage}, status: 200},
		{item: harness.Fields{"long_url": support.NumberedPage(0)}, status: 200},
		{item: harness.Fields{"long_url": support.NumberedPage(8)}, status: 201},
		{harness.Fields{"long_url": support.NumberedPage(9)}, 403, "quota-exceeded", "10"},
	}
	var items []any
	for _, row := range rows {
		items = append(items, row.item)
	}
	results := support.BulkResults(support.CreateInBulk(user, items...))
	require.Len(t, results, len(rows))
	for i, row := range rows {
		got := results[i]
		require.Equal(t, row.status, got.Status, "%v: %v", row.item, got)
		if row.word == "" {
			require.Equal(t, user.Link(got.Link.Code), got.Link)
			app.Visit(got.Link.Code).ExpectRedirect(got.Link.LongURL)
		} else {
			require.Equal(t, row.word, path.Base(got.Problem.Type))
			require.Contains(t, got.Problem.Detail, row.says)
		}
	}
	require.Equal(t, 10, user.Me().URLCount)
	user.Renew("bulk").Expect(http.StatusOK)
	user.Delete("bulk").Expect(http.StatusNoContent)
}

func TestBulkCreateCountsEachItemAgainstTheRateLimit(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	app.Clock.Freeze(time.Now())
	free, premium := app.User("free@example.com"), app.Premium("premium@example.com")
	require.Contains(t, support.CreateInBulk(free, bulkPages(21)...).ExpectProblem(http.StatusUnprocessableEntity, "invalid"),
		"20 links in 30 seconds")
	// A fallback is checked like a destination, and counts like one.
	require.Len(t, support.BulkResults(support.CreateInBulk(free,
		append(bulkPages(2), harness.Fields{"long_url": support.SomePage, "fallback_url": support.NumberedPage(0)})...)), 3)
	refused := support.CreateInBulk(free, bulkPages(17)...)
	refused.ExpectProblem(http.StatusTooManyRequests, "rate-limited")
	require.NotEmpty(t, refused.Header.Get("Retry-After"))
	require.Equal(t, 3, free.Me().URLCount)
	require.Len(t, support.BulkResults(support.CreateInBulk(free, bulkPages(16)...)), 16)
	free.Create(harness.Fields{"long_url": support.SomePage}).Expect(http.StatusTooManyRequests)

	app.Clock.Advance(time.Minute)
	for _, count := range []int{0, 201} {
		require.Contains(t, support.CreateInBulk(premium, bulkPages(count)...).ExpectProblem(http.StatusUnprocessableEntity, "invalid"),
			"1 to 200")
	}
	for _, body := range []string{`[]`, `{"items": 1}`, `{"items": [`} {
		require.Contains(t, []int{http.StatusBadRequest, http.StatusUnprocessableEntity},
			premium.Do(http.MethodPost, "/v1/urls/bulk", body).Status, body)
	}
	require.Len(t, support.BulkResults(support.CreateInBulk(premium, bulkPages(200)...)), 200)
	require.Equal(t, 200, premium.Me().URLCount)
}
