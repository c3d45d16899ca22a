package operations

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestFirstAdminLinkIsPrintedOnlyWhileThereIsNoAdmin(t *testing.T) {
	t.Parallel()
	install := harness.Install(t)
	signInLink := regexp.MustCompile(`http://localhost:\d+/login/\S+`)
	printedBy := func(process *harness.Process) string {
		process.Get("/healthz").Expect(http.StatusOK)
		process.Signal(syscall.SIGINT)
		require.Zero(t, process.Wait())
		require.NotRegexp(t, signInLink, process.Stderr.String())
		return process.Stdout.String()
	}

	require.Regexp(t, signInLink, printedBy(install.Serve()))
	require.NotRegexp(t, signInLink, printedBy(install.With("TERSE_ADMIN_EMAILS=pat@example.com").Serve()))
	install.MustRun("user", "add", "pat@example.com")
	require.Regexp(t, signInLink, printedBy(install.Serve("serve")))
	install.MustRun("user", "set", "pat@example.com", "--admin")
	require.NotRegexp(t, signInLink, printedBy(install.Serve()))
}

func TestServerAndCommandsCanAllStartOnNewData(t *testing.T) {
	t.Parallel()
	for range 3 {
		install := harness.Install(t)
		commands := [][]string{
			{"migrate"}, {"user", "add", "pat@example.com"}, {"block", "add", "example.net"}, {"tier", "set", "free", "--links", "3"},
		}
		var process *harness.Process
		harness.AtOnce(len(commands)+1, func(i int) string {
			if i == len(commands) {
				process = install.Serve()
				return ""
			}
			return install.MustRun(commands[i]...)
		})
		require.False(t, t.Failed())

		user := (&harness.User{Key: install.MustRun("key", "create", "pat@example.com")}).On(process.Client)
		require.Equal(t, 3, user.Me().URLLimit)
		process.Visit(user.Shorten(support.SomePage).Code).ExpectRedirect(support.SomePage)
		require.NotRegexp(t, `(?i)locked|busy`, process.Stderr.String())
		install.MustRun("doctor")
	}
}

func TestSIGTERMFinishesRequestsAndFoldsTheJournal(t *testing.T) {
	t.Parallel()
	install := harness.Install(t)
	process := install.Serve()
	user := process.User("pat@example.com")
	code := user.Shorten(support.SomePage).Code

	address := strings.TrimPrefix(process.URL, "http://")
	conn, err := net.Dial("tcp", address)
	require.NoError(t, err)
	defer conn.Close()
	replies := bufio.NewReader(conn)
	send := func(text string) int {
		_, err := io.WriteString(conn, text)
		require.NoError(t, err)
		reply, err := http.ReadResponse(replies, nil)
		require.NoError(t, err)
		defer reply.Body.Close()
		return reply.StatusCode
	}
	// 100 Continue shows that the handler is running, and waiting for the body.
	const body = `{"long_url":"` + support.SomePage + `","custom_alias":"in-flight"}`
	require.Equal(t, http.StatusContinue, send(fmt.Sprintf("POST /v1/urls HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", address, user.Key, len(body))))

	for range 25 {
		process.Visit(code).ExpectRedirect(support.SomePage)
	}
	process.Signal(syscall.SIGTERM)
	harness.Eventually(t, true, func() bool {
		_, err := process.Try(http.MethodGet, "/healthz", nil)
		return err != nil
	})
	require.Equal(t, http.StatusCreated, send(body))
	require.Zero(t, process.Wait())

	// With the journal gone, only what was folded before the exit can be counted.
	journal := filepath.Join(install.DataDir, "journal")
	require.DirExists(t, journal)
	require.NoError(t, os.RemoveAll(journal))
	restarted := install.Serve()
	require.Equal(t, 25, user.On(restarted.Client).Link(code).Clicks)
	restarted.Visit("in-flight").ExpectRedirect(support.SomePage)
}

func TestKillLosesNoAcknowledgedLinkOrClick(t *testing.T) {
	t.Parallel()
	install := harness.Install(t).With("TERSE_RATE_LIMITS=false")
	process := install.Serve()
	user := process.User("pat@example.com", "--tier", "premium")

	// Each visitor has a link to itself, so at most one click on it is in doubt at a kill.
	visited := support.ShortenMany(user, 4)
	counted := make([]int, len(visited))
	var acknowledged sync.Map
	var attempts atomic.Int64

	// The first kill comes early, and the others once the journal is partly folded.
	for round := range 3 {
		answered := make([]int, len(visited))
		var created atomic.Int64
		var load sync.WaitGroup
		for i, link := range visited {
			load.Go(func() {
				for ; answered[i] < 1_000_000; answered[i]++ {
					response, err := process.Try(http.MethodGet, "/"+link.Code, nil)
					if err != nil {
						return
					}
					response.ExpectRedirect(link.LongURL)
				}
			})
		}
		for range 2 {
			load.Go(func() {
				for ; created.Load() < 3000; created.Add(1) {
					longURL := fmt.Sprintf("https://example.org/%d", attempts.Add(1))
					response, err := user.Try(http.MethodPost, "/v1/urls", harness.Fields{"long_url": longURL})
					if err != nil {
						return
					}
					_, repeated := acknowledged.Swap(response.Expect(http.StatusCreated).Link().Code, longURL)
					require.False(t, repeated)
				}
			})
		}
		harness.Eventually(t, true, func() bool {
			return created.Load() >= 10 && (round == 0 || user.Link(visited[0].Code).Clicks > counted[0])
		})
		process.Signal(os.Kill)
		process.Wait()
		load.Wait()

		process = install.Serve()
		user = user.On(process.Client)
		for i, link := range visited {
			harness.Eventually(t, true, func() bool { return user.Link(link.Code).Clicks >= counted[i]+answered[i] })
		}
		support.AwaitFolded(process.Client, user)
		for i, link := range visited {
			total := user.Link(link.Code).Clicks
			require.Contains(t, []int{answered[i], answered[i] + 1}, total-counted[i])
			counted[i] = total
		}
	}

	for code, longURL := range acknowledged.Range {
		process.Visit(code.(string)).ExpectRedirect(longURL.(string))
	}
	install.MustRun("doctor")
}
