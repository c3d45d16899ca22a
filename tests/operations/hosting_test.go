package operations

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/repo"
	"terse/web/imports"
)

// quotedIn returns the pattern's group, from a file of the repository.
func quotedIn(t *testing.T, file, pattern string) string {
	t.Helper()
	text, err := os.ReadFile(repo.Path(file))
	require.NoError(t, err)
	found := regexp.MustCompile(pattern).FindSubmatch(text)
	require.NotNil(t, found, "%s has no %s", file, pattern)
	return string(found[1])
}

// The buildpack takes the go line's exact version unless this comment names another, and picks the newest patch only if none is named.
func TestHerokuAndDockerBuildWithTheNewestPatchOfGo(t *testing.T) {
	t.Parallel()
	release := quotedIn(t, "go.mod", `(?m)^go (\d+\.\d+)`)
	require.Equal(t, "go"+release, quotedIn(t, "go.mod", `(?m)^// \+heroku goVersion (\S+)`))
	require.Equal(t, release, quotedIn(t, "Dockerfile", `FROM golang:(\S+)`))
}

func TestDokkusDocumentedBodySizeFitsTheLargestImport(t *testing.T) {
	t.Parallel()
	megabytes, err := strconv.Atoi(quotedIn(t, "docs/operations.md", `client-max-body-size (\d+)m`))
	require.NoError(t, err)
	require.GreaterOrEqual(t, megabytes<<20, int(imports.MaxFormBytes))
}

// selfSignedFront ends TLS for a server, as Heroku does for its Redis, with a certificate that no authority signed.
func selfSignedFront(t *testing.T, behind string) string {
	t.Helper()
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: lender.TLS.Certificates})
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	relay := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			if server, err := net.Dial("tcp", behind); err == nil {
				go relay(server, client)
				go relay(client, server)
			}
		}
	}()
	return listener.Addr().String()
}

func TestASettingAcceptsASelfSignedRedis(t *testing.T) {
	t.Parallel()
	plain := harness.StartRedis(t, "").Address()
	secured := "--redis-url=rediss://" + selfSignedFront(t, plain)
	strict := harness.Start(t, secured)
	harness.Eventually(t, true, func() bool {
		var unverified *tls.CertificateVerificationError
		return errors.As(strict.Server.Redis.Ping(t.Context()), &unverified)
	})
	for _, address := range []string{secured, secured + "?protocol=2", "--redis-url=redis://" + plain} {
		app := harness.Start(t, address, "--redis-skip-verify")
		harness.Eventually(t, true, func() bool { return app.Server.Redis.Ping(t.Context()) == nil })
	}
}
