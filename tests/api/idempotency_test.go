package api

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func requireReplay(t *testing.T, first, again *harness.Response) {
	t.Helper()
	require.Empty(t, first.Header.Get("Idempotent-Replayed"))
	require.Equal(t, "true", again.Expect(first.Status).Header.Get("Idempotent-Replayed"))
	require.Equal(t, first.Body, again.Body)
	require.Equal(t, first.Header.Get("Content-Type"), again.Header.Get("Content-Type"))
}

func TestAnIdempotencyKeyReplaysTheFirstAnswerOnAnyNodeForADay(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	elsewhere := pat.On(app.Another().Client)
	first := support.CreateOnce(pat, "order-1").Expect(http.StatusCreated)
	requireReplay(t, first, support.CreateOnce(elsewhere, `"order-1"`))
	require.NotEqual(t, first.Link().Code, support.CreateOnce(app.User("sam@example.com"), "order-1").Expect(http.StatusCreated).Link().Code)

	for _, other := range [][3]string{
		{http.MethodPost, "/v1/urls", strings.Replace(support.TitledLink, "Once", "Twice", 1)},
		{http.MethodPost, "/short", support.TitledLink},
		{http.MethodPatch, harness.LinkPath(first.Link().Code), support.TitledLink},
	} {
		require.Contains(t, support.WithKey(elsewhere, "order-1").Do(other[0], other[1], other[2]).
			ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "another method, address or body")
	}
	for _, key := range []string{"", `""`, "é", strings.Repeat("k", 256)} {
		require.Contains(t, support.CreateOnce(pat, key).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "1 to 255")
	}
	require.Equal(t, 1, pat.Me().URLCount)

	for _, request := range []struct {
		method, path string
		body         any
		status       int
	}{
		{http.MethodPost, "/v1/urls", harness.Fields{"long_url": "ftp://example.com"}, http.StatusUnprocessableEntity},
		{http.MethodPost, "/v1/urls/bulk", harness.Fields{"items": bulkPages(2)}, http.StatusOK},
		{http.MethodDelete, harness.LinkPath(first.Link().Code), nil, http.StatusNoContent},
	} {
		answer := support.WithKey(pat, request.path).Do(request.method, request.path, request.body).Expect(request.status)
		requireReplay(t, answer, support.WithKey(elsewhere, request.path).Do(request.method, request.path, request.body))
	}

	app.Clock.Advance(support.OneDay - time.Second)
	requireReplay(t, first, support.CreateOnce(pat, "order-1"))
	app.Clock.Advance(time.Second)
	require.NotEqual(t, first.Link().Code, support.CreateOnce(pat, "order-1").Expect(http.StatusCreated).Link().Code)
	app.Clock.Advance(2 * time.Hour)
	harness.Eventually(t, 1, func() int { return support.CountRows(t, app, "idempotent_requests") })
}

func TestRepeatsAtOnceWithOneIdempotencyKeyMakeOneLink(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	nodes := []*harness.User{pat, pat.On(app.Another().Client)}
	for _, answer := range harness.AtOnce(16, func(i int) *harness.Response { return support.CreateOnce(nodes[i%2], "race") }) {
		if answer.Status != http.StatusCreated {
			answer.ExpectProblem(http.StatusConflict, "conflict")
		}
	}
	require.Equal(t, []string{support.CreateOnce(pat, "race").Expect(http.StatusCreated).Link().Code}, support.CodesOf(pat.List("").Items))
}

func TestAnIdempotentRequestFinishesAfterItsCallerHangsUp(t *testing.T) {
	t.Parallel()
	webRisk := fakes.NewWebRisk(t)
	app, pat := support.StartPremium(t, webRisk.Flags()...)
	held := make(chan struct{})
	letGo := sync.OnceFunc(func() { close(held) })
	defer letGo()
	caller, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	webRisk.Fail(100, func(w http.ResponseWriter, _ *http.Request) {
		hangUp()
		<-held
		_, _ = w.Write([]byte("{}"))
	})
	request, err := http.NewRequestWithContext(caller, http.MethodPost, app.URL+"/v1/urls", strings.NewReader(support.TitledLink))
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + pat.Key}, "Idempotency-Key": {"slow"}, "Content-Type": {"application/json"}}
	_, err = http.DefaultClient.Do(request) //nolint:bodyclose // There is no answer.
	require.ErrorIs(t, err, context.Canceled)

	running := support.CreateOnce(pat, "slow")
	require.Contains(t, running.ExpectProblem(http.StatusConflict, "conflict"), "still running")
	require.Equal(t, "1", running.Header.Get("Retry-After"))
	app.Clock.Advance(5 * time.Minute)
	require.Contains(t, support.CreateOnce(pat, "slow").ExpectProblem(http.StatusConflict, "conflict"), "may or may not")
	letGo()
	harness.Eventually(t, http.StatusCreated, func() int { return support.CreateOnce(pat, "slow").Status })
	require.Equal(t, 1, pat.Me().URLCount)
}

func TestAnIdempotencyKeyOutlastsARateLimitAndHidesItsAnswer(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	app.Clock.Freeze(time.Now())
	pat := app.Premium("pat@example.com")
	first := support.CreateOnce(pat, "first").Expect(http.StatusCreated)
	support.CreateInBulk(pat, bulkPages(199)...).Expect(http.StatusOK)
	requireReplay(t, first, support.CreateOnce(pat, "first"))
	support.CreateOnce(pat, "second").Expect(http.StatusTooManyRequests)
	app.Clock.Advance(time.Minute)
	support.CreateOnce(pat, "second").Expect(http.StatusCreated)

	askOnce := func() *harness.Response {
		return support.WithKey(pat, "private-key").Do(http.MethodPost, "/v1/invitations", harness.Fields{"role": "viewer"}).
			Expect(http.StatusCreated)
	}
	invited := askOnce()
	requireReplay(t, invited, askOnce())
	var made struct{ URL string }
	invited.Decode(&made)
	stored := support.StoredText(t, app)
	require.NotContains(t, stored, made.URL[strings.LastIndex(made.URL, "/")+1:])
	require.NotContains(t, stored, "private-key")

	support.AwaitDeletion(t, app, support.DeleteAccount(app.SignIn(pat)).Expect(http.StatusSeeOther).Location)
	require.Zero(t, support.CountRows(t, app, "idempotent_requests"))
}

func TestAnIdempotencyKeyCoversAStreamedFile(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	upload := func(file string) *harness.Response {
		return support.WithKey(pat, "file").Do(http.MethodPost, "/v1/imports", file)
	}
	file := support.SomePage + strings.Repeat("\n", 100_000)
	requireReplay(t, upload(file).Expect(http.StatusAccepted), upload(file))
	upload(file+support.NumberedPage(1)).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
}
