package links

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/tests/harness"
	"terse/tests/support"
)

// website is a destination on loopback. A page's title is its query's, and its status 200 until a test sets another.
type website struct {
	URL string
	// Elsewhere is the same server under a name that makes it another site.
	Elsewhere string

	mu       sync.Mutex
	statuses map[string]int
	requests []*http.Request
}

func startWebsite(t *testing.T) *website {
	t.Helper()
	site := &website{statuses: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.mu.Lock()
		defer site.mu.Unlock()
		site.requests = append(site.requests, r)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(max(site.statuses[r.URL.Path], http.StatusOK))
		_, _ = fmt.Fprintf(w, "<title>%s</title>", r.FormValue("title"))
	}))
	t.Cleanup(server.Close)
	site.URL, site.Elsewhere = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return site
}

func (s *website) answer(path string, status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.statuses[path] = status
}

func (s *website) asked() (paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.requests {
		paths = append(paths, request.URL.Path)
	}
	return paths
}

// checkingSite is a site that fetches pages, on a clock that moves only when the test moves it.
type checkingSite struct {
	*harness.App
	pat  *harness.User
	site *website
	t    *testing.T
}

type health struct {
	State, Outcome string
	CheckedAt      time.Time `json:"checked_at"`
}

func startLinkChecks(t *testing.T) checkingSite {
	t.Helper()
	site := startWebsite(t)
	app, pat := support.StartPremium(t, support.AllowPrivate, "--fetch-pages")
	app.Clock.Freeze(time.Now().Truncate(time.Second))
	return checkingSite{app, pat, site, t}
}

func (checker checkingSite) health(link harness.Link) (got health) {
	checker.pat.Get(harness.LinkPath(link.Code) + "/health").Expect(http.StatusOK).Decode(&got)
	return got
}

// await lets seconds pass, so that the site has its rest between requests.
func (checker checkingSite) await(want string, get func() string) {
	checker.t.Helper()
	harness.Eventually(checker.t, want, func() string {
		got := get()
		if got != want {
			checker.Clock.Advance(time.Second)
		}
		return got
	})
}

func (checker checkingSite) awaitTitle(link harness.Link, want string) {
	checker.t.Helper()
	checker.await(want, func() string { return checker.pat.Link(link.Code).Title })
}

// awaitChecks moves the clock on, and returns each link's state once it has been checked again.
func (checker checkingSite) awaitChecks(after time.Duration, links ...harness.Link) (states []string) {
	checker.t.Helper()
	since := checker.Clock.Now().Add(after)
	checker.Clock.Advance(after)
	for _, link := range links {
		checker.await("true", func() string {
			return fmt.Sprint(after == 0 && checker.health(link).State != "unchecked" || !checker.health(link).CheckedAt.Before(since))
		})
		states = append(states, checker.health(link).State)
	}
	return states
}

// kill takes links whose pages are missing through their three checks.
func (checker checkingSite) kill(links ...harness.Link) {
	checker.t.Helper()
	require.NotContains(checker.t, slices.Concat(checker.awaitChecks(0, links...), checker.awaitChecks(support.OneDay, links...)), "dead")
	require.Equal(checker.t, slices.Repeat([]string{"dead"}, len(links)), checker.awaitChecks(support.OneDay, links...))
}

func (checker checkingSite) awaitNotices(count int) support.Inbox {
	checker.t.Helper()
	harness.Eventually(checker.t, count, func() int {
		got := len(support.InboxOf(checker.pat).Items)
		if got < count {
			checker.Clock.Advance(10 * time.Minute)
		}
		return got
	})
	return support.InboxOf(checker.pat)
}

func deadLinks(user *harness.User) (codes []string) {
	var page struct{ Items []struct{ Link harness.Link } }
	user.Get("/v1/dead-links").Expect(http.StatusOK).Decode(&page)
	for _, dead := range page.Items {
		codes = append(codes, dead.Link.Code)
	}
	return codes
}

