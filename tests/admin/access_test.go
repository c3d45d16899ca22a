package admin

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestEveryAdminRouteRefusesEveryoneElse(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	pat.Shorten(support.SomePage)
	fallen, demoted := app.Admin("fallen@example.com"), app.Admin("demoted@example.com")
	rootSession, patSession, fallenSession, demotedSession := app.SignIn(root), app.SignIn(pat), app.SignIn(fallen), app.SignIn(demoted)
	// The token matches its cookie, so that it is the guard that refuses.
	visitor := &harness.Session{Client: app.WithHeader("Cookie", "_csrf=token"), CSRF: "token"}
	support.SuspendUser(root, fallen).Expect(http.StatusOK)
	support.PatchUser(root, demoted, harness.Fields{"admin": false}).Expect(http.StatusOK)
	logBefore := support.AuditLines(root, "")

	router, ok := app.Server.Handler().(*echo.Echo)
	require.True(t, ok)
	parameter := regexp.MustCompile(`:\w+|\*`)
	var pages, operations int
	for _, route := range router.Routes() {
		path := parameter.ReplaceAllString(route.Path, "2")
		open := func(session *harness.Session) *harness.Response {
			if route.Method == http.MethodPost {
				return session.Submit(path, url.Values{"confirmed": {"yes"}, "reason": {"Spite"}})
			}
			return session.Do(route.Method, path, nil)
		}
		switch {
		case strings.HasPrefix(path, "/v1/admin"):
			operations++
			for _, keyless := range []*harness.Client{app.Client, rootSession.Client} {
				keyless.Do(route.Method, path, nil).ExpectProblem(http.StatusUnauthorized, "unauthorized")
			}
			for user, why := range map[*harness.User]string{pat: "Only an admin", demoted: "Only an admin", fallen: "suspended"} {
				require.Contains(t, user.Do(route.Method, path, nil).ExpectProblem(http.StatusForbidden, "forbidden"), why, path)
			}
		case strings.HasPrefix(path, "/admin"):
			pages++
			withKey := &harness.Session{Client: visitor.WithHeader("Authorization", "Bearer "+pat.Key), CSRF: visitor.CSRF}
			for _, stranger := range []*harness.Session{visitor, withKey, fallenSession} {
				require.Regexp(t, `^/login`, open(stranger).Expect(http.StatusSeeOther).Location, path)
			}
			for _, user := range []*harness.Session{patSession, demotedSession} {
				require.Contains(t, open(user).Expect(http.StatusForbidden).Body, "Only an admin", path)
			}
		default:
			continue
		}
		if route.Method == http.MethodGet {
			admin := map[bool]*harness.Client{true: root.Client, false: rootSession.Client}[strings.HasPrefix(path, "/v1/")]
			require.NotContains(t, []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusInternalServerError},
				admin.Get(path).Status, path)
		}
	}
	require.GreaterOrEqual(t, pages, 15)
	require.GreaterOrEqual(t, operations, 10)
	require.Equal(t, logBefore, support.AuditLines(root, ""))
	require.Equal(t, 1, rootSession.Open("/app/links").HTML().Find(`.nav a[href="/admin"]`).Length())
	require.Zero(t, patSession.Open("/app/links").HTML().Find(`.nav a[href="/admin"]`).Length())
}

func TestTheLastAdminStays(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	fallen := app.Admin("fallen@example.com")
	support.SuspendUser(root, fallen).Expect(http.StatusOK)
	require.Contains(t, support.SuspendUser(root, root).ExpectProblem(http.StatusConflict, "conflict"), "last admin")
	support.PatchUser(root, root, harness.Fields{"admin": false, "tier": "premium"}).ExpectProblem(http.StatusConflict, "conflict")
	require.Equal(t, "free", root.Me().Tier, "a refused change is undone whole")
	refused := app.SignIn(root).Submit(support.ConsolePath(root)+"/demote", url.Values{"confirmed": {"yes"}}).Expect(http.StatusConflict)
	require.Contains(t, refused.HTML().Find("[role=alert]").Text(), "last admin")
}

func TestTwoAdminsCannotRemoveEachOtherAtOnce(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	pair := []*harness.User{root, app.Admin("other@example.com")}
	for round := range 12 {
		answers := harness.AtOnce(2, func(i int) *harness.Response {
			if round>>i&1 == 0 {
				return support.SuspendUser(pair[i], pair[1-i])
			}
			return support.PatchUser(pair[i], pair[1-i], harness.Fields{"admin": false})
		})
		require.Equal(t, 1, support.CountStatuses(answers)[http.StatusOK])
		if answers[1].Status == http.StatusOK {
			pair[0], pair[1] = pair[1], pair[0]
		}
		pair[0].Do(http.MethodPost, "/v1"+support.ConsolePath(pair[1])+"/restore", nil).Expect(http.StatusOK)
		support.PatchUser(pair[0], pair[1], harness.Fields{"admin": true}).Expect(http.StatusOK)
	}
}
