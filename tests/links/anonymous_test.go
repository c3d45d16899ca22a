package links

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestAnonymousUseIsHiddenWhenOff(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	support.ShortenAnonymously(app.Client, support.SomePage).Expect(http.StatusUnauthorized)
	require.Zero(t, app.Get("/").HTML().Find("form").Length())
	require.GreaterOrEqual(t, app.NewSession().Submit("/", url.Values{"long_url": {support.SomePage}}).Status, 400)
	require.NotContains(t, app.Get("/v1/openapi.json").Body, "anonymous-blocks")
	admin := app.User("root@example.com")
	app.MustRun("user", "set", admin.Email, "--admin")
	require.NotContains(t, admin.Get("/v1/admin/tiers").Expect(http.StatusOK).Body, "anonymous")
	app.SignIn(admin).Get("/admin/anonymous").Expect(http.StatusNotFound)
}

func TestAnonymousCallersShareOnePool(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t, "--anonymous")
	link := support.ShortenAnonymously(app.Client, support.SomePage).Expect(http.StatusCreated).Link()
	require.WithinDuration(t, app.Clock.Now().Add(7*support.OneDay), *link.ExpiresAt, 0)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)

	app.Clock.Advance(6 * support.OneDay)
	for _, path := range []string{"/short", "/url-shortener"} {
		again := support.CallerAt(app, "203.0.113.9").Do(http.MethodPost, path, harness.Fields{"url": support.SomePage}).
			Expect(http.StatusOK).Link()
		require.Equal(t, link.Code, again.Code)
	}
	app.Clock.Advance(6 * support.OneDay)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	app.Clock.Advance(support.OneDay)
	app.Visit(link.Code).Expect(http.StatusGone)

	app.Do(http.MethodPost, "/v1/urls", harness.Fields{"long_url": support.SomePage, "custom_alias": "mine"}).
		ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	support.ShortenAnonymously(app.WithHeader("Authorization", "Bearer wrong"), support.SomePage).Expect(http.StatusUnauthorized)
	app.Get(harness.LinkPath(link.Code)).Expect(http.StatusUnauthorized)
	user := app.User("pat@example.com")
	user.Get(harness.LinkPath(link.Code)).Expect(http.StatusNotFound)
	require.Equal(t, user.Shorten(support.SomePage).Code, user.List("").Items[0].Code)

	for _, command := range [][]string{
		{"login-link", "--", "-1"}, {"key", "create", "--", "-1"}, {"login-link", "anonymous"}, {"user", "set", user.Email, "--tier=anonymous"},
	} {
		require.NotZero(t, app.Run(command...).Code, command)
	}
	app.MustRun("user", "set", user.Email, "--admin")
	require.NotContains(t, user.Get("/v1/admin/users").Expect(http.StatusOK).Body, "anonymous")
	app.MustRun("doctor")
}

func TestAnonymousDailyLimitHoldsUnderARaceAndARestart(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t, "--anonymous", "--no-rate-limits")
	support.ShortenAnonymously(app.Client, "ftp://example.com").Expect(http.StatusUnprocessableEntity)
	support.ShortenAnonymously(app.Client, support.SomePage).Expect(http.StatusCreated)
	support.ShortenAnonymously(app.Client, support.SomePage).Expect(http.StatusOK)
	all := harness.AtOnce(15, func(i int) *harness.Response { return support.ShortenAnonymously(app.Client, support.NumberedPage(i)) })
	require.Equal(t, map[int]int{http.StatusCreated: 9, http.StatusTooManyRequests: 6}, support.CountStatuses(all))

	app.Stop()
	app = app.Another()
	app.Clock.Advance(23 * time.Hour)
	require.InDelta(t, 3600, support.RequireRetryAfter(t, support.ShortenAnonymously(app.Client, support.NumberedPage(20))), 3)
	support.ShortenAnonymously(app.Client, support.SomePage).Expect(http.StatusOK)
	support.ShortenAnonymously(support.CallerAt(app, "203.0.113.9"), support.NumberedPage(20)).Expect(http.StatusCreated)

	app.MustRun("tier", "set", "anonymous", "--links=11")
	support.ShortenAnonymously(app.Client, support.NumberedPage(21)).Expect(http.StatusCreated)
	support.RequireRetryAfter(t, support.ShortenAnonymously(app.Client, support.NumberedPage(22)))
	app.Clock.Advance(time.Hour)
	support.ShortenAnonymously(app.Client, support.NumberedPage(22)).Expect(http.StatusCreated)
}

