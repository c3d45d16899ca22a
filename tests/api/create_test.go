package api

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestCreateGivesALinkThatWorksAtOnce(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	now := app.Clock.Now()

	response := user.Create(harness.Fields{"long_url": support.SomePage, "title": `Tea, "hot" <é>`, "tags": []string{"drinks", "menu"}})
	link := response.Expect(http.StatusCreated).Link()
	app.Get(link.ShortURL).ExpectRedirect(support.SomePage)

	require.NotEmpty(t, link.ID)
	require.Regexp(t, `^[0-9A-Za-z]{6}$`, link.Code)
	require.Equal(t, harness.Link{
		ID: link.ID, Code: link.Code, ShortURL: app.URL + "/" + link.Code, LongURL: support.SomePage, Title: `Tea, "hot" <é>`,
		Tags: []string{"drinks", "menu"}, Status: "active", CreatedAt: now, ExpiresAt: new(now.Add(30 * support.OneDay)),
	}, link)
	require.Contains(t, response.Body, `"clicks":0`)
	require.Equal(t, harness.Me{Email: user.Email, Tier: "free", URLCount: 1, URLLimit: 10}, user.Me())

	user.AwaitClicks(link.Code, 1)
	link.Clicks = 1
	require.Equal(t, link, user.Link(link.Code))
}

func TestRepeatGivesTheSameLinkOnlyForAPlainCreate(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	options := []harness.Fields{
		{"long_url": support.SomePage, "title": "Titled"},
		{"long_url": support.SomePage, "tags": []string{"tagged"}},
		{"long_url": support.SomePage, "expiration_date": app.Clock.Now().Add(support.OneDay)},
	}
	for _, fields := range options {
		user.Create(fields).Expect(http.StatusCreated)
	}
	user.Alias("named", support.SomePage)

	plain := user.Shorten(support.SomePage)
	for _, typed := range []string{support.SomePage, "  " + support.SomePage + "\n", "example.com/page"} {
		require.Equal(t, plain, user.Create(harness.Fields{"long_url": typed}).Expect(http.StatusOK).Link())
	}
	require.Equal(t, 5, user.Me().URLCount)

	for _, fields := range options {
		user.Create(fields).Expect(http.StatusCreated)
	}
	for _, different := range []string{support.SomePage + "/", support.SomePage + "#top", "https://example.com/Page"} {
		user.Shorten(different)
	}
	require.NotEqual(t, plain.Code, app.User("other@example.com").Shorten(support.SomePage).Code)
}

func TestRepeatSurvivesOnlyHarmlessChanges(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	link := user.Shorten(support.SomePage)
	user.Edit(link.Code, harness.Fields{"title": "Renamed", "tags": []string{"a"}}).Expect(http.StatusOK)
	user.Renew(link.Code).Expect(http.StatusOK)
	require.Equal(t, link.Code, user.Create(harness.Fields{"long_url": support.SomePage}).Expect(http.StatusOK).Link().Code)

	for _, edit := range []harness.Fields{
		{"long_url": support.NumberedPage(1)}, {"custom_alias": "named"}, {"expiration_date": app.Clock.Now().Add(support.OneDay)},
	} {
		user.Edit(link.Code, edit).Expect(http.StatusOK)
		link = user.Shorten(support.SomePage)
	}
	user.Shorten(support.NumberedPage(1))

	user.Delete(link.Code).Expect(http.StatusNoContent)
	user.Shorten(support.SomePage)
	app.Clock.Advance(30 * support.OneDay)
	app.Visit(user.Shorten(support.SomePage).Code).ExpectRedirect(support.SomePage)
}