func TestLinkCheckFillsOnlyAnEmptyTitleAndOnlyOnce(t *testing.T) {
	t.Parallel()
	checker := startLinkChecks(t)
	address := checker.site.URL + "/a?title=%0A+Tea+%26amp%3B%09<b>scones</b>+"
	link := checker.pat.Shorten(address)
	require.Empty(t, link.Title)
	long := checker.pat.Shorten(checker.site.URL + "/b?title=" + strings.Repeat("é", 400))
	own := checker.pat.Create(harness.Fields{"long_url": address, "title": "My own"}).Expect(http.StatusCreated).Link()

	checker.awaitTitle(link, "Tea & <b>scones</b>")
	checker.awaitTitle(long, strings.Repeat("é", 299)+"…")
	require.Equal(t, []string{link.Code}, support.CodesOf(checker.pat.List("q=%26+<b>SCONES").Items))
	require.Equal(t, link.Code, checker.pat.Create(harness.Fields{"long_url": address}).Expect(http.StatusOK).Link().Code)

	checker.awaitChecks(0, link, own)
	checker.pat.Edit(link.Code, harness.Fields{"title": nil}).Expect(http.StatusOK)
	require.Equal(t, []string{"alive", "alive"}, checker.awaitChecks(7*support.OneDay, link, own))
	require.Equal(t, []string{"", "My own"}, []string{checker.pat.Link(link.Code).Title, checker.pat.Link(own.Code).Title})
	checker.site.mu.Lock()
	defer checker.site.mu.Unlock()
	require.Equal(t, "Terse (link checker bot; +"+checker.URL+")", checker.site.requests[0].UserAgent())
}

func TestLinkCheckPacesEachSiteAcrossNodes(t *testing.T) {
	t.Parallel()
	checker := startLinkChecks(t)
	checker.Another()
	// Titles are awaited here with the clock at rest. One from another site shows that the workers have looked again.
	awaitTitle := func(link harness.Link) {
		harness.Eventually(t, "Read", func() string { return checker.pat.Link(link.Code).Title })
	}
	askedSoFar := func(marker string) []string {
		awaitTitle(checker.pat.Shorten(checker.site.Elsewhere + "/marker?title=Read&" + marker))
		return slices.DeleteFunc(checker.site.asked(), func(path string) bool { return path == "/marker" })
	}
	checker.site.answer("/busy", http.StatusTooManyRequests)
	awaitTitle(checker.pat.Shorten(checker.site.URL + "/first?title=Read"))
	busy := checker.pat.Shorten(checker.site.URL + "/busy?title=Slow+down")
	require.Equal(t, []string{"/first"}, askedSoFar("1"))

	checker.Clock.Advance(5 * time.Second)
	harness.Eventually(t, "429 Too Many Requests", func() string { return checker.health(busy).Outcome })
	last := checker.pat.Shorten(checker.site.URL + "/last?title=Read")
	checker.Clock.Advance(599 * time.Second)
	require.Equal(t, []string{"/first", "/busy"}, askedSoFar("2"))
	checker.Clock.Advance(time.Second)
	awaitTitle(last)
	require.Empty(t, checker.pat.Link(busy.Code).Title)
}

func TestLinkCheckTellsTheOwnerOnceOfALinkThatStaysDead(t *testing.T) {
	t.Parallel()
	checker := startLinkChecks(t)
	checker.site.answer("/gone", http.StatusNotFound)
	checker.site.answer("/guarded", http.StatusForbidden)
	gone, guarded := checker.pat.Alias("gone", checker.site.URL+"/gone?title=Not+found"),
		checker.pat.Alias("guarded", checker.site.Elsewhere+"/guarded")
	checker.kill(gone)
	notice := checker.awaitNotices(1).Items[0]
	require.Equal(t, "The destination of /gone seems to be dead", notice.Title)
	require.Contains(t, notice.Body, "404 Not Found")
	require.Equal(t, []string{"alive"}, checker.awaitChecks(0, guarded))
	require.Equal(t, []string{"gone"}, deadLinks(checker.pat))
	require.Empty(t, deadLinks(checker.Premium("outsider@example.com")))
	require.Empty(t, checker.pat.Link("gone").Title)
	checker.Visit("gone").ExpectRedirect(gone.LongURL)

	// The hourly notice may fall between these deaths, but only once.
	checker.site.answer("/broken", http.StatusBadGateway)
	checker.kill(checker.pat.Alias("one", checker.site.URL+"/broken"), checker.pat.Alias("two", checker.site.Elsewhere+"/broken"),
		checker.pat.Alias("three", checker.site.URL+"/broken"))
	checker.await("[1 1 1 1]", func() string {
		told := fmt.Sprint(support.InboxOf(checker.pat).Items)
		checker.Clock.Advance(10 * time.Minute)
		return fmt.Sprint([]int{
			strings.Count(told, "/gone"), strings.Count(told, "/one"), strings.Count(told, "/two"), strings.Count(told, "/three"),
		})
	})
	require.Contains(t, fmt.Sprint(support.InboxOf(checker.pat).Items), "links seem to be dead")

	checker.site.answer("/gone", http.StatusOK)
	checker.Clock.Advance(support.OneDay)
	checker.await("alive", func() string { return checker.health(gone).State })
	require.Equal(t, "Not found", checker.pat.Link("gone").Title)
	require.Equal(t, []string{"three", "two", "one"}, deadLinks(checker.pat))
}

