package clients

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"terse/tests/support"
)

const allowOrigin = "Access-Control-Allow-Origin"

func TestXAPIKeyWorksWhereverBearerDoes(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, "--anonymous")
	behindProxy := app.WithHeader("X-Api-Key", user.Key).WithHeader("Authorization", "Basic cHJveHk6cGFzcw==")
	require.Equal(t, user.Get("/v1/me").Body, behindProxy.Get("/v1/me").Body)
	body := fields{"long_url": support.SomePage, "title": "Once"}
	first := behindProxy.WithHeader("Idempotency-Key", "one").Do(http.MethodPost, "/short", body).Expect(http.StatusCreated)
	require.Equal(t, first.Body, user.WithHeader("Idempotency-Key", "one").Do(http.MethodPost, "/short", body).Body)
	require.Equal(t, 1, user.Me().URLCount, "it is the user's link, and not an anonymous one")
	app.WithHeader("X-Api-Key", "wrong").Do(http.MethodPost, "/v1/urls", body).ExpectProblem(http.StatusUnauthorized, "unauthorized")
}

func TestOnlyRoutesThatTakeAKeyAnswerOtherOrigins(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, "--no-rate-limits")
	router, ok := app.Server.Handler().(*echo.Echo)
	require.True(t, ok)
	takesKey := regexp.MustCompile(`^/(v1/|rest/|yourls-api|short$|url-)`)
	noAPI := regexp.MustCompile(`^/v1/(docs|problems|stripe|openapi)`)
	foreign := app.SignIn(user).WithHeader("Origin", "https://app.example.net")
	for _, route := range router.Routes() {
		path := support.RouteParameter.ReplaceAllString(route.Path, "2")
		if noAPI.MatchString(path) {
			continue
		}
		want := map[bool]string{true: "*"}[takesKey.MatchString(path)]
		for _, method := range []string{route.Method, http.MethodOptions} {
			answer := foreign.WithHeader("Access-Control-Request-Method", route.Method).Do(method, path, nil)
			require.Equal(t, want, answer.Header.Get(allowOrigin), "%s %s", method, path)
			require.Empty(t, answer.Header.Get("Access-Control-Allow-Credentials"))
		}
	}
}

func TestAPageOnAnotherSiteCallsTheAPIOnlyWithAKey(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, "--anonymous")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<!doctype html>")) }))
	t.Cleanup(site.Close)
	browser := support.SignInBrowser(t, app, user)
	browser.Open(site.URL)
	fetch := func(path, options, want string) {
		t.Helper()
		browser.Evaluate(fmt.Sprintf(`(window.got = "", fetch(%q, %s).then(r => window.got = r.status + " " + r.headers.has("X-Request-Id"),
			() => window.got = "blocked"), "")`, app.URL+path, options))
		browser.Await("window.got", want)
	}
	post := func(header string) string {
		return fmt.Sprintf(`{method: "POST", headers: {"Content-Type": "application/json", %s}, body: '{"long_url": "example.com"}'}`, header)
	}
	fetch("/v1/urls", post(`Authorization: "Bearer `+user.Key+`"`), "201 true")
	fetch("/rest/v3/tags", `{method: "DELETE", headers: {"X-Api-Key": "`+user.Key+`"}}`, "204 true")
	fetch("/v1/urls", post(""), "401 true")
	fetch("/v1/me", `{credentials: "include"}`, "blocked")
	fetch("/app/links", `{}`, "blocked")
	app.WithHeader("Origin", "moz-extension://1234").Do(http.MethodPost, "/short", fields{"url": support.SomePage}).Expect(http.StatusCreated)
}

func TestTheShareXFileOfANewKeyShortens(t *testing.T) {
	t.Parallel()
	app, user, session := support.OpenDashboard(t)
	newKey := func(access string) *goquery.Selection {
		return session.Submit(support.SettingsPage+"/keys", url.Values{"name": {"ShareX"}, "access": {access}}).HTML().
			Find("a[download$='.sxcu']")
	}
	require.Zero(t, newKey("read").Length())
	_, encoded, _ := strings.Cut(newKey("write").AttrOr("href", ""), ";base64,")
	file, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(t, err)
	var uploader struct {
		DestinationType, RequestMethod, RequestURL, Body, Data, URL, ErrorMessage string
		Headers                                                                   map[string]string
	}
	require.NoError(t, json.Unmarshal(file, &uploader))
	require.Equal(t, []string{"URLShortener", "JSON"}, []string{uploader.DestinationType, uploader.Body})
	client := app.Client
	for name, value := range uploader.Headers {
		client = client.WithHeader(name, value)
	}
	shorten := func(input, syntax string) (picked string) {
		var answer fields
		client.Do(uploader.RequestMethod, uploader.RequestURL, strings.ReplaceAll(uploader.Data, "{input}", input)).Decode(&answer)
		return fmt.Sprint(answer[strings.TrimSuffix(strings.TrimPrefix(syntax, "{json:"), "}")])
	}
	app.Get(shorten(support.SomePage, uploader.URL)).ExpectRedirect(support.SomePage)
	require.Contains(t, shorten("ftp://example.com", uploader.ErrorMessage), "ftp")
	require.Equal(t, 1, user.Me().URLCount)
	require.Zero(t, session.Get(support.SettingsPage).HTML().Find("a[download$='.sxcu']").Length(), "the key is not shown again")
}

func TestTheConnectPagesValuesWork(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	support.HoldDomain(t, user, dns, support.CustomHost)
	page := app.SignIn(user).Get(support.SettingsPage + "/connect").Expect(http.StatusOK).HTML()
	shown := func(selector string) []string { return support.Shown(page, selector+" code") }
	user.Get(shown("#shlink")[0] + "/rest/v3/short-urls").Expect(http.StatusOK)
	app.Get(shown("#yourls")[0] + "?action=version&signature=" + user.Key).Expect(http.StatusOK)
	require.Contains(t, shown("#shlink")[1], "//"+support.CustomHost)
	var settings struct {
		McpServers map[string]struct {
			URL     string
			Headers map[string]string
		}
	}
	require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(page.Find("#mcp pre").Text(), "YOUR_KEY", user.Key)), &settings))
	server := settings.McpServers["terse"]
	require.Equal(t, app.URL+"/v1/mcp", server.URL)
	require.NotEmpty(t, listTools(app.WithHeader("Authorization", server.Headers["Authorization"])))
	app.Get(shown("#scripts dd")[0]).Expect(http.StatusOK)
	require.NotContains(t, app.SignIn(app.User("other@example.com")).Get(support.SettingsPage+"/connect").Body, support.CustomHost)
}
