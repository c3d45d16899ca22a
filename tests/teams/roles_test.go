package tests

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
)

const classified = somePage + "/classified"

// These state the roles apart from the product's tables, so that a change to either is noticed.
var (
	tenantRoute    = regexp.MustCompile(`^/(app|v1/|short$|url-shortener$)`)
	notTenantRoute = regexp.MustCompile(`^/(app/shared/|v1/(admin|docs|openapi|problems|stripe|\*))`)
	ownRoute       = regexp.MustCompile(`^/(app/(settings|notices|workspaces|invitations|upgrade)|v1/(me|notices))(/|$)`)
	ownerWrites    = regexp.MustCompile(`^/(app|v1)/(workspace|members|domains)(/|$)`)
	ownerOnly      = regexp.MustCompile(`^/(app/webhooks|v1/webhooks|v1/invitations)(/|$)`)
	editorsOnly    = regexp.MustCompile(`^/(app|v1)/imports(/|$)`)
	routeParameter = regexp.MustCompile(`:\w+`)
)

func roleReaches(role string, route *echo.Route) bool {
	switch {
	case ownerOnly.MatchString(route.Path):
		return role == "owner"
	case editorsOnly.MatchString(route.Path):
		return role != "viewer"
	case route.Method == http.MethodGet || ownRoute.MatchString(route.Path):
		return true
	case ownerWrites.MatchString(route.Path):
		return role == "owner"
	}
	return role != "viewer"
}

// secretRecords make a team's record of each kind, by the routes whose parameter names one.
var secretRecords = map[*regexp.Regexp]func(crew team) any{
	regexp.MustCompile(`^/v1/urls/:`):                      func(crew team) any { return crew.owner.Shorten(classified).Code },
	regexp.MustCompile(`^/app/links/:`):                    func(crew team) any { return crew.owner.Shorten(classified + "/page").ID },
	regexp.MustCompile(`^/(app/members|v1)/invitations/:`): func(crew team) any { return invite(crew.owner, "viewer").ID },
	regexp.MustCompile(`^/(app|v1)/members/:`):             func(crew team) any { return crew.viewer.Actor.UserID },
	regexp.MustCompile(`^/(app|v1)/domains/:`):             func(crew team) any { return addDomain(crew.owner, "classified.example.com").ID },
	regexp.MustCompile(`^/(app|v1)/webhooks/:`):            func(crew team) any { return addWebhook(crew.owner, classified, "link.expired").ID },
	regexp.MustCompile(`^/(app|v1)/imports/:`):             func(crew team) any { return startImport(crew.owner, classified).ID },
	regexp.MustCompile(`^/app/workspaces/:`):               func(crew team) any { return crew.id },
}

// aimAt fills a route's parameters with a record of the team's, if there is that kind.
func aimAt(route *echo.Route, crew team) (path string, exists bool) {
	for routes, record := range secretRecords {
		if routes.MatchString(route.Path) {
			return routeParameter.ReplaceAllString(strings.Replace(route.Path, "/history/:id", "/history/1", 1), fmt.Sprint(record(crew))), true
		}
	}
	return routeParameter.ReplaceAllString(route.Path, "987654"), false
}

// sendTo leaves forms unconfirmed, and gives the API just enough of a body to be understood.
func sendTo(route *echo.Route, path string, key *harness.Client, session *harness.Session) *harness.Response {
	switch {
	case strings.HasPrefix(path, "/app") && route.Method == http.MethodPost:
		return session.Submit(path, url.Values{"role": {"editor"}})
	case strings.HasPrefix(path, "/app"):
		return session.Do(route.Method, path, nil)
	case route.Method == http.MethodGet || route.Method == http.MethodDelete:
		return key.Do(route.Method, path, nil)
	case strings.HasSuffix(path, "/appeal"):
		return key.Do(route.Method, path, harness.Fields{"words": "Please look again."})
	case strings.HasPrefix(path, "/v1/members"):
		return key.Do(route.Method, path, harness.Fields{"role": "editor"})
	}
	return key.Do(route.Method, path, harness.Fields{})
}

func TestEveryTenantRouteHoldsEveryRoleToItsPermissions(t *testing.T) {
	t.Parallel()
	// With no worker, nothing is sent to the webhooks.
	app := harness.Start(t, "--no-rate-limits", "--role=app", fakes.StartDNS(t).Flag())
	router, ok := app.Server.Handler().(*echo.Echo)
	require.True(t, ok)
	// The token matches its cookie, so that it is the guard that refuses.
	nobody := &harness.Session{Client: app.WithHeader("Cookie", "_csrf=token"), CSRF: "token"}

	// A list that left out the tenant would show these.
	bystanders := newTeam(t, app, "")
	for _, record := range secretRecords {
		record(bystanders)
	}

	routes := slices.DeleteFunc(router.Routes(), func(route *echo.Route) bool {
		return !tenantRoute.MatchString(route.Path) || notTenantRoute.MatchString(route.Path)
	})
	var refused atomic.Int32
	harness.InTurns(len(routes), func(i int) {
		route := routes[i]
		// A route may delete what it is aimed at, so each gets a team of its own.
		crew, name := newTeam(t, app, fmt.Sprint(i)), route.Method+" "+route.Path
		path, exists := aimAt(route, crew)

		if answer := sendTo(route, path, app.Client, nobody); strings.HasPrefix(path, "/app") {
			require.Regexp(t, `^/login`, answer.Expect(http.StatusSeeOther).Location, name)
		} else {
			answer.ExpectProblem(http.StatusUnauthorized, "unauthorized")
		}

		stranger := app.Premium(fmt.Sprintf("stranger%d@example.com", i))
		answer := sendTo(route, path, stranger.Client, app.SignIn(stranger))
		if exists {
			answer.Expect(http.StatusNotFound)
		}
		require.NotContains(t, answer.Body, "/classified", name)
		require.NotContains(t, answer.Body, crew.owner.Email, name)

		for _, user := range []*harness.User{crew.viewer, crew.editor, crew.owner} {
			role := string(user.Actor.Role)
			answer := sendTo(route, path, user.Client, signInTo(app, user))
			if roleReaches(role, route) {
				require.NotContains(t, []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusInternalServerError}, answer.Status, "%s as %s", name, role)
				require.NotRegexp(t, `^/login`, answer.Location, "%s as %s", name, role)
			} else {
				refused.Add(1)
				require.Contains(t, answer.Expect(http.StatusForbidden).Body, "Your role in this workspace is "+role, name)
			}
		}
	})
	require.GreaterOrEqual(t, len(routes), 55)
	require.GreaterOrEqual(t, int(refused.Load()), 40)
}

func TestAViewerIsShownOnlyWhatTheyCanDo(t *testing.T) {
	t.Parallel()
	app, crew := startTeam(t)
	link := crew.editor.Shorten(somePage)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), "example.com", "Phishing"))
	invite(crew.owner, "viewer")
	for path, able := range map[string]*harness.User{"/app/links": crew.editor, fmt.Sprint("/app/links/", link.ID): crew.editor, "/app/members": crew.owner} {
		const selector = `main form[method=post] button:not([type=button]), main input[type=checkbox], main a[href$="#edit"]`
		require.NotZero(t, signInTo(app, able).Open(path).Expect(http.StatusOK).HTML().Find(selector).Length(), path)
		page := signInTo(app, crew.viewer).Open(path).Expect(http.StatusOK).HTML()
		require.Zero(t, page.Find(selector).Length(), path)
	}
}
