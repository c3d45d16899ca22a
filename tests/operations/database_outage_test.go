package operations

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

// holdWriter keeps a transaction open that has locked every link and user, until release is called.
func holdWriter(t *testing.T, app *harness.App) (release func()) {
	t.Helper()
	holding, stop := context.WithCancel(t.Context())
	held, ended := make(chan struct{}), make(chan error)
	go func() {
		ended <- app.Server.DB.Write(context.Background(), func(tx *models.Tx) error {
			tx.Extend()
			err := errors.Join(tx.Exec("UPDATE users SET name = name").Error, tx.Exec("UPDATE links SET title = title").Error)
			close(held)
			<-holding.Done()
			return err
		})
	}()
	<-held
	return func() {
		stop()
		require.NoError(t, <-ended)
	}
}

func endlessQuery(handle *gorm.DB) error {
	query := "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
	if harness.OnPostgres() {
		query = "SELECT count(*) FROM pg_sleep(600)"
	}
	return handle.Raw(query).Scan(new(int64)).Error
}

func TestAFrozenDatabaseGives503AndSpendsNoClick(t *testing.T) {
	t.Parallel()
	postgres := ownPostgres(t)
	app := harness.InstallOn(t, postgres.URL("postgres")).Start("--no-rate-limits")
	pat := app.Premium("pat@example.com")
	plain, once := pat.Shorten(support.NumberedPage(1)), support.Controlled(pat, harness.Fields{"max_clicks": 1})

	if err := postgres.Freeze(); err != nil {
		t.Skip("cannot freeze a process:", err)
	}
	requests := []func() *harness.Response{
		func() *harness.Response { return pat.Create(harness.Fields{"long_url": support.NumberedPage(2)}) },
		func() *harness.Response { return pat.Get("/v1/urls") },
		func() *harness.Response { return pat.Get("/v1/stats") },
		func() *harness.Response { return app.Visit(once.Code) },
		func() *harness.Response { return app.Visit("unknown") },
	}
	answers := harness.AtOnce(8*len(requests), func(i int) *harness.Response { return requests[i%len(requests)]() })
	require.Equal(t, map[int]int{http.StatusServiceUnavailable: len(answers)}, support.CountStatuses(answers))
	const complaint = `msg="the database could not serve a request"`
	for _, answer := range answers[:3] {
		require.Regexp(t, complaint+` route=/v1/\w+ error=.+ request_id=`+answer.Header.Get("X-Request-Id"), app.Log.String())
	}
	require.Equal(t, 8*3, strings.Count(app.Log.String(), complaint), "visits do not have a line each")
	app.Visit(plain.Code).ExpectRedirect(support.NumberedPage(1))

	require.NoError(t, postgres.Thaw())
	harness.Eventually(t, http.StatusOK, func() int { return pat.Get("/v1/urls").Status })
	app.Visit(once.Code).ExpectRedirect(support.SomePage)
	require.Len(t, pat.List("").Items, 2)
}

func TestAVisitorWhoGivesUpSpendsNoClick(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	once := support.Controlled(pat, harness.Fields{"max_clicks": 1})
	release := holdWriter(t, app)

	impatient, giveUp := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer giveUp()
	request := httptest.NewRequestWithContext(impatient, http.MethodGet, once.ShortURL, nil)
	request.Header.Set("User-Agent", harness.BrowserAgent)
	answer, answered := httptest.NewRecorder(), make(chan struct{})
	go func() {
		defer close(answered)
		app.Server.Handler().ServeHTTP(answer, request)
	}()
	<-impatient.Done()
	release()
	<-answered

	require.Empty(t, answer.Header().Get("Location"))
	app.Visit(once.Code).ExpectRedirect(support.SomePage)
}

func TestEveryKindOfDatabaseCallEndsAtItsDeadline(t *testing.T) {
	t.Parallel()
	app, _ := support.StartPremium(t)
	db, ctx := app.Server.DB, models.WithCallTimeout(t.Context(), 50*time.Millisecond)
	defer holdWriter(t, app)()
	for name, err := range map[string]error{
		"read":     endlessQuery(db.Read(ctx)),
		"snapshot": db.Snapshot(ctx, endlessQuery),
		"write":    db.Write(ctx, func(tx *models.Tx) error { return tx.Exec("UPDATE users SET name = name").Error }),
	} {
		require.True(t, models.Away(err), "%s: %v", name, err)
	}
}

func TestADatabaseWithNoRoomGives503AndFailsTheDoctor(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	kept := pat.Shorten(support.SomePage)
	fill := []string{"PRAGMA max_page_count = 1"}
	if harness.OnPostgres() {
		fill = []string{
			"CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'",
			"CREATE TRIGGER no_room BEFORE INSERT ON links EXECUTE FUNCTION no_room()",
			"CREATE TRIGGER no_room BEFORE INSERT ON secrets EXECUTE FUNCTION no_room()",
		}
	}
	support.Execute(t, app, fill...)

	var answer *harness.Response
	for i := 0; i < 100 && (answer == nil || answer.Status == http.StatusCreated); i++ {
		answer = pat.Create(harness.Fields{"long_url": support.NumberedPage(i) + strings.Repeat("/page", 1500)})
	}
	require.Contains(t, answer.ExpectProblem(http.StatusServiceUnavailable, "unavailable"), "run out of storage")
	require.Contains(t, app.Log.String(), "there is no room to write")
	app.Visit(kept.Code).ExpectRedirect(support.SomePage)
	var failed []string
	for _, check := range app.Server.Checks() {
		if check.Run(t.Context()) != nil {
			failed = append(failed, check.Name)
		}
	}
	require.Equal(t, []string{"the database can be written"}, failed)
}
