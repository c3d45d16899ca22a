package harness

import (
	"context"
	"log/slog"
	"net"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/config"
	"terse/auth"
	"terse/server"
)

// App is Terse running in the test's process. Its embedded Client is a visitor with no key and no
// cookies, and its embedded Installation runs commands of the real binary on the same data.
type App struct {
	*Client
	*Installation
	Server *server.Server
	Clock  *Clock
	Log    *Output
	// Stop shuts down gracefully. It is called anyway when the test ends.
	Stop func()

	t     testing.TB
	flags []string
}

// Start serves a new installation on a loopback port. The flags are those of `terse serve`.
func Start(t testing.TB, flags ...string) *App {
	t.Helper()
	install := Install(t)
	if !OnPostgres() {
		copyMigrated(t, install.DataDir)
	}
	return start(t, install, &Clock{}, flags)
}

// Start serves this installation in the test's process.
func (i *Installation) Start(flags ...string) *App {
	i.t.Helper()
	return start(i.t, i, &Clock{}, flags)
}

// Another starts one more node on the same data, clock and flags. After Stop, that is a restart.
func (a *App) Another(flags ...string) *App {
	a.t.Helper()
	return start(a.t, a.Installation, a.Clock, slices.Concat(a.flags, flags))
}

func start(t testing.TB, install *Installation, clock *Clock, flags []string) *App {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	address := listener.Addr().String()

	cfg, err := config.Parse(append([]string{
		"--listen=" + address, "--base-url=http://" + address,
		"--data-dir=" + install.DataDir, "--database-url=" + install.DatabaseURL,
	}, flags...)...)
	require.NoError(t, err)

	app := &App{
		Client: newClient(t, "http://"+address), Installation: install.With("TERSE_BASE_URL=" + cfg.BaseURL),
		Clock: clock, Log: &Output{}, t: t, flags: flags,
	}
	app.Log.showOnFailure(t)
	app.Server, err = server.Open(t.Context(), cfg, server.Options{Now: clock.Now, Log: slog.New(slog.NewTextHandler(app.Log, nil))})
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := app.Server.Serve(ctx, listener); err != nil {
			t.Errorf("serving: %v", err)
		}
	}()
	app.Stop = sync.OnceFunc(func() {
		// Shutdown would wait for connections that were dialled and never used.
		app.transport.CloseIdleConnections()
		cancel()
		<-ended
		require.NoError(t, app.Server.Close())
	})
	t.Cleanup(app.Stop)
	app.awaitReady(ended)
	return app
}

// User adds an account on the free tier, with an API key.
func (a *App) User(email string) *User {
	a.t.Helper()
	return a.addUser(email, accounts.Changes{})
}

// Premium adds an account on the premium tier, with an API key.
func (a *App) Premium(email string) *User {
	a.t.Helper()
	return a.addUser(email, accounts.Changes{Tier: new("premium")})
}

// Admin adds an admin's account on the free tier, with an API key.
func (a *App) Admin(email string) *User {
	a.t.Helper()
	return a.addUser(email, accounts.Changes{Admin: new(true)})
}

func (a *App) addUser(email string, changes accounts.Changes) *User {
	a.t.Helper()
	ctx := a.t.Context()
	account, err := a.Server.Accounts.Add(ctx, access.Operator, email, changes)
	require.NoError(a.t, err)
	actor, err := a.Server.Accounts.Home(ctx, account.ID)
	require.NoError(a.t, err)
	key, err := a.Server.Keys.Create(ctx, actor, "tests", auth.ReadWrite)
	require.NoError(a.t, err)
	user := User{Email: email, Key: key, Actor: actor}
	return user.On(a.Client)
}
