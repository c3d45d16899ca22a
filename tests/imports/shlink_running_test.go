package imports

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

// holdAt makes the requests whose address has some text wait until release is called. Reached is closed at the first.
func holdAt(t *testing.T, shlink *fakes.Shlink, text string) (reached <-chan struct{}, release func()) {
	t.Helper()
	arrived, released := make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(arrived) })
	shlink.Before(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.RequestURI(), text) {
			arrive()
			<-released
		}
		return false
	})
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return arrived, release
}

func TestABusyLinksVisitsAreEachCountedOnceWhileMoreArrive(t *testing.T) {
	t.Parallel()
	busy := &fakes.ShlinkLink{Code: "busy", LongURL: support.SomePage, Created: daysAgo(3), Visits: visitsFrom(daysAgo(2), 21_000, 7)}
	m := startMover(t, busy)
	var arrivals atomic.Int32
	m.shlink.Before(func(_ http.ResponseWriter, r *http.Request) bool {
		// Each pushes the older ones on by a place, between two pages. One of each two is in the seconds that are being read.
		if r.URL.Query().Get("page") == "2" && strings.Contains(r.URL.Path, "/visits") && arrivals.Add(1) <= 3 {
			m.shlink.Change(func() {
				until, _ := time.Parse(time.RFC3339, r.URL.Query().Get("endDate"))
				busy.Visits = append(busy.Visits, fakes.ShlinkVisit{At: until}, fakes.ShlinkVisit{At: time.Now()})
			})
		}
		return false
	})
	require.Empty(t, m.pull().differences)
	require.Equal(t, 21_006, m.Link("busy").Clicks)
}

func TestAPullWaitsWhenAskedToAndOutlastsFailures(t *testing.T) {
	t.Parallel()
	m := startMover(t, manyShlinkLinks(1, 2)...)
	var mutex sync.Mutex
	var asked []time.Time
	m.shlink.Before(func(w http.ResponseWriter, r *http.Request) bool {
		mutex.Lock()
		defer mutex.Unlock()
		if !strings.Contains(r.URL.Path, "c0000") {
			return false
		}
		switch asked = append(asked, time.Now()); len(asked) {
		case 1:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			w.WriteHeader(http.StatusBadGateway)
		case 3:
			panic(http.ErrAbortHandler)
		}
		return len(asked) <= 3
	})
	require.Equal(t, "[1 0 2]", m.pull().figures)
	mutex.Lock()
	defer mutex.Unlock()
	require.GreaterOrEqual(t, asked[1].Sub(asked[0]), time.Second)
}

