package api

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
	"terse/web/api"
)

func TestAReadOnlyKeyReadsEverythingAndWritesNothing(t *testing.T) {
	t.Parallel()
	// With anonymous use on, a refused key must not pass for no key.
	app, root, _ := support.StartConsole(t, "--anonymous")
	link := root.Alias("2", support.SomePage)
	reader := app.WithHeader("Authorization", "Bearer "+app.MustRun("key", "create", root.Email, "--read-only"))
	router, ok := app.Server.Handler().(*echo.Echo)
	require.True(t, ok)

	var writes int
	for _, route := range router.Routes() {
		path := support.RouteParameter.ReplaceAllString(route.Path, "2")
		switch {
		case !api.Owns(path) || path == api.StripeEventsPath || path == "/v1/*":
		case route.Method == http.MethodOptions || path == "/v1/mcp": // tests/clients has these.
		case route.Method == http.MethodGet:
			require.Equal(t, root.Get(path).Status, reader.Get(path).Status, path)
		default:
			writes++
			require.Contains(t, reader.Do(route.Method, path, harness.Fields{"long_url": support.NumberedPage(1)}).
				ExpectProblem(http.StatusForbidden, "forbidden"), "read-only", path)
		}
	}
	require.GreaterOrEqual(t, writes, 35)
	require.Equal(t, []harness.Link{link}, root.List("").Items)
}

func TestAReadOnlyKeyIsMadeInSettings(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	for access, status := range map[string]int{"read": http.StatusForbidden, "write": http.StatusCreated} {
		page := session.Submit(support.SettingsPage+"/keys", url.Values{"name": {access}, "access": {access}}).Expect(http.StatusOK).HTML()
		require.Equal(t, access == "read", strings.Contains(page.Find(`table:has(form[action*="/keys/"]) tbody tr`).First().Text(), "Read-only"))
		holder := (&harness.User{Email: pat.Email, Key: page.Find("#secret").Text()}).On(app.Client)
		holder.Create(harness.Fields{"long_url": support.SomePage}).Expect(status)
		var me struct {
			ReadOnly bool `json:"read_only"`
		}
		holder.Get("/v1/me").Expect(http.StatusOK).Decode(&me)
		require.Equal(t, access == "read", me.ReadOnly)
	}
	refused := session.Submit(support.SettingsPage+"/keys", url.Values{"name": {" "}, "access": {"read"}}).
		Expect(http.StatusUnprocessableEntity)
	require.Equal(t, []string{"Read-only"}, support.Shown(refused.HTML(), "#access [selected]"))
}
