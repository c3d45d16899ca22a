package teams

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

	"terse/app/access"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

const classified = support.SomePage + "/classified"

// These state the roles apart from the product's tables, so that a change to either is noticed.
var (
	tenantRoute    = regexp.MustCompile(`^/(app|v1/|short$|url-shortener$)`)
	notTenantRoute = regexp.MustCompile(`^/(app/(shared/|unsubscribe/|terms|privacy)|v1/(admin|docs|openapi|problems|stripe|mcp|\*))`)
	ownRoute       = regexp.MustCompile(`^/(app/(settings|digest|notices|workspaces|invitations|upgrade)|v1/(me|notices))(/|$)`)
	ownerWrites    = regexp.MustCompile(`^/(app|v1)/(workspace|members|domains)(/|$)`)
	ownerOnly      = regexp.MustCompile(`^/(app/webhooks|v1/webhooks|v1/invitations)(/|$)`)
	editorsOnly    = regexp.MustCompile(`^/(app|v1)/imports(/|$)|^/app/(links/(new|:id/edit|:id/routing)|tags/edit|utm-templates/:id)$`)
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
var secretRecords = map[*regexp.Regexp]func(crew support.Team) any{
	regexp.MustCompile(`^/v1/urls/:`):                      func(crew support.Team) any { return crew.Owner.Shorten(classified).Code },
	regexp.MustCompile(`^/app/links/:`):                    func(crew support.Team) any { return crew.Owner.Shorten(classified + "/page").ID },
	regexp.MustCompile(`^/(app/members|v1)/invitations/:`): func(crew support.Team) any { return support.Invite(crew.Owner, "viewer").ID },
	regexp.MustCompile(`^/(app|v1)/members/:`):             func(crew support.Team) any { return crew.Viewer.Actor.UserID },
	regexp.MustCompile(`^/(app|v1)/domains/:`): func(crew support.Team) any {
		return support.AddDomain(crew.Owner, "classified.example.com").ID
	},
	regexp.MustCompile(`^/(app|v1)/webhooks/:`): func(crew support.Team) any {
		return support.AddWebhook(crew.Owner, classified, "link.expired").ID
	},
	regexp.MustCompile(`^/(app|v1)/imports/:`): func(crew support.Team) any { return support.StartImport(crew.Owner, classified).ID },
	regexp.MustCompile(`^/(app|v1)/utm-templates/:`): func(crew support.Team) any {
		return support.AddTemplate(crew.Owner, "/classified", harness.Fields{"source": "news"})
	},
	regexp.MustCompile(`^/v1/tags/:`): func(crew support.Team) any {
		return url.PathEscape(support.Controlled(crew.Owner, harness.Fields{"tags": []string{"/classified"}}).Tags[0])
	},
	regexp.MustCompile(`^/app/workspaces/:`): func(crew support.Team) any { return crew.ID },
}

// aimAt fills a route's parameters with a record of the team's, if there is that kind.
func aimAt(route *echo.Route, crew support.Team) (path string, exists bool) {
	for routes, record := range secretRecords {
		if routes.MatchString(route.Path) {
			return support.RouteParameter.ReplaceAllString(strings.Replace(route.Path, "/history/:id", "/history/1", 1),
				fmt.Sprint(record(crew))), true
		}
	}
	return support.RouteParameter.ReplaceAllString(route.Path, "987654"), false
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
	bystanders := support.NewTeam(t, app, "")
	for _, record := range secretRecords {
		record(bystanders)
	}

	routes := slices.DeleteFunc(router.Routes(), func(route *echo.Route) bool {
		return !tenantRoute.MatchString(route.Path) || notTenantRoute.MatchString(route.Path) || route.Method == http.MethodOptions
	})
	var refused atomic.Int32
	harness.InTurns(len(routes), func(i int) {
		route := routes[i]
		// A route may delete what it is aimed at, so each gets a team of its own.
		crew, name := support.NewTeam(t, app, fmt.Sprint(i)), route.Method+" "+route.Path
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
		require.NotContains(t, answer.Body, crew.Owner.Email, name)

		for _, user := range []*harness.User{crew.Viewer, crew.Editor, crew.Owner} {
			role := string(user.Actor.Role)
			answer := sendTo(route, path, user.Client, support.SignInTo(app, user))
			if roleReaches(role, route) {
				require.NotContains(t, []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusInternalServerError},
					answer.Status, "%s as %s", name, role)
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
	app, crew := support.StartTeam(t)
	link := crew.Editor.Shorten(support.SomePage)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "example.com", "Phishing"))
	support.Invite(crew.Owner, "viewer")
	for path, able := range map[string]*harness.User{
		"/app/links": crew.Editor, fmt.Sprint("/app/links/", link.ID): crew.Editor, "/app/members": crew.Owner,
	} {
		const selector = `main form[method=post] button:not([type=button]), main input[type=checkbox], main a[data-lift]`
		require.NotZero(t, support.SignInTo(app, able).Open(path).Expect(http.StatusOK).HTML().Find(selector).Length(), path)
		page := support.SignInTo(app, crew.Viewer).Open(path).Expect(http.StatusOK).HTML()
		require.Zero(t, page.Find(selector).Length(), path)
	}
}
