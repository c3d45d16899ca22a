package visits

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

const (
	mainHost = "s.example.com"
	formType = "Content-Type: application/x-www-form-urlencoded"
)

// sent is a request as it goes over the wire, since Go's client would tidy it.
type sent struct {
	method, target, host, agent, protocol string
	headers                               []string
	body, trailer                         string
	chunked, hostless, agentless          bool
}

func (s sent) String() string {
	text := fmt.Sprintf("%s %s %s\r\n", cmp.Or(s.method, http.MethodGet), s.target, cmp.Or(s.protocol, "HTTP/1.1"))
	if !s.hostless {
		text += "Host: " + cmp.Or(s.host, mainHost) + "\r\n"
	}
	if !s.agentless {
		text += "User-Agent: " + cmp.Or(s.agent, harness.BrowserAgent) + "\r\n"
	}
	for _, header := range s.headers {
		text += header + "\r\n"
	}
	switch {
	case s.trailer != "":
		return text + "Transfer-Encoding: chunked\r\n\r\n0\r\n" + s.trailer + "\r\n\r\n"
	case s.chunked:
		return text + fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", len(s.body), s.body)
	case s.body != "":
		return text + fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(s.body), s.body)
	}
	return text + "\r\n"
}

// heard is an answer, without its framing and without what is random in it.
type heard struct {
	Status int
	Header http.Header
	Body   string
}

var randomPart = regexp.MustCompile(`(terse_id=|name="nonce" value=")[\w-]+`)

// wire keeps its connection for as long as the server does, so that one request can spoil the next if a buffer is shared wrongly.
type wire struct {
	t       *testing.T
	address string
	conn    net.Conn
	replies *bufio.Reader
}

func dial(t *testing.T, address string) *wire {
	w := &wire{t: t, address: strings.TrimPrefix(address, "http://")}
	t.Cleanup(w.close)
	return w
}

func (w *wire) close() {
	if w.conn != nil {
		_ = w.conn.Close()
		w.conn = nil
	}
}

func (w *wire) ask(request sent) heard {
	w.t.Helper()
	if w.conn == nil {
		conn, err := net.Dial("tcp", w.address)
		require.NoError(w.t, err)
		w.conn, w.replies = conn, bufio.NewReader(conn)
	}
	require.NoError(w.t, w.conn.SetDeadline(time.Now().Add(time.Minute)))
	go func(conn net.Conn) { _, _ = io.WriteString(conn, request.String()) }(w.conn) // A refusal may come before the end.
	reply, err := http.ReadResponse(w.replies, &http.Request{Method: request.method})
	for err == nil && reply.StatusCode == http.StatusContinue {
		reply, err = http.ReadResponse(w.replies, &http.Request{Method: request.method})
	}
	require.NoError(w.t, err, "%.300s", request)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	require.NoError(w.t, err)
	if reply.Close || request.protocol != "" {
		w.close()
	}
	for _, framing := range []string{"Date", "Content-Length", "Connection"} {
		reply.Header.Del(framing)
	}
	if location := reply.Header["Location"]; location != nil {
		location[0] = randomPart.ReplaceAllString(location[0], "$1")
	}
	return heard{reply.StatusCode, reply.Header, randomPart.ReplaceAllString(string(body), "$1")}
}
