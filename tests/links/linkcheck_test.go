package tests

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

	"terse/tests/harness"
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

// watching is a site that fetches pages, on a clock that moves only when the test moves it.
type watching struct {
	*harness.App
	pat  *harness.User
	site *website
	t    *testing.T
}

type health struct {
	State, Outcome string
	CheckedAt      time.Time `json:"checked_at"`
}

func startWatching(t *testing.T) watching {
	t.Helper()
	site := startWebsite(t)
	app, pat := startPremium(t, allowPrivate, "--fetch-pages")
	app.Clock.Freeze(time.Now().Truncate(time.Second))
	return watching{app, pat, site, t}
}

func (w watching) health(link harness.Link) (got health) {
	w.pat.Get(harness.LinkPath(link.Code) + "/health").Expect(http.StatusOK).Decode(&got)
	return got
}

// await lets seconds pass, so that the site has its rest between requests.
func (w watching) await(want string, get func() string) {
	w.t.Helper()
	harness.Eventually(w.t, want, func() string {
		got := get()
		if got != want {
			w.Clock.Advance(time.Second)
		}
		return got
	})
}

func (w watching) awaitTitle(link harness.Link, want string) {
	w.t.Helper()
	w.await(want, func() string { return w.pat.Link(link.Code).Title })
}

// awaitChecks moves the clock on, and returns each link's state once it has been checked again.
func (w watching) awaitChecks(after time.Duration, links ...harness.Link) (states []string) {
	w.t.Helper()
	since := w.Clock.Now().Add(after)
	w.Clock.Advance(after)
	for _, link := range links {
		w.await("true", func() string {
			return fmt.Sprint(after == 0 && w.health(link).State != "unchecked" || !w.health(link).CheckedAt.Before(since))
		})
		states = append(states, w.health(link).State)
	}
	return states
}

// kill takes links whose pages are missing through their three checks.
func (w watching) kill(links ...harness.Link) {
	w.t.Helper()
	require.NotContains(w.t, slices.Concat(w.awaitChecks(0, links...), w.awaitChecks(oneDay, links...)), "dead")
	require.Equal(w.t, slices.Repeat([]string{"dead"}, len(links)), w.awaitChecks(oneDay, links...))
}

func (w watching) awaitNotices(count int) inbox {
	w.t.Helper()
	harness.Eventually(w.t, count, func() int {
		got := len(inboxOf(w.pat).Items)
		if got < count {
			w.Clock.Advance(10 * time.Minute)
		}
		return got
	})
	return inboxOf(w.pat)
}

func deadLinks(user *harness.User) (codes []string) {
	var page struct{ Items []struct{ Link harness.Link } }
	user.Get("/v1/dead-links").Expect(http.StatusOK).Decode(&page)
	for _, dead := range page.Items {
		codes = append(codes, dead.Link.Code)
	}
	return codes
}

func TestWatchFillsOnlyAnEmptyTitleAndOnlyOnce(t *testing.T) {
	t.Parallel()
	w := startWatching(t)
	address := w.site.URL + "/a?title=%0A+Tea+%26amp%3B%09<b>scones</b>+"
	link := w.pat.Shorten(address)
	require.Empty(t, link.Title)
	long := w.pat.Shorten(w.site.URL + "/b?title=" + strings.Repeat("é", 400))
	own := w.pat.Create(harness.Fields{"long_url": address, "title": "My own"}).Expect(http.StatusCreated).Link()

	w.awaitTitle(link, "Tea & <b>scones</b>")
	w.awaitTitle(long, strings.Repeat("é", 299)+"…")
	require.Equal(t, []string{link.Code}, codesOf(w.pat.List("q=%26+<b>SCONES").Items))
	require.Equal(t, link.Code, w.pat.Create(harness.Fields{"long_url": address}).Expect(http.StatusOK).Link().Code)

	w.awaitChecks(0, link, own)
	w.pat.Edit(link.Code, harness.Fields{"title": nil}).Expect(http.StatusOK)
	require.Equal(t, []string{"alive", "alive"}, w.awaitChecks(7*oneDay, link, own))
	require.Equal(t, []string{"", "My own"}, []string{w.pat.Link(link.Code).Title, w.pat.Link(own.Code).Title})
	w.site.mu.Lock()
	defer w.site.mu.Unlock()
	require.Equal(t, "Terse (link checker bot; +"+w.URL+")", w.site.requests[0].UserAgent())
}

func TestWatchPacesEachSiteAcrossNodes(t *testing.T) {
	t.Parallel()
	w := startWatching(t)
	w.Another()
	// Titles are awaited here with the clock at rest. One from another site shows that the workers have looked again.
	awaitTitle := func(link harness.Link) {
		harness.Eventually(t, "Read", func() string { return w.pat.Link(link.Code).Title })
	}
	askedSoFar := func(marker string) []string {
		awaitTitle(w.pat.Shorten(w.site.Elsewhere + "/marker?title=Read&" + marker))
		return slices.DeleteFunc(w.site.asked(), func(path string) bool { return path == "/marker" })
	}
	w.site.answer("/busy", http.StatusTooManyRequests)
	awaitTitle(w.pat.Shorten(w.site.URL + "/first?title=Read"))
	busy := w.pat.Shorten(w.site.URL + "/busy?title=Slow+down")
	require.Equal(t, []string{"/first"}, askedSoFar("1"))

	w.Clock.Advance(5 * time.Second)
	harness.Eventually(t, "429 Too Many Requests", func() string { return w.health(busy).Outcome })
	last := w.pat.Shorten(w.site.URL + "/last?title=Read")
	w.Clock.Advance(599 * time.Second)
	require.Equal(t, []string{"/first", "/busy"}, askedSoFar("2"))
	w.Clock.Advance(time.Second)
	awaitTitle(last)
	require.Empty(t, w.pat.Link(busy.Code).Title)
}