func TestALongPauseIsShownAndHoldsUpNobodyElse(t *testing.T) {
	t.Parallel()
	m := startMover(t, manyShlinkLinks(1, 2)...)
	var asked atomic.Int32
	m.shlink.Before(func(w http.ResponseWriter, r *http.Request) bool {
		pause := strings.Contains(r.URL.Path, "c0000") && asked.Add(1) == 1
		if pause {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return pause
	})
	path := support.StartPull(m.session, m.shlink)
	harness.Eventually(t, true, func() bool { return strings.Contains(m.session.Get(path).Body, "has asked for a pause") })
	require.NotContains(t, support.StoredText(t, m.app), fakes.ShlinkKey, "it is sealed meanwhile")
	require.Equal(t, path, support.StartPull(m.session, m.shlink), "a second tab joins the first")
	support.AskToPull(m.session, fakes.StartShlink(t).URL, fakes.ShlinkKey).Expect(http.StatusConflict)

	other := mover{t: t, session: m.app.SignIn(m.app.Premium("other@example.com"))}
	other.shlink = fakes.StartShlink(t, &fakes.ShlinkLink{Code: "other", LongURL: support.SomePage})
	require.Equal(t, "[1 0 0]", other.pull().figures)
	for _, theirs := range []*harness.Response{
		other.session.Get(path), other.session.Get(path + "/differences.csv"), other.session.Submit(path+"/stop", url.Values{}),
	} {
		theirs.Expect(http.StatusNotFound)
	}
	require.NotContains(t, other.session.Get("/app/imports").Body, path+`"`)
	require.EqualValues(t, 1, asked.Load())
	m.app.Clock.Advance(time.Hour)
	require.Equal(t, "[1 0 2]", m.await(path).figures)
}

func TestAPullThatEndsEarlyForgetsItsKeyAndCanBeRunAgain(t *testing.T) {
	t.Parallel()
	m := startMover(t, manyShlinkLinks(3, 2)...)
	reached, release := holdAt(t, m.shlink, "c0002/visits")
	path := support.StartPull(m.session, m.shlink)
	<-reached
	m.session.Submit(path+"/stop", url.Values{}).Expect(http.StatusSeeOther)
	release()
	require.Contains(t, m.await(path).page.Text(), "It was stopped by hand.")

	m.shlink.Before(func(w http.ResponseWriter, r *http.Request) bool {
		revoked := strings.Contains(r.URL.Path, "c0001")
		if revoked {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return revoked
	})
	require.Contains(t, m.pull().page.Text(), "Shlink does not accept this API key.")
	require.Zero(t, support.CountRows(t, m.app, "pulls WHERE sealed_key IS NOT NULL"))
	m.shlink.Before(nil)
	require.Empty(t, m.pull().differences)
	require.Equal(t, 6, support.AskReport(t, m.User, "", "").Clicks)
}

func TestAPullSaysWhyItCannotStart(t *testing.T) {
	t.Parallel()
	m := startMover(t)
	elsewhere := fakes.StartShlink(t)
	serve := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	for _, wrong := range [][3]string{
		{"", fakes.ShlinkKey, "Give the address"}, {"ftp://example.com", fakes.ShlinkKey, "ftp"}, {m.shlink.URL, "", "Give an API key"},
		{m.shlink.URL, "a\r\nb", "Give an API key"}, {m.shlink.URL, "wrong-key", "does not accept this API key"},
		{m.shlink.URL + "/server/1", fakes.ShlinkKey, "not that of its web client"}, {m.app.URL, m.Key, "was made here"},
		{serve(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) }), fakes.ShlinkKey, "not one of Shlink"},
		{serve(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), fakes.ShlinkKey, "cannot be reached"},
		{serve(http.RedirectHandler(elsewhere.URL, http.StatusFound).ServeHTTP), fakes.ShlinkKey, "redirects to"},
	} {
		page := support.AskToPull(m.session, wrong[0], wrong[1]).Expect(http.StatusUnprocessableEntity).HTML()
		require.Contains(t, page.Find("#pull .field-note.danger").Text(), wrong[2])
		require.Equal(t, []string{wrong[0], ""}, []string{support.InputValue(page, "#source"), support.InputValue(page, "#key")})
	}
	require.Empty(t, elsewhere.TakeRequests(), "the key follows no redirect")
	require.Zero(t, support.CountRows(t, m.app, "pulls"))
	path := support.AskToPull(m.session, m.shlink.URL+"/rest/v3/", " "+fakes.ShlinkKey).Expect(http.StatusSeeOther).Location
	require.Equal(t, "[Of Shlink’s 0 links and 0 visits, 0 links and 0 visits are here. No link differs.]", m.await(path).summary)

	_, _, guarded := support.OpenDashboard(t)
	require.Contains(t, support.AskToPull(guarded, elsewhere.URL, fakes.ShlinkKey).Expect(http.StatusUnprocessableEntity).Body,
		"private address")
	require.Empty(t, elsewhere.TakeRequests())
}

func TestAPullGoesOnAfterItsServerIsKilled(t *testing.T) {
	t.Parallel()
	links := manyShlinkLinks(420, 2)
	links[10].Visits = visitsFrom(daysAgo(2), 62_000, 50) // Enough to be stored before the rest has been read.
	shlink := fakes.StartShlink(t, links...)
	install := harness.Install(t).With("TERSE_ALLOW_PRIVATE_HOSTS=true", "SHLINK_API_KEY="+fakes.ShlinkKey)
	server := install.Serve()
	user := server.User("pat@example.com", "--tier=premium")
	session := server.NewSession()
	link := install.With("TERSE_BASE_URL="+server.URL).MustRun("login-link", user.Email)
	session.Open(link)
	session.Submit(link, url.Values{}).Expect(http.StatusSeeOther)
	session.Open("/app/imports")
	reached, release := holdAt(t, shlink, "page=2&")
	support.StartPull(session, shlink)
	for _, next := range []string{"c0300/visits", ""} {
		<-reached
		support.KillProcess(server)
		if release(); next != "" {
			reached, release = holdAt(t, shlink, next)
			server = install.Serve()
		}
	}
	output := install.MustRun("import", "--from", "shlink", shlink.URL)
	require.Contains(t, output, "This run made 420 links, changed 0 links and added 62,838 visits.")
	require.Contains(t, output, "420 links and 62,838 visits are here. Links that differ: 0.")
	require.Equal(t, 62_838, support.AskReport(t, user.On(install.Serve().Client), "", "").Clicks)
	install.MustRun("doctor")
}

