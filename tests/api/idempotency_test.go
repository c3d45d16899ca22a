package tests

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
)

// titledLink makes a new link each time that it is sent, unlike a bare URL.
const titledLink = `{"long_url": "` + somePage + `", "title": "Once"}`

func withKey(user *harness.User, key string) *harness.Client {
	return user.WithHeader("Idempotency-Key", key)
}

func createOnce(user *harness.User, key string) *harness.Response {
	return withKey(user, key).Do(http.MethodPost, "/v1/urls", titledLink)
}

func requireReplay(t *testing.T, first, again *harness.Response) {
	t.Helper()
	require.Empty(t, first.Header.Get("Idempotent-Replayed"))
	require.Equal(t, "true", again.Expect(first.Status).Header.Get("Idempotent-Replayed"))
	require.Equal(t, first.Body, again.Body)
	require.Equal(t, first.Header.Get("Content-Type"), again.Header.Get("Content-Type"))
}

func TestAnIdempotencyKeyReplaysTheFirstAnswerOnAnyNodeForADay(t *testing.T) {
	t.Parallel()
	app, pat := startFree(t)
	elsewhere := pat.On(app.Another().Client)
	first := createOnce(pat, "order-1").Expect(http.StatusCreated)
	requireReplay(t, first, createOnce(elsewhere, `"order-1"`))
	require.NotEqual(t, first.Link().Code, createOnce(app.User("sam@example.com"), "order-1").Expect(http.StatusCreated).Link().Code)

	for _, other := range [][3]string{
		{http.MethodPost, "/v1/urls", strings.Replace(titledLink, "Once", "Twice", 1)},
		{http.MethodPost, "/short", titledLink},
		{http.MethodPatch, harness.LinkPath(first.Link().Code), titledLink},
	} {
		require.Contains(t, withKey(elsewhere, "order-1").Do(other[0], other[1], other[2]).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "another method, address or body")
	}
	for _, key := range []string{"", `""`, "é", strings.Repeat("k", 256)} {
		require.Contains(t, createOnce(pat, key).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "1 to 255")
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
		answer := withKey(pat, request.path).Do(request.method, request.path, request.body).Expect(request.status)
		requireReplay(t, answer, withKey(elsewhere, request.path).Do(request.method, request.path, request.body))
	}

	app.Clock.Advance(oneDay - time.Second)
	requireReplay(t, first, createOnce(pat, "order-1"))
	app.Clock.Advance(time.Second)
	require.NotEqual(t, first.Link().Code, createOnce(pat, "order-1").Expect(http.StatusCreated).Link().Code)
	app.Clock.Advance(2 * time.Hour)
	harness.Eventually(t, 1, func() int { return countRows(t, app, "idempotent_requests") })
}

func TestRepeatsAtOnceWithOneIdempotencyKeyMakeOneLink(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	nodes := []*harness.User{pat, pat.On(app.Another().Client)}
	for _, answer := range harness.AtOnce(16, func(i int) *harness.Response { return createOnce(nodes[i%2], "race") }) {
		if answer.Status != http.StatusCreated {
			answer.ExpectProblem(http.StatusConflict, "conflict")
		}
	}
	require.Equal(t, []string{createOnce(pat, "race").Expect(http.StatusCreated).Link().Code}, codesOf(pat.List("").Items))
}

func TestAnIdempotentRequestFinishesAfterItsCallerHangsUp(t *testing.T) {
	t.Parallel()
	webRisk := fakes.NewWebRisk(t)
	app, pat := startPremium(t, webRisk.Flags()...)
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
	request, err := http.NewRequestWithContext(caller, http.MethodPost, app.URL+"/v1/urls", strings.NewReader(titledLink))
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + pat.Key}, "Idempotency-Key": {"slow"}, "Content-Type": {"application/json"}}
	_, err = http.DefaultClient.Do(request) //nolint:bodyclose // There is no answer.
	require.ErrorIs(t, err, context.Canceled)

	running := createOnce(pat, "slow")
	require.Contains(t, running.ExpectProblem(http.StatusConflict, "conflict"), "still running")
	require.Equal(t, "1", running.Header.Get("Retry-After"))
	app.Clock.Advance(5 * time.Minute)
	require.Contains(t, createOnce(pat, "slow").ExpectProblem(http.StatusConflict, "conflict"), "may or may not")
	letGo()
	harness.Eventually(t, http.StatusCreated, func() int { return createOnce(pat, "slow").Status })
	require.Equal(t, 1, pat.Me().URLCount)
}

func TestAnIdempotencyKeyOutlastsARateLimitAndHidesItsAnswer(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	app.Clock.Freeze(time.Now())
	pat := app.Premium("pat@example.com")
	first := createOnce(pat, "first").Expect(http.StatusCreated)
	createInBulk(pat, bulkPages(199)...).Expect(http.StatusOK)
	requireReplay(t, first, createOnce(pat, "first"))
	createOnce(pat, "second").Expect(http.StatusTooManyRequests)
	app.Clock.Advance(time.Minute)
	createOnce(pat, "second").Expect(http.StatusCreated)

	askOnce := func() *harness.Response {
		return withKey(pat, "private-key").Do(http.MethodPost, "/v1/invitations", harness.Fields{"role": "viewer"}).Expect(http.StatusCreated)
	}
	invited := askOnce()
	requireReplay(t, invited, askOnce())
	var made struct{ URL string }
	invited.Decode(&made)
	stored := storedText(t, app)
	require.NotContains(t, stored, made.URL[strings.LastIndex(made.URL, "/")+1:])
	require.NotContains(t, stored, "private-key")

	awaitDeletion(t, app, deleteAccount(app.SignIn(pat)).Expect(http.StatusSeeOther).Location)
	require.Zero(t, countRows(t, app, "idempotent_requests"))
}

func TestAnIdempotencyKeyCoversAStreamedFile(t *testing.T) {
	t.Parallel()
	_, pat := startPremium(t)
	upload := func(file string) *harness.Response {
		return withKey(pat, "file").Do(http.MethodPost, "/v1/imports", file)
	}
	file := somePage + strings.Repeat("\n", 100_000)
	requireReplay(t, upload(file).Expect(http.StatusAccepted), upload(file))
	upload(file+numberedPage(1)).ExpectProblem(http.StatusUnprocessableEntity, "invalid")
}