func TestLinkCheckFindingsFollowTheirDestinationAndTheirAccount(t *testing.T) {
	t.Parallel()
	checker := startLinkChecks(t)
	checker.site.answer("/private-page", http.StatusGone)
	link := checker.pat.Shorten(checker.site.URL + "/private-page")
	checker.kill(link)
	require.Contains(t, checker.SignIn(checker.pat).Get(support.SettingsPage+"/download").Body, `"outcome":"410 Gone","dead":true`)
	file, elsewhere := filepath.Join(t.TempDir(), "saved.db"), harness.Install(t)
	checker.MustRun("backup", file)
	elsewhere.MustRun("restore", file)
	require.Equal(t, []string{link.Code}, deadLinks(checker.pat.On(elsewhere.Start("--role=app", "--fetch-pages").Client)))

	checker.pat.Edit(link.Code, harness.Fields{"long_url": checker.site.Elsewhere + "/private-page"}).Expect(http.StatusOK)
	require.Equal(t, "unchecked", checker.health(link).State)
	require.Empty(t, deadLinks(checker.pat))
	require.Equal(t, []string{"failing"}, checker.awaitChecks(support.OneDay, link))
	checker.MustRun("doctor")

	support.AwaitDeletion(t, checker.App, support.DeleteAccount(checker.SignIn(checker.pat)).Expect(http.StatusSeeOther).Location)
	require.NotContains(t, support.StoredText(t, checker.App), "private-page")
	checker.Clock.Advance(2 * support.OneDay)
	checker.await("0", func() string { return fmt.Sprint(support.CountRows(t, checker.App, "watched_sites")) })
}

func TestLinkCheckIsOffByDefaultAndAsksOnlyForLinksInOrdinaryUse(t *testing.T) {
	t.Parallel()
	site := startWebsite(t)
	app, pat := support.StartPremium(t, support.AllowPrivate, "--anonymous")
	app.Clock.Freeze(time.Now())
	oldest := pat.Create(harness.Fields{"long_url": site.URL + "/titled", "title": "Mine"}).Expect(http.StatusCreated).Link()
	link := pat.Shorten(site.URL + "/untitled?title=Read")
	pat.Shorten(site.URL + "/blocked")
	pat.Create(harness.Fields{"long_url": site.URL + "/limited", "max_clicks": 1}).Expect(http.StatusCreated)
	pat.Create(harness.Fields{"long_url": site.URL + "/scheduled", "starts_at": app.Clock.Now().Add(9 * support.OneDay)}).
		Expect(http.StatusCreated)
	pat.Create(harness.Fields{"long_url": site.URL + "/expired", "expiration_date": app.Clock.Now().Add(time.Hour)}).Expect(http.StatusCreated)
	app.Do(http.MethodPost, "/v1/urls", harness.Fields{"long_url": site.URL + "/anonymous"}).Expect(http.StatusCreated)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, site.URL+"/blocked", "Phishing"))
	app.Clock.Advance(support.OneDay)
	app.Visit(link.Code).ExpectRedirect(link.LongURL)
	pat.AwaitClicks(link.Code, 1)
	app.Stop()
	require.Empty(t, site.asked())

	// Awaited titles come first and then the newest links, so the rest have been passed over when the oldest is checked.
	on := app.Another("--fetch-pages")
	checkingSite{on, pat.On(on.Client), site, t}.awaitChecks(0, oldest)
	require.Equal(t, []string{"/untitled", "/titled"}, slices.Compact(site.asked()))
}