func TestTheCommandPullsAndPrintsTheDifferences(t *testing.T) {
	t.Parallel()
	shlink := fakes.StartShlink(t, fullShlinkLink(), &fakes.ShlinkLink{Code: "admin", LongURL: support.SomePage})
	install := harness.Install(t)
	install.MustRun("user", "add", "pat@example.com", "--tier=premium")
	install.MustRun("user", "add", "sam@example.com")
	args := []string{"import", "pat@example.com", "--from", "shlink", shlink.URL}
	support.RequireOneLineFailure(t, install.With("SHLINK_API_KEY=").Run(args...), "SHLINK_API_KEY")
	install = install.With("SHLINK_API_KEY=" + fakes.ShlinkKey)
	support.RequireOneLineFailure(t, install.Run(args...), "TERSE_ALLOW_PRIVATE_HOSTS")
	install = install.With("TERSE_ALLOW_PRIVATE_HOSTS=true")
	support.RequireOneLineFailure(t, install.Run("import", "--from", "shlink", shlink.URL), "whose links")
	support.RequireOneLineFailure(t, install.Run("import", "pat@example.com"), "file")

	output := install.MustRun(args...)
	require.Regexp(t, `^s.example.net/admin: It was not imported\..*reserved`, output)
	require.Contains(t, output, "Of Shlink’s 2 links and 4 visits, 1 link and 4 visits are here. Links that differ: 1.")
	require.Contains(t, install.MustRun("import", "--from=shlink", shlink.URL, "pat@example.com"),
		"made 0 links, changed 0 links and added 0 visits")
}

func TestASourceThatAllowsFewRequestsIsGotThrough(t *testing.T) {
	t.Parallel()
	links := manyShlinkLinks(1000, 0)
	for _, link := range links[:6] {
		link.Rules = []fakes.ShlinkRule{{Type: "language", Value: "de", LongURL: support.SomePage}}
	}
	links[999].Visits = visitsFrom(daysAgo(1), 2, 1)
	m := startMover(t, links...)
	path := support.StartPull(m.session, m.shlink)
	var requests atomic.Int32
	m.shlink.Before(func(w http.ResponseWriter, _ *http.Request) bool {
		spent := requests.Add(1)%6 == 0
		if spent {
			w.Header().Set("Retry-After", "300")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return spent
	})
	harness.Drains(t, func() int {
		page := m.session.Get(path).HTML()
		if strings.Contains(page.Text(), "has asked for a pause") {
			m.app.Clock.Advance(5 * time.Minute)
		}
		require.Less(t, requests.Load(), int32(150), "it asks for the same again and again")
		return page.Find("#progress[data-waiting]").Length() * int(1000-requests.Load())
	})
	require.Equal(t, "[1,000 0 2]", m.await(path).figures)
}

func TestOneLinksOddAnswerStopsNoOther(t *testing.T) {
	t.Parallel()
	links := manyShlinkLinks(4, 2)
	links[2].Rules = []fakes.ShlinkRule{{Type: "language", Value: "de", LongURL: support.SomePage}}
	m := startMover(t, links...)
	m.shlink.Before(func(w http.ResponseWriter, r *http.Request) bool {
		switch {
		case strings.Contains(r.URL.Path, "c0000"), strings.Contains(r.URL.Path, "c0002"):
			http.NotFound(w, r)
		case strings.Contains(r.URL.Path, "c0001"):
			_, _ = w.Write([]byte(`{"visits": {"data": [{}` + strings.Repeat(",{}", 1_000_000) + `]}}`))
		default:
			return false
		}
		return true
	})
	result := m.pull()
	require.Equal(t, "[3 0 2]", result.figures)
	require.Equal(t, map[string]string{
		atShlink("c0000"): "Shlink’s answer about its visits (404 Not Found) could not be used. Visits: 2 in Shlink, 0 here.",
		atShlink("c0001"): "Shlink’s answer about its visits (200 OK) could not be used. Visits: 2 in Shlink, 0 here.",
		atShlink("c0002"): "It was not imported. Shlink’s answer about its rules (404 Not Found) could not be used.",
	}, result.differences)
}

func TestTheComparisonSaysWhenALinkSlippedPastIt(t *testing.T) {
	t.Parallel()
	m := startMover(t, manyShlinkLinks(210, 0)...)
	var secondPages atomic.Int32
	m.shlink.Before(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Query().Get("page") == "2" && secondPages.Add(1) == 3 {
			m.shlink.Add(&fakes.ShlinkLink{Code: "a-first", LongURL: support.SomePage})
		}
		return false
	})
	result := m.pull()
	require.Equal(t, "[Of Shlink’s 211 links and 0 visits, 210 links and 0 visits are here.]", result.summary)
	require.Contains(t, result.notes[len(result.notes)-1], "left out 1 link")
	require.Contains(t, m.pull().summary, "211 links and 0 visits are here. No link differs.")
}
