package tests

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func TestADeliveryIsRetriedWithBackoffUntilItsWebhookIsTurnedOff(t *testing.T) {
	t.Parallel()
	server := startReceiver(t)
	server.answerStatus(http.StatusInternalServerError)
	app, pat := startPremium(t, allowPrivate)
	app.Clock.Freeze(time.Now())
	hook := addWebhook(pat, server.URL, "link.created")
	pat.Shorten(somePage)

	var lastWait time.Duration
	line := hook.awaitAttempts(t, 1)
	for line.Status == "pending" {
		require.Equal(t, "500 Internal Server Error", line.Outcome)
		wait := line.NextAttemptAt.Sub(app.Clock.Now())
		require.Greater(t, wait, lastWait)
		lastWait = wait
		app.Clock.Advance(wait)
		line = hook.awaitAttempts(t, line.Attempts+1)
	}
	require.Equal(t, "failed", line.Status)
	require.GreaterOrEqual(t, line.Attempts, 9)
	require.Contains(t, hook.reread().DisabledReason, "three days")
	require.Contains(t, pat.Get("/v1/notices").Body, "was turned off")

	resend := fmt.Sprintf("%s/deliveries/%d/resend", hook.path(), line.ID)
	pat.Do(http.MethodPost, resend, nil).Expect(http.StatusConflict)
	server.answerStatus(http.StatusNoContent)
	pat.Do(http.MethodPatch, hook.path(), harness.Fields{"enabled": true}).Expect(http.StatusOK)
	pat.Do(http.MethodPost, resend, nil).Expect(http.StatusAccepted)
	require.Equal(t, "delivered", hook.awaitAttempts(t, 1).Status)
	require.Len(t, server.messages(), line.Attempts+1)
	for _, got := range server.messages() {
		require.Equal(t, line.MessageID, got.id())
	}

	app.Clock.Advance(15 * oneDay)
	harness.Eventually(t, 0, func() int { return len(hook.log()) })
}

func TestAReceiversAnswerIsHeeded(t *testing.T) {
	t.Parallel()
	busy, gone, moved, elsewhere := startReceiver(t), startReceiver(t), startReceiver(t), startReceiver(t)
	busy.answerWith(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	gone.answerStatus(http.StatusGone)
	moved.answerWith(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	app, pat := startPremium(t, allowPrivate)
	app.Clock.Freeze(time.Now())
	toBusy, toGone, toMoved := addWebhook(pat, busy.URL, "link.created"), addWebhook(pat, gone.URL, "link.created"), addWebhook(pat, moved.URL, "link.created")
	pat.Shorten(somePage)

	require.GreaterOrEqual(t, toBusy.awaitAttempts(t, 1).NextAttemptAt.Sub(app.Clock.Now()), 599*time.Second)
	require.Equal(t, "failed", toGone.awaitAttempts(t, 1).Status)
	require.False(t, toGone.reread().Enabled)
	require.Equal(t, "307 Temporary Redirect", toMoved.awaitAttempts(t, 1).Outcome)
	require.Empty(t, elsewhere.messages())
}

func TestASlowReceiverDelaysNobodyElse(t *testing.T) {
	t.Parallel()
	slow, quick := startReceiver(t), startReceiver(t)
	slow.hang()
	app, pat := startPremium(t, allowPrivate)
	stuck := addWebhook(pat, slow.URL, "link.created")
	shortenMany(pat, 3)
	slow.await(1)

	sam := app.Premium("sam@example.com")
	addWebhook(sam, quick.URL, "link.created")
	shortenMany(sam, 3)
	quick.await(3)
	require.Len(t, slow.messages(), 1, "one request at a time")
	for _, line := range stuck.log() {
		require.Zero(t, line.Attempts, "the slow request is still in flight")
	}
}

func TestNodesSendEachDeliveryOnce(t *testing.T) {
	t.Parallel()
	server := startReceiver(t)
	app, pat := startPremium(t, allowPrivate)
	nodes := []*harness.User{pat, pat.On(app.Another().Client)}
	hook := addWebhook(pat, server.URL, "link.created")
	harness.AtOnce(40, func(i int) harness.Link { return nodes[i%2].Shorten(numberedPage(i)) })

	hook.awaitAttempts(t, 1)
	server.await(40)
	codes := map[string]bool{}
	for _, got := range server.messages() {
		codes[got.Data.Code] = true
	}
	require.Len(t, codes, 40)
}

func TestDeliveriesSurviveAKill(t *testing.T) {
	t.Parallel()
	server := startReceiver(t)
	server.hang()
	install, process, pat, _ := serveWithLink(t, "TERSE_ALLOW_PRIVATE_HOSTS=true")
	hook := addWebhook(pat, server.URL, "link.created")
	links := shortenMany(pat, 5)
	inFlight := server.await(1)
	killProcess(process)

	server.answerStatus(http.StatusOK)
	// The dead node's lease has to run out.
	install.Start(allowPrivate).Clock.Advance(2 * time.Minute)
	server.await(6)
	verifier, err := standardwebhooks.NewWebhook(hook.Secret)
	require.NoError(t, err)
	var codes []string
	for _, got := range server.messages()[1:] {
		require.NoError(t, verifier.Verify(got.body, got.header))
		codes = append(codes, got.Data.Code)
	}
	require.Equal(t, codesOf(links), codes)
	require.Equal(t, inFlight.id(), server.messages()[1].id())
}

func TestWaitingDeliveriesSurviveAMove(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"backup", "copy"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			from, to := harness.Install(t), harness.Install(t)
			if way == "copy" {
				from, to = harness.InstallOn(t, ""), harness.InstallOn(t, harness.NewDatabase(t))
			}
			server := startReceiver(t)
			app := from.Start(allowPrivate, "--role=app")
			pat := app.Premium("pat@example.com")
			hook := addWebhook(pat, server.URL, "link.created")
			link := pat.Shorten(somePage)
			app.Stop()
			require.Empty(t, server.messages(), "only workers send")

			if file := filepath.Join(t.TempDir(), "saved.db"); way == "backup" {
				from.MustRun("backup", file)
				to.MustRun("restore", file)
			} else {
				from.MustRun("copy", "--to", to.DatabaseURL)
			}
			require.Contains(t, to.MustRun("doctor"), "ok    each webhook")
			pat = pat.On(to.Start(allowPrivate).Client)
			got := server.await(1)
			verifier, err := standardwebhooks.NewWebhook(hook.Secret)
			require.NoError(t, err)
			require.NoError(t, verifier.Verify(got.body, got.header))
			require.Equal(t, link.Code, got.Data.Code)
			require.Greater(t, addWebhook(pat, server.URL, "link.deleted").ID, hook.ID)
		})
	}
}
