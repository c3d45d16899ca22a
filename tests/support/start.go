package support

import (
	"testing"
	"time"

	"terse/tests/harness"
)

// SameHost is a flag that keeps short URLs the same on every node and after a restart.
const SameHost = "--base-url=https://s.example.com"

// TrustLoopback is a flag that lets a test give a visitor's address in X-Forwarded-For.
const TrustLoopback = "--trusted-proxies=127.0.0.0/8"

// AllowPrivate is a flag that lets Terse reach a test's servers on loopback.
const AllowPrivate = "--allow-private-hosts"

// StartPremium is the usual start of a test that is not about limits.
func StartPremium(t *testing.T, flags ...string) (*harness.App, *harness.User) {
	t.Helper()
	app := harness.Start(t, append([]string{"--no-rate-limits"}, flags...)...)
	return app, app.Premium("pat@example.com")
}

// StartFree stops the clock on a whole second, so that lifetimes can be compared exactly.
func StartFree(t *testing.T) (*harness.App, *harness.User) {
	t.Helper()
	app := harness.Start(t, "--no-rate-limits")
	app.Clock.Freeze(time.Now().Truncate(time.Second).Add(time.Second))
	return app, app.User("pat@example.com")
}

// AwaitRedis waits until every node uses Redis.
func AwaitRedis(t *testing.T, nodes ...*harness.App) {
	t.Helper()
	for _, node := range nodes {
		harness.Eventually(t, true, func() bool { return node.Server.Redis.Ping(t.Context()) == nil && node.Server.Redis.Up() })
	}
}
