package webhooks

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestADeliveryIsRetriedWithBackoffUntilItsWebhookIsTurnedOff(t *testing.T) {
	t.Parallel()
	server := support.StartReceiver(t)
	server.AnswerStatus(http.StatusInternalServerError)
	app, pat := support.StartPremium(t, support.AllowPrivate)
	app.Clock.Freeze(time.Now())
	hook := support.AddWebhook(pat, server.URL, "link.created")
	pat.Shorten(support.SomePage)

	var lastWait time.Duration
	line := hook.AwaitAttempts(t, 1)
	for line.Status == "pending" {
		require.Equal(t, "500 Internal Server Error", line.Outcome)
		wait := line.NextAttemptAt.Sub(app.Clock.Now())
		require.Greater(t, wait, lastWait)
		lastWait = wait
		app.Clock.Advance(wait)
		line = hook.AwaitAttempts(t, line.Attempts+1)
	}
	require.Equal(t, "failed", line.Status)
	require.GreaterOrEqual(t, line.Attempts, 9)
	require.Contains(t, hook.Reread().DisabledReason, "three days")
	require.Contains(t, pat.Get("/v1/notices").Body, "was turned off")

	resend := fmt.Sprintf("%s/deliveries/%d/resend", hook.Path(), line.ID)
	pat.Do(http.MethodPost, resend, nil).Expect(http.StatusConflict)
	server.AnswerStatus(http.StatusNoContent)
	pat.Do(http.MethodPatch, hook.Path(), harness.Fields{"enabled": true}).Expect(http.StatusOK)
	pat.Do(http.MethodPost, resend, nil).Expect(http.StatusAccepted)
	require.Equal(t, "delivered", hook.AwaitAttempts(t, 1).Status)
	require.Len(t, server.Messages(), line.Attempts+1)
	for _, got := range server.Messages() {
		require.Equal(t, line.MessageID, got.ID())
	}

	app.Clock.Advance(15 * support.OneDay)
	harness.Eventually(t, 0, func() int { return len(hook.Log()) })
}

func TestAReceiversAnswerIsHeeded(t *testing.T) {
	t.Parallel()
	busy, gone, moved, elsewhere := support.StartReceiver(t), support.StartReceiver(t), support.StartReceiver(t), support.StartReceiver(t)
	busy.AnswerWith(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	gone.AnswerStatus(http.StatusGone)
	moved.AnswerWith(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	app, pat := support.StartPremium(t, support.AllowPrivate)
	app.Clock.Freeze(time.Now())
	toBusy, toGone, toMoved := support.AddWebhook(pat, busy.URL, "link.created"), support.AddWebhook(pat, gone.URL, "link.created"),
		support.AddWebhook(pat, moved.URL, "link.created")
	pat.Shorten(support.SomePage)

	require.GreaterOrEqual(t, toBusy.AwaitAttempts(t, 1).NextAttemptAt.Sub(app.Clock.Now()), 599*time.Second)
	require.Equal(t, "failed", toGone.AwaitAttempts(t, 1).Status)
	require.False(t, toGone.Reread().Enabled)
	require.Equal(t, "307 Temporary Redirect", toMoved.AwaitAttempts(t, 1).Outcome)
	require.Empty(t, elsewhere.Messages())
}

func TestASlowReceiverDelaysNobodyElse(t *testing.T) {
	t.Parallel()
	slow, quick := support.StartReceiver(t), support.StartReceiver(t)
	slow.Hang()
	app, pat := support.StartPremium(t, support.AllowPrivate)
	stuck := support.AddWebhook(pat, slow.URL, "link.created")
	support.ShortenMany(pat, 3)
	slow.Await(1)

	sam := app.Premium("sam@example.com")
	support.AddWebhook(sam, quick.URL, "link.created")
	support.ShortenMany(sam, 3)
	quick.Await(3)
	require.Len(t, slow.Messages(), 1, "one request at a time")
	for _, line := range stuck.Log() {
		require.Zero(t, line.Attempts, "the slow request is still in flight")
	}
}

func TestNodesSendEachDeliveryOnce(t *testing.T) {
	t.Parallel()
	server := support.StartReceiver(t)
	app, pat := support.StartPremium(t, support.AllowPrivate)
	nodes := []*harness.User{pat, pat.On(app.Another().Client)}
	hook := support.AddWebhook(pat, server.URL, "link.created")
	harness.AtOnce(40, func(i int) harness.Link { return nodes[i%2].Shorten(support.NumberedPage(i)) })

	hook.AwaitAttempts(t, 1)
	server.Await(40)
	codes := map[string]bool{}
	for _, got := range server.Messages() {
		codes[got.Data.Code] = true
	}
	require.Len(t, codes, 40)
}

func TestDeliveriesSurviveAKill(t *testing.T) {
	t.Parallel()
	server := support.StartReceiver(t)
	server.Hang()
	install, process, pat, _ := support.ServeWithLink(t, "TERSE_ALLOW_PRIVATE_HOSTS=true")
	hook := support.AddWebhook(pat, server.URL, "link.created")
	links := support.ShortenMany(pat, 5)
	inFlight := server.Await(1)
	support.KillProcess(process)

	server.AnswerStatus(http.StatusOK)
	// The dead node's lease has to run out.
	install.Start(support.AllowPrivate).Clock.Advance(2 * time.Minute)
	server.Await(6)
	verifier, err := standardwebhooks.NewWebhook(hook.Secret)
	require.NoError(t, err)
	var codes []string
	for _, got := range server.Messages()[1:] {
		require.NoError(t, verifier.Verify(got.Body, got.Header))
		codes = append(codes, got.Data.Code)
	}
	require.Equal(t, support.CodesOf(links), codes)
	require.Equal(t, inFlight.ID(), server.Messages()[1].ID())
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
			server := support.StartReceiver(t)
			app := from.Start(support.AllowPrivate, "--role=app")
			pat := app.Premium("pat@example.com")
			hook := support.AddWebhook(pat, server.URL, "link.created")
			link := pat.Shorten(support.SomePage)
			app.Stop()
			require.Empty(t, server.Messages(), "only workers send")

			if file := filepath.Join(t.TempDir(), "saved.db"); way == "backup" {
				from.MustRun("backup", file)
				to.MustRun("restore", file)
			} else {
				from.MustRun("copy", "--to", to.DatabaseURL)
			}
			require.Contains(t, to.MustRun("doctor"), "ok    each webhook")
			pat = pat.On(to.Start(support.AllowPrivate).Client)
			got := server.Await(1)
			verifier, err := standardwebhooks.NewWebhook(hook.Secret)
			require.NoError(t, err)
			require.NoError(t, verifier.Verify(got.Body, got.Header))
			require.Equal(t, link.Code, got.Data.Code)
			require.Greater(t, support.AddWebhook(pat, server.URL, "link.deleted").ID, hook.ID)
		})
	}
}
