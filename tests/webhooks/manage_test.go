package webhooks

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAWebhookNeedsAPublicAddressKnownEventsAndRoom(t *testing.T) {
	t.Parallel()
	// With no worker nothing is sent, so the addresses are never dialled.
	app, pat := support.StartPremium(t, "--role=app")
	const public = "https://example.com/hooks"
	for cause, answer := range map[string]*harness.Response{
		"private or local":        support.AskForWebhook(pat, support.StartReceiver(t).URL, "link.created"),
		"begins with ftp:":        support.AskForWebhook(pat, "ftp://example.com/hooks", "link.created"),
		"Give the address":        support.AskForWebhook(pat, " ", "link.created"),
		"Choose at least one":     support.AskForWebhook(pat, public),
		`no event \"link.eaten\"`: support.AskForWebhook(pat, public, "link.eaten"),
		"tier has no webhooks":    support.AskForWebhook(app.User("sam@example.com"), public, "link.created"),
	} {
		require.Contains(t, answer.Body, cause)
		require.Equal(t, 4, answer.Status/100, cause)
	}

	answers := harness.AtOnce(14, func(int) *harness.Response { return support.AskForWebhook(pat, public, "link.created") })
	require.Equal(t, map[int]int{http.StatusCreated: 10, http.StatusForbidden: 4}, support.CountStatuses(answers))
	require.NotContains(t, pat.Get("/v1/webhooks").Expect(http.StatusOK).Body, "whsec_")
}

func TestAnAddressIsJudgedAgainWhenItIsDialled(t *testing.T) {
	t.Parallel()
	server := support.StartReceiver(t)
	install := harness.Install(t)
	lax := install.Start(support.AllowPrivate, "--role=app")
	pat := lax.Premium("pat@example.com")
	hook := support.AddWebhook(pat, server.URL, "link.created")
	install.Start("--role=worker")

	pat.Do(http.MethodPost, hook.Path()+"/test", nil).Expect(http.StatusAccepted)
	require.Equal(t, "The host has a private address", hook.AwaitAttempts(t, 1).Outcome)
	require.Empty(t, server.Messages())
}

func TestADeliveryCannotBeResentThroughAnotherWebhook(t *testing.T) {
	t.Parallel()
	server := support.StartReceiver(t)
	app, pat := support.StartPremium(t, support.AllowPrivate)
	hook := support.AddWebhook(pat, server.URL, "link.created")
	pat.Shorten(support.SomePage)
	line := hook.AwaitAttempts(t, 1)

	sam := app.Premium("sam@example.com")
	own := support.AddWebhook(sam, server.URL, "link.created")
	sam.Do(http.MethodPost, fmt.Sprintf("%s/deliveries/%d/resend", own.Path(), line.ID), nil).Expect(http.StatusNotFound)
	require.Equal(t, line, hook.Log()[0])
}

func TestBrowserAddsAWebhookTestsItAndResends(t *testing.T) {
	t.Parallel()
	browser, server := harness.NewBrowser(t), support.StartReceiver(t)
	server.AnswerStatus(http.StatusInternalServerError)
	app, pat := support.StartPremium(t, support.AllowPrivate)
	link, err := app.Server.LoginLinks.Issue(t.Context(), access.Operator, pat.Actor.UserID)
	require.NoError(t, err)
	browser.Open(link)
	browser.Follow("form button")

	browser.Follow(`nav a[href="/app/webhooks"]`)
	browser.Click(`#webhook [name="url"]`)
	browser.Paste(server.URL)
	browser.Click("#webhook button")
	browser.Click("#test")
	browser.AwaitText(".deliveries .badge", "Failed")
	require.Equal(t, "webhook.test", server.Await(1).Type)

	server.AnswerStatus(http.StatusOK)
	browser.Click(".deliveries button")
	browser.AwaitText(".deliveries .badge", "Delivered")
	browser.Resize(360)
	browser.Click(".deliveries summary")
	require.Equal(t, "true", browser.Evaluate("document.documentElement.scrollWidth <= 360"))
}
