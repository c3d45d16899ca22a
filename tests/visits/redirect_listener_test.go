package visits

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/clicks"
	"terse/app/conversions/clickid"
	"terse/app/redirect"
	"terse/app/visitor"
	"terse/internal/proxies"
	"terse/tests/harness"
	"terse/tests/programs"
	"terse/tests/support"
	"terse/web/fast"
	"terse/web/visit"
)

func freeAddress(t *testing.T) string {
	address, err := programs.FreeAddress()
	require.NoError(t, err)
	return address
}

func TestTheRedirectListenerServesOnlyVisitsBesideTheDashboard(t *testing.T) {
	t.Parallel()
	address, metrics := freeAddress(t), freeAddress(t)
	app, pat := support.StartPremium(t, "--redirect-listen="+address, "--metrics-listen="+metrics)
	link := pat.Shorten(support.SomePage)
	beside := "http://" + address
	app.Get(beside + "/" + link.Code).ExpectRedirect(support.SomePage)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	for _, path := range []string{"/", "/login", "/v1/me", "/rest/health"} {
		pat.Get(path).Expect(http.StatusOK)
		pat.Get(beside + path).Expect(http.StatusNotFound)
	}
	pat.AwaitClicks(link.Code, 2)
	figures := app.Get("http://" + metrics + "/metrics").Body
	require.Contains(t, figures, `terse_request_duration_seconds_count{route="visit",status="302"} 2`+"\n")
	require.Contains(t, figures, `terse_request_duration_seconds_count{route="visit",status="404"} 4`+"\n")

	pat.Edit(link.Code, harness.Fields{"long_url": support.NumberedPage(1)}).Expect(http.StatusOK)
	app.Get(beside + "/" + link.Code).ExpectRedirect(support.NumberedPage(1))
	app.Stop()
	_, err := app.Try(http.MethodGet, beside+"/healthz", nil)
	require.Error(t, err)
}

func TestABadRedirectAddressIsNamed(t *testing.T) {
	t.Parallel()
	taken := strings.TrimPrefix(harness.Start(t).URL, "http://")
	for settings, cause := range map[string]string{
		"TERSE_REDIRECT_LISTEN=8081":                              "TERSE_REDIRECT_LISTEN must give a port",
		"TERSE_REDIRECT_LISTEN=:8081 TERSE_ROLE=app":              "serves no visits",
		"TERSE_REDIRECT_CONNECTIONS=0":                            "TERSE_REDIRECT_CONNECTIONS",
		"TERSE_LISTEN=127.0.0.1:0 TERSE_REDIRECT_LISTEN=" + taken: "TERSE_REDIRECT_LISTEN: listen tcp",
	} {
		result := harness.Install(t).With(strings.Fields(settings)...).Run("serve")
		require.NotZero(t, result.Code)
		require.Contains(t, result.Stderr, cause)
	}
}

func TestAPageOnTheRedirectListenerSpendsNoMoreOfAnAddressesLimit(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t)
	app.Premium("pat@example.com").Alias("plain", support.SomePage)
	for _, node := range []*harness.App{app, app.Another("--role=redirect")} {
		caller, answered := support.CallerAt(node, "198.51.100.7"), 0
		for answered < 2000 && caller.Visit("plain+").Status == http.StatusOK {
			answered++
		}
		require.Equal(t, 1000, answered)
		support.RequireRetryAfter(t, caller.Visit("plain").Expect(http.StatusTooManyRequests))
		support.CallerAt(node, "198.51.100.8").Visit("plain").ExpectRedirect(support.SomePage)
	}
}

func TestTheRedirectListenerBelievesNoHeaderOfAStranger(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, "--trusted-proxies=192.0.2.0/24", "--country-header=X-Country")
	link, node := pat.Shorten(support.SomePage), app.Another("--role=redirect")
	for _, address := range []string{"5.9.0.1", "8.8.8.8"} {
		support.VisitorAt(node.Client, address).WithHeader("X-Country", "FR").Visit(link.Code).ExpectRedirect(support.SomePage)
	}
	pat.AwaitClicks(link.Code, 2)
	report := support.AskReport(t, pat, link.Code, "")
	require.Equal(t, 1, report.Visitors)
	require.Equal(t, map[string]int{visitor.Unknown: 2}, report.Countries.ByName())
	require.Equal(t, 1, strings.Count(node.Log.String(), "ignoring X-Forwarded-For"))
}

