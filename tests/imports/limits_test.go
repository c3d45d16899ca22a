package imports

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/importexport"
	"terse/internal/fault"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAUserHasFewUploadsOpen(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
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
	require.Contains(t, support.SendFile(pat, "", support.SomePage).ExpectProblem(http.StatusTooManyRequests, "rate-limited"), "3 files")
	support.UploadFile(app.SignIn(pat), "links.csv", support.SomePage).Expect(http.StatusTooManyRequests)
	require.Equal(t, 1, support.ImportFile(t, app.Premium("sam@example.com"), support.SomePage).Created)

	require.NoError(t, stalled[0].Close())
	harness.Eventually(t, http.StatusAccepted, func() int { return support.SendFile(pat, "", support.SomePage).Status })
}

func TestAnOpenUploadCountsOnceWhicheverWayItCameIn(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	upload := func(content io.Reader) error {
		_, err := app.Server.ImportExport.Upload(t.Context(), pat.Actor, importexport.Upload{Content: content, Preview: true})
		return err
	}
	stall := func() {
		content, sender := io.Pipe()
		var arriving sync.WaitGroup
		arriving.Go(func() { content.CloseWithError(upload(content)) })
		t.Cleanup(func() { sender.CloseWithError(io.ErrUnexpectedEOF); arriving.Wait() })
		_, err := io.WriteString(sender, "https://")
		require.NoError(t, err)
	}
	session := app.SignIn(pat)

	stall()
	stall()
	support.UploadFile(session, "third.csv", support.SomePage).Expect(http.StatusSeeOther)

	stall()
	refusal := upload(strings.NewReader(support.SomePage))
	require.True(t, fault.Is(refusal, fault.RateLimited), "%v", refusal)
	support.UploadFile(session, "fourth.csv", support.SomePage).Expect(http.StatusTooManyRequests)
}
