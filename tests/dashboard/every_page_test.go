package dashboard

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

var (
	signedInPath = regexp.MustCompile(`^/(app|admin)\b`)
	// notAPage matches the routes that answer with a file, a fragment or a redirect.
	notAPage = regexp.MustCompile(`^/(app|admin)/$|^/app$|/(alias|export|live|download|return|skipped)(\.\w+)?$|\.(svg|png|csv|json)$|:file$`)
)

// crawl follows links from the first paths, and returns every answer. Of the addresses that differ only in
// their query's values it takes one.
func crawl(session *harness.Session, paths ...string) map[string]*harness.Response {
	answers, seen := map[string]*harness.Response{}, map[string]bool{}
	for ; len(paths) > 0; paths = paths[1:] {
		address, _ := url.Parse(paths[0])
		kind := address.Path + strings.Join(slices.Sorted(maps.Keys(address.Query())), " ")
		if seen[kind] {
			continue
		}
		answer := session.Get(address.RequestURI())
		seen[kind], answers[address.RequestURI()] = true, answer
		if address.RawQuery != "" {
			continue
		}
		for _, link := range answer.HTML().Find("a[href]").EachIter() {
			if href := link.AttrOr("href", ""); signedInPath.MatchString(href) {
				paths = append(paths, href)
			}
		}
	}
	return answers
}

// comparing draws what only a query brings out: the legend, the compared lines and the notice of an unknown name.
const comparing = "/app/analytics?unknown=1&compare=link:1&compare=tag:"

// viewersOf pairs each kind of person with where they start. The visitor has no user.
func viewersOf(f *support.Furnished) map[*harness.User][]string {
	search := "?q=" + url.QueryEscape(support.Hostile)
	return map[*harness.User][]string{
		nil: f.Public,
		f.Pat: {
			"/app/links", "/app/links" + search, "/app/upgrade", "/app/workspaces", "/app/dead-links", "/app/digest",
			"/app/analytics/clicks", "/app/analytics/shares", comparing + url.QueryEscape(support.Hostile),
			"/app/imports", "/app/links/new", "/app/links/new?title=" + url.QueryEscape(support.Hostile),
		},
		f.Root: {"/admin", "/admin/users" + search, "/app/links", support.Invite(f.Pat, "viewer").URL},
	}
}

func sessionOf(f *support.Furnished, user *harness.User) *harness.Session {
	if user == nil {
		return f.NewSession()
	}
	return f.SignIn(user)
}

func TestHostileTextStaysTextOnEveryPage(t *testing.T) {
	t.Parallel()
	f := support.Furnish(t)
	router, ok := f.Server.Handler().(*echo.Echo)
	require.True(t, ok)
	reached, showing := map[string]bool{}, 0
	for user, paths := range viewersOf(f) {
		for path, answer := range crawl(sessionOf(f, user), paths...) {
			require.Less(t, answer.Status, http.StatusInternalServerError, path)
			found := router.NewContext(nil, nil)
			router.Router().Find(http.MethodGet, strings.Split(path, "?")[0], found)
			reached[found.Path()] = true

			switch kind := answer.Header.Get("Content-Type"); {
			case strings.HasPrefix(kind, "text/html"):
				page := answer.HTML()
				require.Zero(t, page.Find("x-evil, [y=z]").Length(), path)
				if strings.Contains(page.Text(), support.Hostile) {
					showing++
				}
			case strings.HasPrefix(kind, "text/csv"):
				for _, cell := range slices.Concat(support.CSVRecords(t, answer)...) {
					require.NotRegexp(t, `^[=+\-@]`, cell, path)
				}
			}
		}
	}
	require.Greater(t, showing, 30, "the text is shown, and not dropped")
	for _, route := range router.Routes() {
		if route.Method == http.MethodGet && signedInPath.MatchString(route.Path) && !notAPage.MatchString(route.Path) {
			require.True(t, reached[route.Path], "no link leads to %s", route.Path)
		}
	}
	require.NotRegexp(t, `(?m)^[^t\n]|x-evil`, f.Log.String(), "the log has no user's text, and no line of theirs")
}

func TestAxeFindsNoViolationOnAnyPage(t *testing.T) {
	t.Parallel()
	axe, browser, f := harness.NeedAxe(t), harness.NewBrowser(t), support.Furnish(t)
	viewers := viewersOf(f)
	for _, user := range []*harness.User{nil, f.Pat, f.Root} {
		if user != nil {
			address, err := f.Server.LoginLinks.Issue(t.Context(), access.Operator, user.Actor.UserID)
			require.NoError(t, err)
			browser.Open(address)
			browser.Follow("main form button")
		}
		for path, answer := range crawl(sessionOf(f, user), viewers[user]...) {
			// A query only filters a page that is checked without one.
			filtered := strings.Contains(path, "?") && !strings.HasPrefix(path, comparing) && !strings.HasPrefix(path, "/app/tags/")
			if strings.HasPrefix(answer.Header.Get("Content-Type"), "text/html") && answer.Location == "" && !filtered {
				browser.Open(f.URL + path)
				if path == "/v1/docs" {
					browser.Click("#operations-Links-createLink .opblock-summary-control")
					browser.AwaitCount(".opblock-body .responses-table", 1)
				}
				if violations := browser.Audit(axe); violations != "" {
					t.Errorf("%s\n%s", path, violations)
				}
			}
		}
	}
}
