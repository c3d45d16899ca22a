package operations

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/programs"
	"terse/tests/support"
)

// awaitSharing waits until what one node has looked up reaches another through Redis, and checks
// that a "not found" kept there does not outlive a create.
func awaitSharing(t *testing.T, user *harness.User, first, second *harness.App, name string) {
	t.Helper()
	attempt := 0
	harness.Eventually(t, true, func() bool {
		attempt++
		alias, before := fmt.Sprint(name, attempt), second.Server.Resolver.Lookups()["redis"]
		first.Visit(alias).Expect(http.StatusNotFound)
		second.Visit(alias).Expect(http.StatusNotFound)
		user.On(second.Client).Alias(alias, support.SomePage)
		first.Visit(alias).ExpectRedirect(support.SomePage)
		return second.Server.Resolver.Lookups()["redis"] > before
	})
}

func TestNodesShareAnswersAndLimitsThroughRedis(t *testing.T) {
	t.Parallel()
	redis := harness.StartRedis(t, "")
	first := harness.Start(t, "--redis-url=redis://"+redis.Address())
	second, user := first.Another(), first.Premium("pat@example.com")
	awaitSharing(t, user, first, second, "shared")

	user.Alias("kept", support.SomePage)
	second.Visit("kept").ExpectRedirect(support.SomePage)
	user.Alias("old", support.SomePage)
	second.Visit("old").ExpectRedirect(support.SomePage)
	user.Edit("old", harness.Fields{"long_url": support.NumberedPage(2)}).Expect(http.StatusOK)
	third := first.Another("--role=app") // This role does not warm its cache.
	for name, want := range map[string]string{"kept": support.SomePage, "old": support.NumberedPage(2)} {
		require.Contains(t, third.Get("/url-extractor?short_url="+name).Expect(http.StatusOK).Body, want)
	}
	require.EqualValues(t, 1, third.Server.Resolver.Lookups()["redis"], "a starting node takes only what has not changed since")

	free := first.User("sam@example.com")
	refused := 0
	for i := range 24 {
		if free.On([]*harness.Client{first.Client, second.Client}[i%2]).
			Create(harness.Fields{"long_url": support.SomePage}).Status == http.StatusTooManyRequests {
			refused++
		}
	}
	require.Equal(t, 4, refused)
}

func TestNodesGoOnWhileRedisIsDownOrHangsAndRecoverUnaided(t *testing.T) {
	t.Parallel()
	redis := harness.StartRedis(t, "")
	redis.Kill()
	first := harness.Start(t, "--redis-url=redis://"+redis.Address())
	user := first.Premium("pat@example.com")
	user.Alias("guide", support.SomePage)
	second := first.Another()
	second.Visit("guide").ExpectRedirect(support.SomePage)
	require.NoError(t, redis.Restart())
	awaitSharing(t, user, first, second, "started")

	user.Alias("stale", support.SomePage)
	second.Visit("stale").ExpectRedirect(support.SomePage)
	if err := redis.Freeze(); err != nil {
		t.Skip("cannot freeze a process:", err)
	}
	third := first.Another("--role=app")
	user.Edit("stale", harness.Fields{"long_url": support.NumberedPage(2)}).Expect(http.StatusOK)
	second.Visit("frozen").Expect(http.StatusNotFound)
	user.Alias("frozen", support.SomePage)
	second.Visit("frozen").ExpectRedirect(support.SomePage)

	require.NoError(t, redis.Thaw())
	support.AwaitRedis(t, third)
	require.NoError(t, third.Server.Feed.CatchUp(t.Context()))
	require.Contains(t, third.Get("/url-extractor?short_url=stale").Body, support.NumberedPage(2))

	redis.Kill()
	first.Another().Visit("guide").ExpectRedirect(support.SomePage)
	require.NoError(t, redis.Restart())
	awaitSharing(t, user, first, second, "back")
}

func redisCommand(server *programs.Redis, args ...string) string {
	output, _ := exec.Command("redis-cli", append([]string{"-h", "127.0.0.1", "-p", server.Port}, args...)...).CombinedOutput()
	return string(output)
}

func TestNodesFollowASentinelFailover(t *testing.T) {
	t.Parallel()
	master := harness.StartRedis(t, "repl-diskless-sync-delay 0")
	replica := harness.StartRedis(t, "replicaof 127.0.0.1 "+master.Port)
	harness.Eventually(t, true, func() bool { return strings.Contains(redisCommand(replica, "info"), "master_link_status:up") })
	sentinel := harness.StartRedis(t, "sentinel monitor terse 127.0.0.1 "+master.Port+
		" 1\nsentinel down-after-milliseconds terse 1000\nsentinel failover-timeout terse 2000\n", "--sentinel")
	harness.Eventually(t, true, func() bool {
		return strings.Contains(redisCommand(sentinel, "sentinel", "replicas", "terse"), "master-link-status\nok")
	})

	first, user := support.StartPremium(t, "--redis-url=redis://"+sentinel.Address()+"?master_name=terse")
	second := first.Another()
	awaitSharing(t, user, first, second, "before")
	master.Kill()
	awaitSharing(t, user, first, second, "after")
	require.Contains(t, redisCommand(replica, "info"), "role:master")
}

func TestNodesUseARedisCluster(t *testing.T) {
	t.Parallel()
	var servers []*programs.Redis
	var firstBus string
	for i, slots := range [][]string{{"0", "5460"}, {"5461", "10922"}, {"10923", "16383"}} {
		bus, err := programs.FreePort()
		require.NoError(t, err)
		servers = append(servers, harness.StartRedis(t, "cluster-enabled yes\ncluster-port "+bus))
		require.Equal(t, "OK\n", redisCommand(servers[i], "cluster", "addslotsrange", slots[0], slots[1]))
		if i == 0 {
			firstBus = bus
		}
		redisCommand(servers[i], "cluster", "meet", "127.0.0.1", servers[0].Port, firstBus)
	}
	for _, server := range servers {
		harness.Eventually(t, true, func() bool { return strings.Contains(redisCommand(server, "cluster", "info"), "cluster_state:ok") })
	}

	first := harness.Start(t, "--redis-url=redis://"+servers[0].Address()+"?cluster=true")
	second, user := first.Another("--redis-url=redis://"+servers[1].Address()+"?addr="+servers[2].Address()), first.Premium("pat@example.com")
	awaitSharing(t, user, first, second, "spread")
	for _, link := range support.ShortenMany(user, 60) {
		second.Visit(link.Code).ExpectRedirect(link.LongURL)
	}
	var keys string
	for _, server := range servers {
		held := redisCommand(server, "keys", "*")
		require.Contains(t, held, ":slug:")
		keys += held
	}
	require.Contains(t, keys, ":limit:")
}