func TestWatchTellsTheOwnerOnceOfALinkThatStaysDead(t *testing.T) {
	t.Parallel()
	w := startWatching(t)
	w.site.answer("/gone", http.StatusNotFound)
	w.site.answer("/guarded", http.StatusForbidden)
	gone, guarded := w.pat.Alias("gone", w.site.URL+"/gone?title=Not+found"), w.pat.Alias("guarded", w.site.Elsewhere+"/guarded")
	w.kill(gone)
	notice := w.awaitNotices(1).Items[0]
	require.Equal(t, "The destination of /gone seems to be dead", notice.Title)
	require.Contains(t, notice.Body, "404 Not Found")
	require.Equal(t, []string{"alive"}, w.awaitChecks(0, guarded))
	require.Equal(t, []string{"gone"}, deadLinks(w.pat))
	require.Empty(t, deadLinks(w.Premium("outsider@example.com")))
	require.Empty(t, w.pat.Link("gone").Title)
	w.Visit("gone").ExpectRedirect(gone.LongURL)

	// The hourly notice may fall between these deaths, but only once.
	w.site.answer("/broken", http.StatusBadGateway)
	w.kill(w.pat.Alias("one", w.site.URL+"/broken"), w.pat.Alias("two", w.site.Elsewhere+"/broken"), w.pat.Alias("three", w.site.URL+"/broken"))
	w.await("[1 1 1 1]", func() string {
		told := fmt.Sprint(inboxOf(w.pat).Items)
		w.Clock.Advance(10 * time.Minute)
		return fmt.Sprint([]int{strings.Count(told, "/gone"), strings.Count(told, "/one"), strings.Count(told, "/two"), strings.Count(told, "/three")})
	})
	require.Contains(t, fmt.Sprint(inboxOf(w.pat).Items), "links seem to be dead")

	w.site.answer("/gone", http.StatusOK)
	w.Clock.Advance(oneDay)
	w.await("alive", func() string { return w.health(gone).State })
	require.Equal(t, "Not found", w.pat.Link("gone").Title)
	require.Equal(t, []string{"three", "two", "one"}, deadLinks(w.pat))
}

func TestWatchFindingsFollowTheirDestinationAndTheirAccount(t *testing.T) {
	t.Parallel()
	w := startWatching(t)
	w.site.answer("/private-page", http.StatusGone)
	link := w.pat.Shorten(w.site.URL + "/private-page")
	w.kill(link)
	require.Contains(t, w.SignIn(w.pat).Get(settingsPage+"/download").Body, `"outcome":"410 Gone","dead":true`)
	file, elsewhere := filepath.Join(t.TempDir(), "saved.db"), harness.Install(t)
	w.MustRun("backup", file)
	elsewhere.MustRun("restore", file)
	require.Equal(t, []string{link.Code}, deadLinks(w.pat.On(elsewhere.Start("--role=app", "--fetch-pages").Client)))

	w.pat.Edit(link.Code, harness.Fields{"long_url": w.site.Elsewhere + "/private-page"}).Expect(http.StatusOK)
	require.Equal(t, "unchecked", w.health(link).State)
	require.Empty(t, deadLinks(w.pat))
	require.Equal(t, []string{"failing"}, w.awaitChecks(oneDay, link))
	w.MustRun("doctor")

	awaitDeletion(t, w.App, deleteAccount(w.SignIn(w.pat)).Expect(http.StatusSeeOther).Location)
	require.NotContains(t, storedText(t, w.App), "private-page")
	w.Clock.Advance(2 * oneDay)
	w.await("0", func() string { return fmt.Sprint(countRows(t, w.App, "watched_sites")) })
}

func TestWatchIsOffByDefaultAndAsksOnlyForLinksInOrdinaryUse(t *testing.T) {
	t.Parallel()
	site := startWebsite(t)
	app, pat := startPremium(t, allowPrivate, "--anonymous")
	app.Clock.Freeze(time.Now())
	oldest := pat.Create(harness.Fields{"long_url": site.URL + "/titled", "title": "Mine"}).Expect(http.StatusCreated).Link()
	link := pat.Shorten(site.URL + "/untitled?title=Read")
	pat.Shorten(site.URL + "/blocked")
	pat.Create(harness.Fields{"long_url": site.URL + "/limited", "max_clicks": 1}).Expect(http.StatusCreated)
	pat.Create(harness.Fields{"long_url": site.URL + "/scheduled", "starts_at": app.Clock.Now().Add(9 * oneDay)}).Expect(http.StatusCreated)
	pat.Create(harness.Fields{"long_url": site.URL + "/expired", "expiration_date": app.Clock.Now().Add(time.Hour)}).Expect(http.StatusCreated)
	app.Do(http.MethodPost, "/v1/urls", harness.Fields{"long_url": site.URL + "/anonymous"}).Expect(http.StatusCreated)
	require.NoError(t, app.Server.Blocks.Add(t.Context(), site.URL+"/blocked", "Phishing"))
	app.Clock.Advance(oneDay)
	app.Visit(link.Code).ExpectRedirect(link.LongURL)
	pat.AwaitClicks(link.Code, 1)
	app.Stop()
	require.Empty(t, site.asked())

	// Awaited titles come first and then the newest links, so the rest have been passed over when the oldest is checked.
	on := app.Another("--fetch-pages")
	watching{on, pat.On(on.Client), site, t}.awaitChecks(0, oldest)
	require.Equal(t, []string{"/untitled", "/titled"}, slices.Compact(site.asked()))
}