// A flood runs alone: it would keep the other tests' transactions waiting for a thread.
func TestConcurrentVisitsToTheRedirectListenerAreEachCountedOnce(t *testing.T) {
	const visitors, visitsEach = 16, 100
	app, pat := support.StartPremium(t, "--no-rate-limits")
	links, node := support.ShortenMany(pat, visitors), app.Another("--role=redirect")
	harness.AtOnce(visitors, func(i int) bool {
		for turn := range visitsEach {
			link := links[(i+turn)%visitors]
			node.Visit(link.Code).ExpectRedirect(link.LongURL)
		}
		return true
	})
	node.Stop()
	for _, link := range links {
		require.Equal(t, visitsEach, pat.Link(link.Code).Clicks)
	}
}

// cachedVisit returns a whole exchange with a redirect listener that has limits, metrics and a proxy. Its journal is never folded, so
// what the process allocates meanwhile is the visit's own, but for some polls.
func cachedVisit(t testing.TB) (exchange func(), journal *clicks.Journal) {
	app := harness.Start(t)
	app.Premium("pat@example.com").Alias("plain", support.SomePage)
	node := app.Server
	clickIDs, err := clickid.Open(t.Context(), node.DB)
	require.NoError(t, err)
	journal, err = clicks.OpenJournal(t.TempDir(), 1<<40)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	trusted := &proxies.Trusted{Networks: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}}
	server := fast.New(listener, fast.Options{
		Limits:  fast.Limits{ReadTimeout: time.Minute, WriteTimeout: time.Minute, IdleTimeout: time.Minute, Connections: 100},
		Metrics: node.Metrics, Proxies: trusted, Log: node.Log, Visits: &visit.Handler{
			Journal: journal, Places: visit.PlaceHeaders{Country: "X-Country", Proxies: trusted},
			Redirects: redirect.New(node.DB, node.Feed, node.Resolver, node.Hosts, node.Blocks, node.Limits, visitor.New(), clickIDs,
				node.Config, node.Log),
		},
	})
	go func() { _ = server.Serve() }()
	conn, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	t.Cleanup(func() {
		require.NoError(t, errors.Join(conn.Close(), server.Close(), journal.Close(), journal.Discard()))
	})

	var requests [][]byte
	for i := range 1000 {
		headers := []string{fmt.Sprintf("X-Forwarded-For: 198.51.%d.%d", i/250, i%250), "X-Country: DE", "Referer: https://t.co/"}
		requests = append(requests, []byte(sent{target: "/PLain?utm_source=newsletter&utm_medium=email&qr=1", headers: headers}.String()))
	}
	turn, answer := 0, make([]byte, 1024)
	return func() {
		turn++
		_, _ = conn.Write(requests[turn%len(requests)])
		if size, _ := conn.Read(answer); !bytes.HasPrefix(answer[:size], []byte("HTTP/1.1 302")) {
			t.Fatalf("a visit got %q", answer[:size])
		}
	}, journal
}

func TestACachedVisitAllocatesNothing(t *testing.T) {
	exchange, journal := cachedVisit(t)
	for range 1000 { // Each address takes a bucket.
		exchange()
	}
	require.Zero(t, testing.AllocsPerRun(20_000, exchange))
	require.Positive(t, journal.Bytes())
}

// BenchmarkVisitOnTheRedirectListener has one connection, and so includes the kernel's time for both ends.
func BenchmarkVisitOnTheRedirectListener(b *testing.B) {
	exchange, _ := cachedVisit(b)
	b.ReportAllocs()
	for b.Loop() {
		exchange()
	}
}
