package operations

import (
	"context"
	"log/slog"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/jobs"
	"terse/tests/harness"
	"terse/tests/programs"
	"terse/tests/repo"
	"terse/tests/support"
)

func TestEachRoleServesOnlyItsPart(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, "--role=app")
	link := support.ShortenUntil(user, app.Clock.Now().Add(time.Hour))
	redirects := app.Another("--role=redirect")
	redirects.Visit(link.Code).ExpectRedirect(support.SomePage)
	user.AwaitClicks(link.Code, 1)
	app.Visit(link.Code).Expect(http.StatusNotFound)
	for _, path := range []string{"/login", "/v1/me", "/app/links"} {
		user.On(redirects.Client).Get(path).Expect(http.StatusNotFound)
	}
	require.Zero(t, support.CountRows(t, app, "counters WHERE name LIKE 'job:%'"), "neither role runs jobs")

	app.Clock.Advance(2 * time.Hour)
	worker := app.Another("--role=worker")
	harness.Eventually(t, 1, func() int { return support.CountRows(t, app, "links WHERE NOT holds_slot") })
	worker.Get("/login").Expect(http.StatusNotFound)
	require.Contains(t, app.Run("serve", "--role", "boss").Stderr, "--role")
}

func TestNodesRunEachScheduledJobOnce(t *testing.T) {
	t.Parallel()
	first := harness.Start(t, "--role=app")
	first.Clock.Freeze(time.Now())
	var runs, beats atomic.Int64
	ctx, stop := context.WithCancel(t.Context())
	var nodes sync.WaitGroup
	for _, node := range []*harness.App{first, first.Another(), first.Another()} {
		nodes.Go(func() {
			jobs.Schedule(ctx, node.Server.DB, slog.New(slog.DiscardHandler),
				jobs.Job{Name: "shared", Every: time.Hour, Run: func(context.Context) error { runs.Add(1); return nil }},
				jobs.Job{Name: node.URL, Every: time.Hour, Run: func(context.Context) error { beats.Add(1); return nil }})
		})
	}
	for hour := int64(1); hour <= 3; hour++ {
		harness.Eventually(t, [2]int64{hour, 3 * hour}, func() [2]int64 { return [2]int64{runs.Load(), beats.Load()} })
		if hour < 3 {
			first.Clock.Advance(time.Hour)
		}
	}
	stop()
	nodes.Wait()
	require.EqualValues(t, 3, runs.Load())
}

func TestAStoppingNodeFailsReadinessWhileItStillServes(t *testing.T) {
	t.Parallel()
	node := harness.Install(t).With("TERSE_SHUTDOWN_DELAY=1m").Serve()
	link := node.User("pat@example.com").Shorten(support.SomePage)
	node.Signal(syscall.SIGTERM)
	harness.Eventually(t, http.StatusServiceUnavailable, func() int { return node.Get("/readyz").Status })
	node.Visit(link.Code).ExpectRedirect(support.SomePage)
	node.Get("/healthz").Expect(http.StatusOK)
}

func TestAStartingNodeHasTheBusiestLinksCached(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	busy, idle := user.Shorten(support.SomePage), user.Shorten(support.NumberedPage(1))
	app.Visit(busy.Code)
	user.AwaitClicks(busy.Code, 1)

	started := app.Another()
	started.Visit(busy.Code).ExpectRedirect(support.SomePage)
	started.Visit(idle.Code).ExpectRedirect(idle.LongURL)
	require.EqualValues(t, 1, started.Server.Resolver.Lookups()["local"])
}

func TestMetricsHaveTheirOwnAddressAndPassPromtool(t *testing.T) {
	t.Parallel()
	port, err := programs.FreePort()
	require.NoError(t, err)
	app, user := support.StartPremium(t, "--metrics-listen=127.0.0.1:"+port)
	app.Visit(user.Shorten(support.SomePage).Code)
	app.Visit("metrics").Expect(http.StatusNotFound)

	var figures string
	for _, line := range []string{
		`terse_request_duration_seconds_count{route="visit",status="302"} 1`,
		`terse_request_duration_seconds_count{route="visit",status="404"} 1`,
		`terse_request_duration_seconds_count{route="/v1/urls",status="201"} 1`,
		`terse_lookups_total{source="local"} 1`,
		`terse_job_duration_seconds_count{name="expire links",outcome="done"} 1`,
		"terse_journal_backlog_bytes 0", "terse_clicks_lost_total 0",
	} {
		harness.Eventually(t, line, func() string {
			figures = app.Get("http://127.0.0.1:" + port + "/metrics").Body
			return map[bool]string{true: line, false: figures}[strings.Contains(figures, line+"\n")]
		})
	}

	harness.Need(t, "promtool", "promtool")
	for _, args := range [][]string{{"check", "metrics"}, {"check", "rules", repo.Path("deploy/alerts.yml")}} {
		check := exec.Command("promtool", args...)
		check.Stdin = strings.NewReader(figures)
		output, err := check.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
}

func TestAFullLaneShedsCreatesWhileRedirectsGoOn(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	link := user.Shorten(support.SomePage)
	lane, held := app.Server.Shedder.Creates, 0
	for lane.Enter(user.Actor.WorkspaceID) == nil {
		held++
	}
	shed := user.Create(harness.Fields{"long_url": support.NumberedPage(1)})
	shed.ExpectProblem(http.StatusServiceUnavailable, "unavailable")
	require.NotEmpty(t, shed.Header.Get("Retry-After"))
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	app.User("sam@example.com").Shorten(support.SomePage)

	for range held {
		lane.Leave(user.Actor.WorkspaceID)
	}
	user.Shorten(support.NumberedPage(1))
}
