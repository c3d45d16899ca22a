package operations

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"terse/app/access"
	"terse/auth"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

// requireUndisturbed takes a new tenant through a create, a visit, its count, a list and a report.
func requireUndisturbed(t *testing.T, app *harness.App, email string) {
	t.Helper()
	sam := app.Premium(email)
	link := sam.Shorten(support.SomePage)
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
	sam.AwaitClicks(link.Code, 1)
	require.Len(t, sam.List("sort=clicks").Items, 1)
	require.Contains(t, sam.Get("/v1/stats").Expect(http.StatusOK).Body, `"clicks":1,`)
}

func TestOneTenantsDamageAndEndlessQueriesLeaveAnotherAlone(t *testing.T) {
	t.Parallel()
	noisy := support.StartDamagedSite(t)
	noisy.Damage("link_days.detail")
	noisy.Visit(noisy.Hurt.Code).Expect(http.StatusFound)

	ctx, stop := context.WithCancel(models.WithCallTimeout(auth.WithActor(t.Context(), noisy.User.Actor), models.JobTimeout))
	var load sync.WaitGroup
	defer load.Wait()
	defer stop()
	db := noisy.Server.DB
	for range 32 {
		load.Go(func() { _ = endlessQuery(db.Read(ctx)) })
		load.Go(func() { _ = db.Snapshot(ctx, endlessQuery) })
	}
	harness.Eventually(t, true, func() bool {
		impatient := models.WithCallTimeout(ctx, 200*time.Millisecond)
		ping := func(handle *gorm.DB) error { return handle.Exec("SELECT 1").Error }
		return models.Away(db.Read(impatient).Take(&models.Tier{}).Error) && models.Away(db.Snapshot(impatient, ping))
	})
	var served atomic.Int64
	for i := range 64 {
		load.Go(func() {
			answer, err := noisy.User.Try(http.MethodGet, []string{"/v1/urls?sort=clicks", "/v1/stats"}[i%2], nil)
			if err == nil && answer.Status == http.StatusOK {
				served.Add(1)
			}
		})
	}

	requireUndisturbed(t, noisy.App, "sam@example.com")
	require.Zero(t, served.Load(), "the busy tenant's requests wait behind its own queries")
}

func TestOneTenantsLockedRowsLeaveAnotherAloneOnPostgreSQL(t *testing.T) {
	t.Parallel()
	app := harness.InstallOn(t, harness.NewDatabase(t)).Start("--no-rate-limits")
	pat := app.Premium("pat@example.com")
	limited := support.Controlled(pat, harness.Fields{"max_clicks": 1000})
	pat.Me() // Notes the key's use.
	var load sync.WaitGroup
	defer load.Wait()
	defer holdWriter(t, app)()
	for i := range 32 {
		load.Go(func() {
			_, _ = pat.Try(http.MethodPatch, harness.LinkPath(limited.Code), harness.Fields{"title": fmt.Sprint(i)})
		})
		load.Go(func() { _, _ = app.Try(http.MethodGet, "/"+limited.Code, nil) })
	}
	waiting := func() (connections int64) {
		blocked := app.Server.DB.Read(t.Context()).Table("pg_stat_activity").Where("datname = current_database() AND wait_event_type = 'Lock'")
		require.NoError(t, blocked.Count(&connections).Error)
		return connections
	}
	harness.Eventually(t, 6, waiting)
	requireUndisturbed(t, app, "sam@example.com")
	require.LessOrEqual(t, waiting(), int64(6), "three for the workspace, and three for the link's visitors")
}

func TestCreatesThatFailForOneTenantSucceedForAnother(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	sam := app.Premium("sam@example.com")
	when := fmt.Sprintf("BEFORE INSERT ON link_tags FOR EACH ROW WHEN (NEW.workspace_id = %d)", pat.Actor.WorkspaceID)
	if harness.OnPostgres() {
		support.Execute(t, app, "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE data_corrupted; END'",
			"CREATE TRIGGER refuse "+when+" EXECUTE FUNCTION refuse()")
	} else {
		support.Execute(t, app, "CREATE TRIGGER refuse "+when+" BEGIN SELECT raise(ABORT, 'damaged'); END")
	}
	const each = 30
	answers := harness.AtOnce(2*each, func(i int) *harness.Response {
		return []*harness.User{pat, sam}[i/each].Create(harness.Fields{"long_url": support.NumberedPage(i), "tags": []string{"spring"}})
	})
	require.Equal(t, map[int]int{http.StatusInternalServerError: each}, support.CountStatuses(answers[:each]))
	require.Equal(t, map[int]int{http.StatusCreated: each}, support.CountStatuses(answers[each:]))
	require.Equal(t, []int{0, 0, each}, []int{len(pat.List("").Items), pat.Me().URLCount, sam.Me().URLCount})
}

func TestOneWorkspacesHungWebhooksLeaveTurnsForAnother(t *testing.T) {
	t.Parallel()
	hung, prompt := support.StartReceiver(t), support.StartReceiver(t)
	app, pat := support.StartPremium(t, support.AllowPrivate)
	sam := app.Premium("sam@example.com")
	support.AddWebhook(pat, hung.URL, "link.created")
	support.Execute(t, app, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)
		INSERT INTO webhooks (workspace_id, url, secret, events, disabled_reason, leased_until, rests_until, created_at)
		SELECT workspace_id, url, secret, events, disabled_reason, leased_until, rests_until, created_at FROM webhooks, n`)
	support.AddWebhook(sam, prompt.URL, "link.created")
	var held, most atomic.Int64
	hung.AnswerWith(func(_ http.ResponseWriter, request *http.Request) {
		most.Store(max(most.Load(), held.Add(1)))
		<-request.Context().Done()
		held.Add(-1)
	})

	pat.Shorten(support.SomePage)
	harness.Drains(t, func() int { return 256 - len(hung.Messages()) })
	sam.Shorten(support.SomePage)
	prompt.Await(1)
	require.Less(t, most.Load(), int64(300), "half of the node's 512 turns, and any that are just ending")
}

func TestBlockingAHostKeepsOtherSitesInTheCache(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	other := app.Another()
	kept, stopped := pat.Shorten("https://example.org/"), pat.Shorten("https://www.bad.example/page")
	withFallback := pat.Create(harness.Fields{"long_url": "https://example.org/", "fallback_url": "https://bad.example/"}).Link()
	for _, node := range []*harness.App{app, other} {
		require.NoError(t, node.Server.Feed.CatchUp(t.Context()))
		for _, link := range []harness.Link{kept, stopped, withFallback} {
			node.Visit(link.Code).Expect(http.StatusFound)
		}
	}

	require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, "bad.example", ""))
	require.NoError(t, other.Server.Feed.CatchUp(t.Context()))
	for _, node := range []*harness.App{app, other} {
		before := node.Server.Resolver.Lookups()["primary"]
		node.Visit(kept.Code).Expect(http.StatusFound)
		require.Equal(t, before, node.Server.Resolver.Lookups()["primary"])
		node.Visit(stopped.Code).Expect(http.StatusForbidden)
		node.Visit(withFallback.Code).Expect(http.StatusForbidden)
	}
}
