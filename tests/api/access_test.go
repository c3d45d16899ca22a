package api

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

// apiRoutes lists "METHOD /path" from the description, so that a new route is tested without being named.
func apiRoutes(app *harness.App) (routes []string) {
	for path, methods := range support.DescribeAPI(app).Paths {
		for method := range methods {
			routes = append(routes, strings.ToUpper(method)+" "+path)
		}
	}
	return routes
}

func callRoute(client *harness.Client, route, code string) *harness.Response {
	method, path, _ := strings.Cut(strings.ReplaceAll(route, "{code}", code), " ")
	path = strings.Replace(path, "/history/{id}", "/history/1", 1)
	if method == http.MethodGet || method == http.MethodDelete {
		return client.Do(method, path, nil)
	}
	if strings.HasSuffix(path, "/appeal") {
		return client.Do(method, path, harness.Fields{"words": "Please look again."})
	}
	return client.Do(method, path, harness.Fields{"long_url": support.NumberedPage(1)})
}

func TestOpenAPIDescribesTheContract(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	require.Subset(t, apiRoutes(app), []string{
		"POST /v1/urls", "GET /v1/urls", "GET /v1/urls/{code}", "PATCH /v1/urls/{code}", "DELETE /v1/urls/{code}",
		"POST /v1/urls/{code}/renew", "GET /v1/me", "POST /url-shortener", "POST /short", "GET /url-extractor",
	})
	description := support.DescribeAPI(app)
	require.Regexp(t, `^3\.`, description.OpenAPI)
	require.Len(t, description.Components.SecuritySchemes, 1)
	for _, scheme := range description.Components.SecuritySchemes {
		require.Equal(t, "bearer", scheme.Scheme)
	}
}

func TestReferencePageLoadsOnlyFromTerse(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	browser := app.NewSession()
	assets := browser.Follow(browser.Get("/v1/docs")).Expect(http.StatusOK).HTML().Find("script[src], link[href]")
	require.NotZero(t, assets.Length())
	for _, asset := range assets.EachIter() {
		path := asset.AttrOr("src", asset.AttrOr("href", ""))
		require.Regexp(t, `^/[^/]`, path)
		app.Get(path).Expect(http.StatusOK)
	}
}

func TestTheReferencePagesReleasedIconIsStillServed(t *testing.T) {
	t.Parallel()
	icon := harness.Start(t).Get("/v1/docs/favicon-32x32.png").Expect(http.StatusOK)
	require.Equal(t, "image/png", icon.Header.Get("Content-Type"))
}

func TestEveryRouteButTheExtractorNeedsAKey(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	link := user.Shorten(support.SomePage)
	strangers := []*harness.Client{
		app.Client,
		app.WithHeader("Authorization", "Bearer "),
		app.WithHeader("Authorization", "Bearer "+user.Key+"x"),
		app.WithHeader("Authorization", "Bearer "+user.Key[:len(user.Key)-1]),
		app.WithHeader("Authorization", "Basic "+user.Key),
		app.SignIn(user).Client, // The API has no CSRF token, so a cookie must not open it.
	}
	for _, route := range apiRoutes(app) {
		if route == "GET /url-extractor" {
			continue
		}
		for _, stranger := range strangers {
			response := callRoute(stranger, route, link.Code)
			response.ExpectProblem(http.StatusUnauthorized, "unauthorized")
			require.Contains(t, response.Header.Get("WWW-Authenticate"), "Bearer")
		}
	}
	require.Equal(t, []harness.Link{link}, user.List("").Items)
	require.NotContains(t, app.Log.String(), user.Key[:len(user.Key)-1])
}

func TestAnotherTenantsLinkLooksLikeNoLink(t *testing.T) {
	t.Parallel()
	app, owner := support.StartPremium(t)
	outsider := app.Premium("outsider@example.com")
	generated := owner.Shorten(support.SomePage)
	owner.Alias("former", support.SomePage)
	owner.Edit("former", harness.Fields{"custom_alias": "launch", "tags": []string{"plan"}}).Expect(http.StatusOK)
	before := owner.List("").Items

	for _, route := range apiRoutes(app) {
		if !strings.Contains(route, "{code}") {
			continue
		}
		missing := callRoute(outsider.Client, route, "missing").ExpectProblem(http.StatusNotFound, "not-found")
		for _, code := range []string{generated.Code, "launch", "LAUNCH", "former"} {
			detail := callRoute(outsider.Client, route, code).ExpectProblem(http.StatusNotFound, "not-found")
			require.Equal(t, missing, strings.ReplaceAll(detail, code, "missing"), route)
		}
	}
	for _, query := range []string{"", "q=launch", "q=example", "tag=plan", "status=active"} {
		require.Empty(t, outsider.List(query).Items, query)
	}
	require.Zero(t, outsider.Me().URLCount)
	require.Equal(t, before, owner.List("").Items)
}

func TestUnknownAPIRouteIsAProblem(t *testing.T) {
	t.Parallel()
	_, user := support.StartPremium(t)
	user.Get("/v1/nothing").ExpectProblem(http.StatusNotFound, "not-found")
	for _, code := range []string{"\x00", "\xff", strings.Repeat("a", 2000)} {
		user.Get(harness.LinkPath(code)).ExpectProblem(http.StatusNotFound, "not-found")
	}
}

func TestTheReferencesExamplesWorkAsTheyStand(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	var description struct {
		Components struct {
			Schemas map[string]struct{ Examples []any }
		}
	}
	app.Get("/v1/openapi.json").Decode(&description)
	link := user.Shorten(support.SomePage)
	for name, route := range map[string]string{
		"NewLink": "POST /v1/urls", "NewLinks": "POST /v1/urls/bulk", "LinkPatch": "PATCH " + harness.LinkPath(link.Code),
		"Shortening": "POST /short", "Tagging": "POST /v1/selection/tag",
	} {
		method, path, _ := strings.Cut(route, " ")
		require.Less(t, user.Do(method, path, description.Components.Schemas[name].Examples[0]).Status, http.StatusMultipleChoices, name)
	}
	require.Equal(t, 5, user.Me().URLCount)
}
