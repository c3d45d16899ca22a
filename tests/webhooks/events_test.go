package webhooks

import (
	"net/http"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/webhooks/events"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAWebhookHearsALinksWholeLifeSigned(t *testing.T) {
	t.Parallel()
	server := support.StartReceiver(t)
	app, pat := support.StartPremium(t, support.AllowPrivate)
	hook := support.AddWebhook(pat, server.URL, "link.created", "link.updated", "link.deleted", "link.expired", "link.blocked")
	verifier, err := standardwebhooks.NewWebhook(hook.Secret)
	require.NoError(t, err)

	link := pat.Create(harness.Fields{
		"long_url": support.SomePage, "title": `"Café" <b>`, "tags": []string{"spring"}, "expiration_date": time.Now().Add(time.Hour),
	}).Expect(http.StatusCreated).Link()
	created := server.Await(1)
	require.NoError(t, verifier.Verify(created.Body, created.Header))
	require.Error(t, verifier.Verify(append(created.Body, ' '), created.Header))
	require.Equal(t, "link.created", created.Type)
	require.Equal(t, pat.Actor.WorkspaceID, created.Data.WorkspaceID)
	link.Status = ""
	require.Equal(t, link, created.Data.Link)

	pat.Edit(link.Code, harness.Fields{"long_url": "https://example.org/moved"}).Expect(http.StatusOK)
	require.Equal(t, "https://example.org/moved", server.Await(2).Data.LongURL)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "example.org", "Phishing"))
	require.Equal(t, "Phishing", server.Await(3).Data.BlockReason)
	app.Clock.Advance(2 * time.Hour)
	server.Await(4)
	pat.Delete(link.Code).Expect(http.StatusNoContent)
	server.Await(5)

	var types []string
	for _, got := range server.Messages() {
		require.NoError(t, verifier.VerifyIgnoringTimestamp(got.Body, got.Header))
		require.Equal(t, link.ShortURL, got.Data.ShortURL)
		types = append(types, got.Type)
	}
	require.Equal(t, []string{"link.created", "link.updated", "link.blocked", "link.expired", "link.deleted"}, types)
}

func TestAWebhookHearsOnlyItsOwnEventsOfChangesThatHappened(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, support.AllowPrivate)
	hook := support.AddWebhook(pat, support.StartReceiver(t).URL, "link.created")

	link := pat.Shorten(support.SomePage)
	pat.Create(harness.Fields{"long_url": support.SomePage}).Expect(http.StatusOK)
	pat.Edit(link.Code, harness.Fields{"title": "Not listened for"}).Expect(http.StatusOK)
	app.Premium("sam@example.com").Alias("taken", support.SomePage)
	pat.Create(harness.Fields{"long_url": support.NumberedPage(1), "custom_alias": "taken"}).Expect(http.StatusConflict)
	// A delivery is queued with its change, so the log is complete by now.
	require.Len(t, hook.Log(), 1)

	app.MustRun("user", "set", pat.Email, "--tier", "free")
	pat.Shorten(support.NumberedPage(2))
	require.Len(t, hook.Log(), 1, "the free tier has no webhooks")
}

func TestClicksReachAWebhookInBatchesThatAddUp(t *testing.T) {
	t.Parallel()
	server := support.StartReceiver(t)
	app, pat := support.StartPremium(t, support.AllowPrivate)
	app.Clock.Freeze(time.Now())
	support.AddWebhook(pat, server.URL, "link.clicked")
	links := support.ShortenMany(pat, 2)
	app.WithHeader("User-Agent", "curl/8.5.0").Visit(links[0].Code).Expect(http.StatusFound)
	app.Visit(app.Premium("sam@example.com").Shorten(support.SomePage).Code).Expect(http.StatusFound)
	for round := 1; round <= 3; round++ {
		for _, link := range []harness.Link{links[0], links[0], links[1]} {
			app.Visit(link.Code).Expect(http.StatusFound)
		}
		pat.AwaitClicks(links[1].Code, round)
	}

	app.Clock.Advance(events.ClicksWait)
	batch, counts := server.Await(1), map[string]int{}
	require.Equal(t, "link.clicked", batch.Type)
	for _, link := range batch.Data.Links {
		counts[link.ShortURL] = link.Clicks
	}
	require.Equal(t, map[string]int{links[0].ShortURL: 6, links[1].ShortURL: 3}, counts)
}