func TestBadCreateNamesItsCauseAndSavesNothing(t *testing.T) {
	t.Parallel()
	_, user := support.StartPremium(t)
	for _, row := range []struct {
		fields harness.Fields
		field  string
	}{
		{harness.Fields{}, "long_url"},
		{harness.Fields{"long_url": ""}, "long_url"},
		{harness.Fields{"long_url": nil}, "long_url"},
		{harness.Fields{"long_url": 7}, "long_url"},
		{harness.Fields{"long_url": support.SomePage, "tags": "one"}, "tags"},
		{harness.Fields{"long_url": support.SomePage, "tags": []string{"a\x00b"}}, "tags"},
		{harness.Fields{"long_url": support.SomePage, "title": "a\x00b"}, "title"},
		{harness.Fields{"long_url": support.SomePage, "expiration_date": "soon"}, "expiration_date"},
		{harness.Fields{"long_url": support.SomePage, "custom_alais": "typo"}, "custom_alais"},
	} {
		response := user.Create(row.fields)
		response.ExpectProblem(http.StatusUnprocessableEntity, "invalid")
		require.Contains(t, response.Body, row.field)
	}
	user.Do(http.MethodPost, "/v1/urls", "[]").ExpectProblem(http.StatusUnprocessableEntity, "invalid")
	for _, notJSON := range []string{"", "{", "long_url=example.com"} {
		user.Do(http.MethodPost, "/v1/urls", notJSON).ExpectProblem(http.StatusBadRequest, "bad-request")
	}
	require.Empty(t, user.List("").Items)
	require.Zero(t, user.Me().URLCount)
}

func TestBodyOverTheLimitIsRefusedWithTheLimit(t *testing.T) {
	t.Parallel()
	_, user := support.StartPremium(t)
	padded := func(size int) string {
		const body = `{"long_url":"` + support.SomePage + `"}`
		return body + strings.Repeat(" ", size-len(body))
	}
	code := user.Do(http.MethodPost, "/v1/urls", padded(64<<10)).Expect(http.StatusCreated).Link().Code

	for path, method := range map[string]string{
		"/v1/urls": http.MethodPost, "/short": http.MethodPost, "/url-shortener": http.MethodPost, harness.LinkPath(code): http.MethodPatch,
	} {
		detail := user.Do(method, path, padded(64<<10+1)).ExpectProblem(http.StatusRequestEntityTooLarge, "too-large")
		require.Regexp(t, `64 KiB|65,?536`, detail)
	}
}

func TestExpiryDatesAreReadWithoutGuessing(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	app.Clock.Freeze(time.Date(2028, time.January, 5, 12, 0, 0, 0, time.UTC))
	create := func(user *harness.User, date string) *harness.Response {
		return user.Create(harness.Fields{"long_url": support.SomePage, "expiration_date": date})
	}
	for date, want := range map[string]string{
		"2028-10-25T12:00:00+05:30": "2028-10-25T06:30:00Z",
		"2028-10-25":                "2028-10-25T23:59:59Z",
		"25/10/2028":                "2028-10-25T23:59:59Z",
		"2028-01-05":                "2028-01-05T23:59:59Z",
	} {
		require.Equal(t, want, create(user, date).Expect(http.StatusCreated).Link().ExpiresAt.Format(time.RFC3339), date)
	}
	for date, cause := range map[string]string{
		"1/10/2028":            `Oct.*Jan|Jan.*Oct`,
		"2028-01-04":           `past|passed`,
		"2028-01-05T12:00:00Z": `past|passed`,
		"2028-02-30":           `date|day`,
	} {
		require.Regexp(t, cause, create(user, date).ExpectProblem(http.StatusUnprocessableEntity, "invalid"))
	}

	for order, want := range map[string]string{"dmy": "2028-10-01", "mdy": "2028-01-10"} {
		settled := user.On(app.Another("--date-order=" + order).Client)
		require.Equal(t, want, create(settled, "1/10/2028").Expect(http.StatusCreated).Link().ExpiresAt.Format(time.DateOnly))
	}

	free := app.User("free@example.com")
	create(free, "2028-02-04T12:00:00Z").Expect(http.StatusCreated)
	require.Contains(t, create(free, "2028-02-04T12:00:01Z").ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "30 days")
}
