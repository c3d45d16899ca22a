package tests

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func TestAUserHasFewUploadsOpen(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	var stalled []net.Conn
	for range 3 {
		connection := dial(t, app)
		_, err := fmt.Fprintf(connection, "POST /v1/imports HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n"+
			"Content-Length: 100\r\nExpect: 100-continue\r\n\r\n", connection.RemoteAddr(), pat.Key)
		require.NoError(t, err)
		line, err := bufio.NewReader(connection).ReadString('\n')
		require.NoError(t, err)
		require.Contains(t, line, "100 Continue")
		stalled = append(stalled, connection)
	}
	require.Contains(t, sendFile(pat, "", somePage).ExpectProblem(http.StatusTooManyRequests, "rate-limited"), "3 files")
	uploadFile(app.SignIn(pat), "links.csv", somePage).Expect(http.StatusTooManyRequests)
	require.Equal(t, 1, importFile(t, app.Premium("sam@example.com"), somePage).Created)

	require.NoError(t, stalled[0].Close())
	harness.Eventually(t, http.StatusAccepted, func() int { return sendFile(pat, "", somePage).Status })
}