func TestAnonymousRateIsByAddressAndByBrowser(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t, "--anonymous")
	send := func(address, agent string) *harness.Response {
		return support.ShortenAnonymously(support.CallerAt(app, address).WithHeader("User-Agent", agent), support.SomePage)
	}
	for i := range 20 {
		require.Less(t, send(fmt.Sprint("203.0.113.", i), "same").Status, 300)
		send(fmt.Sprintf("2001:db8:1:%d::1", i), "same").Expect(http.StatusOK)
		send("198.51.100.1", fmt.Sprint("agent ", i)).Expect(http.StatusOK)
	}
	support.RequireRetryAfter(t, send("203.0.113.200", "same"))
	support.RequireRetryAfter(t, send("2001:db8:1:ffff::1", "same"))
	support.RequireRetryAfter(t, send("198.51.100.1", "new"))
	send("203.0.113.200", "other").Expect(http.StatusOK)
	send("192.0.2.1", "same").Expect(http.StatusOK)
	send("2001:db8:2::1", "same").Expect(http.StatusOK)
}

func TestAnonymousShortenBox(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t, "--anonymous")
	visitor := app.NewSession()
	require.Contains(t, visitor.Open("/").Body, "10 links a day, each lasting 7 days")
	refused := visitor.Submit("/", url.Values{"long_url": {`ftp://"<b>`}}).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, `ftp://"<b>`, refused.Find("#long_url[aria-invalid]").AttrOr("value", ""))
	visitor.Submit("/", url.Values{"long_url": {support.SomePage}, "_csrf": {"forged"}}).Expect(http.StatusForbidden)
	made := visitor.Submit("/", url.Values{"long_url": {support.SomePage}}).Expect(http.StatusOK).HTML()
	app.Get(made.Find("#made a").AttrOr("href", "")).ExpectRedirect(support.SomePage)
}

func TestAnonymousSourceIsBlockedAndFreed(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t, "--anonymous")
	admin, outsider := app.User("root@example.com"), app.User("pat@example.com")
	app.MustRun("user", "set", admin.Email, "--admin")
	spammer, stranger := support.CallerAt(app, "203.0.113.9"), support.CallerAt(app, "198.51.100.1")
	disguises := []*harness.Client{spammer, support.CallerAt(app, "203.0.113.10"), spammer.WithHeader("User-Agent", "other")}
	var spam []harness.Link
	for i, caller := range disguises {
		spam = append(spam, support.ShortenAnonymously(caller, support.NumberedPage(i)).Expect(http.StatusCreated).Link())
	}
	honest := support.ShortenAnonymously(stranger, support.SomePage).Link()
	support.ShortenAnonymously(spammer, support.SomePage).Expect(http.StatusOK)

	var stored []map[string]any
	require.NoError(t, app.Server.DB.Read(t.Context()).Table("anonymous_uses").Find(&stored).Error)
	require.Len(t, stored, 4)
	require.NotRegexp(t, `203\.0\.113|Mozilla`, fmt.Sprint(stored))

	const path = "/v1/admin/anonymous-blocks"
	block := harness.Fields{"code": spam[0].Code, "reason": "Spam."}
	require.GreaterOrEqual(t, outsider.Do(http.MethodPost, path, block).Status, 400)
	admin.Do(http.MethodPost, path, harness.Fields{"code": outsider.Shorten(support.SomePage).Code, "reason": "Spam."}).
		Expect(http.StatusUnprocessableEntity)
	session, form := app.SignIn(admin), url.Values{"code": {spam[0].Code}, "reason": {"Spam."}}
	require.Contains(t, session.Submit("/admin/anonymous", form).Expect(http.StatusOK).Body, "This stops 3 links")
	app.Visit(spam[0].Code).Expect(http.StatusFound)
	form.Set("confirmed", "yes")
	require.Contains(t, session.Follow(session.Submit("/admin/anonymous", form)).HTML().Find("table").Text(), "Spam.")
	admin.Do(http.MethodPost, path, block).Expect(http.StatusConflict)

	for i, caller := range disguises {
		app.Visit(spam[i].Code).Expect(http.StatusForbidden)
		support.ShortenAnonymously(caller, support.NumberedPage(9)).ExpectProblem(http.StatusForbidden, "forbidden")
	}
	app.Visit(honest.Code).ExpectRedirect(support.SomePage)
	support.ShortenAnonymously(stranger, support.NumberedPage(0)).Expect(http.StatusCreated)

	var listed struct{ Items []struct{ ID, Links int } }
	admin.Get(path).Decode(&listed)
	require.Equal(t, 3, listed.Items[0].Links)
	admin.Do(http.MethodDelete, fmt.Sprint(path, "/", listed.Items[0].ID), nil).Expect(http.StatusNoContent)
	app.Visit(spam[1].Code).ExpectRedirect(support.NumberedPage(1))
	support.ShortenAnonymously(spammer, support.NumberedPage(9)).Expect(http.StatusCreated)
	require.Regexp(t, `(?s)"unblock source".*"block source"`, admin.Get("/v1/admin/audit").Body)
}
