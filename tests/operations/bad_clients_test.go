package operations

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

// sendRaw writes to a new connection, and returns a function that reads until the server closes it.
func sendRaw(t *testing.T, app *harness.App, text string) func() string {
	t.Helper()
	connection, err := net.Dial("tcp", strings.TrimPrefix(app.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = connection.Close() })
	require.NoError(t, connection.SetDeadline(time.Now().Add(time.Minute)))
	_, err = io.WriteString(connection, text)
	require.NoError(t, err)
	return func() string {
		answer, err := io.ReadAll(connection)
		require.NoError(t, err, "the server never hung up")
		return string(answer)
	}
}

func TestClientsThatStallAreDroppedAndHoldNobodyUp(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := pat.Shorten(support.SomePage)
	var inHeaders, inBodies []func() string
	for range 50 {
		inHeaders = append(inHeaders, sendRaw(t, app, "GET /"+link.Code+" HTTP/1.1\r\nHost: x\r\nUser-Ag"))
		inBodies = append(inBodies,
			sendRaw(t, app, "POST /v1/urls HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer "+pat.Key+"\r\nContent-Length: 99\r\n\r\n{\"long_url\""))
	}
	app.Visit(pat.Shorten(support.NumberedPage(1)).Code).ExpectRedirect(support.NumberedPage(1))
	for i := range inHeaders {
		require.NotContains(t, inHeaders[i](), "302")
		require.Contains(t, inBodies[i](), "cut short")
	}
	require.Equal(t, 2, pat.Me().URLCount)
}

func TestAnOversizedRequestIsRefusedUnread(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := support.Controlled(pat, harness.Fields{"password": "sesame"})
	// No byte of the body is sent, so a server that waited for it would give another answer.
	announce := func(path, kind string) string {
		return sendRaw(t, app, fmt.Sprintf("POST %s HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\n", path, pat.Key)+
			fmt.Sprintf("Content-Type: %s\r\nContent-Length: %d\r\n\r\n", kind, 1<<30))()
	}
	require.Regexp(t, `^HTTP/1.1 405`, announce("/"+link.Code, "application/json"))
	for path, limit := range map[string]string{
		"/v1/urls": "64 KiB", "/app/links": "64 KiB", "/report": "64 KiB", "/v1/imports": "50 MiB", "/" + link.Code: "8.0 KiB",
	} {
		answer := announce(path, "application/x-www-form-urlencoded")
		require.Regexp(t, `^HTTP/1.1 413`, answer, path)
		require.Contains(t, answer, limit, path)
	}
	app.WithHeader("Cookie", strings.Repeat("a", 80<<10)).Visit(link.Code).Expect(http.StatusRequestHeaderFieldsTooLarge)

	var swelling bytes.Buffer
	packer := gzip.NewWriter(&swelling)
	_, err := fmt.Fprintf(packer, `{"long_url": %q%s}`, support.SomePage, strings.Repeat(" ", 10<<20))
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	refusal := pat.WithHeader("Content-Encoding", "gzip").Do(http.MethodPost, "/v1/urls", swelling.String())
	require.Contains(t, refusal.Expect(http.StatusUnsupportedMediaType).Body, "uncompressed")
}
