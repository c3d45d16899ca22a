package tests

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func TestAWebhookNeedsAPublicAddressKnownEventsAndRoom(t *testing.T) {
	t.Parallel()
	// With no worker nothing is sent, so the addresses are never dialled.
	app, pat := startPremium(t, "--role=app")
	const public = "https://example.com/hooks"
	for cause, answer := range map[string]*harness.Response{
		"private or local":        askForWebhook(pat, startReceiver(t).URL, "link.created"),
		"begins with ftp:":        askForWebhook(pat, "ftp://example.com/hooks", "link.created"),
		"Give the address":        askForWebhook(pat, " ", "link.created"),
		"Choose at least one":     askForWebhook(pat, public),
		`no event \"link.eaten\"`: askForWebhook(pat, public, "link.eaten"),
		"tier has no webhooks":    askForWebhook(app.User("sam@example.com"), public, "link.created"),
	} {
		require.Contains(t, answer.Body, cause)
		require.Equal(t, 4, answer.Status/100, cause)
	}

	answers := harness.AtOnce(14, func(int) *harness.Response { return askForWebhook(pat, public, "link.created") })
	require.Equal(t, map[int]int{http.StatusCreated: 10, http.StatusForbidden: 4}, countStatuses(answers))
	require.NotContains(t, pat.Get("/v1/webhooks").Expect(http.StatusOK).Body, "whsec_")
}

func TestAnAddressIsJudgedAgainWhenItIsDialled(t *testing.T) {
	t.Parallel()
	server := startReceiver(t)
	install := harness.Install(t)
	lax := install.Start(allowPrivate, "--role=app")
	pat := lax.Premium("pat@example.com")
	hook := addWebhook(pat, server.URL, "link.created")
	install.Start("--role=worker")

	pat.Do(http.MethodPost, hook.path()+"/test", nil).Expect(http.StatusAccepted)
	require.Equal(t, "The host has a private address", hook.awaitAttempts(t, 1).Outcome)
	require.Empty(t, server.messages())
}

func TestADeliveryCannotBeResentThroughAnotherWebhook(t *testing.T) {
	t.Parallel()
	server := startReceiver(t)
	app, pat := startPremium(t, allowPrivate)
	hook := addWebhook(pat, server.URL, "link.created")
	pat.Shorten(somePage)
	line := hook.awaitAttempts(t, 1)

	sam := app.Premium("sam@example.com")
	own := addWebhook(sam, server.URL, "link.created")
	sam.Do(http.MethodPost, fmt.Sprintf("%s/deliveries/%d/resend", own.path(), line.ID), nil).Expect(http.StatusNotFound)
	require.Equal(t, line, hook.log()[0])
}

func TestBrowserAddsAWebhookTestsItAndResends(t *testing.T) {
	t.Parallel()
	browser, server := harness.NewBrowser(t), startReceiver(t)
	server.answerStatus(http.StatusInternalServerError)
	app, pat := startPremium(t, allowPrivate)
	link, err := app.Server.LoginLinks.Issue(t.Context(), pat.Actor.UserID)
	require.NoError(t, err)
	browser.Open(link)
	browser.Follow("form button")

	browser.Follow(`nav a[href="/app/webhooks"]`)
	browser.Click(`#webhook [name="url"]`)
	browser.Paste(server.URL)
	browser.Click("#webhook button")
	browser.Click("#test")
	browser.AwaitText(".deliveries .badge", "Failed")
	require.Equal(t, "webhook.test", server.await(1).Type)

	server.answerStatus(http.StatusOK)
	browser.Click(".deliveries button")
	browser.AwaitText(".deliveries .badge", "Delivered")
	browser.Resize(360)
	browser.Click(".deliveries summary")
	require.Equal(t, "true", browser.Evaluate("document.documentElement.scrollWidth <= 360"))
}
