package fast_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/web/fast"
)

const (
	probe    = "GET /healthz HTTP/1.1\r\nHost: s.example.com\r\n\r\n"
	brief    = 50 * time.Millisecond
	patience = time.Minute
)

type running struct {
	*fast.Server
	t       *testing.T
	address string
}

// exhausted fails its first Accept, as when the process has no file descriptor left.
type exhausted struct {
	net.Listener
	failed bool
}

func (e *exhausted) Accept() (net.Conn, error) {
	if !e.failed {
		e.failed = true
		return nil, &net.OpError{Op: "accept", Err: syscall.EMFILE}
	}
	return e.Listener.Accept()
}

type starter func(pages http.HandlerFunc) running

// inBothLanes runs a test on connections that keep their buffer, and then on ones that borrow it.
func inBothLanes(t *testing.T, limits fast.Limits, test func(t *testing.T, start starter)) {
	t.Parallel()
	for name, connections := range map[string]int{"keeping": 100, "borrowing": 0} {
		t.Run(name, func(t *testing.T) {
			limits := limits
			limits.Connections = connections
			test(t, func(pages http.HandlerFunc) running { return start(t, limits, pages) })
		})
	}
}

func start(t *testing.T, limits fast.Limits, pages http.HandlerFunc) running {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server := fast.New(&exhausted{Listener: listener}, fast.Options{Limits: limits, Pages: pages, Log: slog.New(slog.DiscardHandler)})
	ended := make(chan error)
	go func() { ended <- server.Serve() }()
	t.Cleanup(func() {
		require.NoError(t, server.Close())
		require.NoError(t, <-ended)
	})
	return running{server, t, listener.Addr().String()}
}

func ok(http.ResponseWriter, *http.Request) {}

type client struct {
	net.Conn
	t       *testing.T
	replies *bufio.Reader
}

func (r running) send(text string) client {
	conn, err := net.Dial("tcp", r.address)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = conn.Close() })
	require.NoError(r.t, conn.SetDeadline(time.Now().Add(patience)))
	return client{conn, r.t, bufio.NewReader(conn)}.send(text)
}

func (c client) send(text string) client {
	_, err := io.WriteString(c, text)
	require.NoError(c.t, err)
	return c
}

func (c client) expect(status int) client {
	c.t.Helper()
	reply, err := http.ReadResponse(c.replies, nil)
	require.NoError(c.t, err)
	_, err = io.Copy(io.Discard, reply.Body)
	require.NoError(c.t, errors.Join(err, reply.Body.Close()))
	require.Equal(c.t, status, reply.StatusCode)
	return c
}

func (c client) expectEnd() {
	c.t.Helper()
	_, err := c.replies.ReadByte()
	require.ErrorIs(c.t, err, io.EOF)
}

func TestARequestThatNeverEndsIsCutOff(t *testing.T) {
	inBothLanes(t, fast.Limits{ReadTimeout: brief, IdleTimeout: 2 * patience}, func(_ *testing.T, start starter) {
		server := start(ok)
		server.send("").expectEnd()
		server.send(probe[:20]).expect(http.StatusRequestTimeout).expectEnd()
		server.send(probe).expect(http.StatusOK).send(probe[:20]).expect(http.StatusRequestTimeout).expectEnd()
		server.send("POST /healthz HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nhalf").expect(http.StatusRequestTimeout).expectEnd()
	})
}

func TestAnIdleConnectionIsClosed(t *testing.T) {
	inBothLanes(t, fast.Limits{ReadTimeout: 2 * patience, IdleTimeout: brief}, func(_ *testing.T, start starter) {
		start(ok).send(probe).expect(http.StatusOK).expectEnd()
	})
}

func TestAClientThatNeverReadsLosesItsConnection(t *testing.T) {
	inBothLanes(t, fast.Limits{WriteTimeout: brief}, func(t *testing.T, start starter) {
		server := start(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1<<20)) })
		deaf := server.send(probe)
		var err error
		for err == nil {
			_, err = io.WriteString(deaf, probe)
		}
		require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
	})
}

func TestConnectionsPastTheLimitGet503(t *testing.T) {
	server := start(t, fast.Limits{Connections: 2}, ok)
	first := server.send(probe).expect(http.StatusOK)
	server.send(probe).expect(http.StatusOK)
	server.send("").expect(http.StatusServiceUnavailable).expectEnd()
	first.send(probe).expect(http.StatusOK).send(strings.Replace(probe, "1.1", "1.0", 1)).expect(http.StatusOK).expectEnd()
	server.send(probe).expect(http.StatusOK)
}

func TestPipelinedRequestsAreAllAnswered(t *testing.T) {
	inBothLanes(t, fast.Limits{}, func(_ *testing.T, start starter) {
		pipeline := start(ok).send(strings.Repeat(probe, 200))
		for range 200 {
			pipeline.expect(http.StatusOK)
		}
	})
}

func TestAPanicFailsOnlyItsRequest(t *testing.T) {
	inBothLanes(t, fast.Limits{}, func(_ *testing.T, start starter) {
		server := start(func(_ http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPut {
				panic("broken")
			}
		})
		server.send("PUT" + probe[len("GET"):]).expect(http.StatusInternalServerError).expectEnd()
		server.send(probe).expect(http.StatusOK)
	})
}

func TestAShutdownFinishesTheRequestsInFlight(t *testing.T) {
	inBothLanes(t, fast.Limits{}, func(t *testing.T, start starter) {
		entered, release := make(chan struct{}), make(chan struct{})
		server := start(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPut {
				close(entered)
				if <-release; r.Context().Err() != nil {
					w.WriteHeader(http.StatusInternalServerError)
				}
			}
		})
		idle, busy := server.send(probe).expect(http.StatusOK), server.send("PUT"+probe[len("GET"):])
		<-entered
		drained := make(chan error)
		go func() { drained <- server.Shutdown(t.Context()) }()
		idle.expectEnd()
		_, err := net.Dial("tcp", server.address)
		require.Error(t, err)
		close(release)
		busy.expect(http.StatusOK).expectEnd()
		require.NoError(t, <-drained)
	})
}

func TestARequestThatOutlastsAShutdownIsNeverAnswered(t *testing.T) {
	inBothLanes(t, fast.Limits{}, func(t *testing.T, start starter) {
		entered := make(chan struct{})
		server := start(func(_ http.ResponseWriter, r *http.Request) {
			close(entered)
			<-r.Context().Done()
		})
		stuck := server.send(probe)
		<-entered
		ctx, cancel := context.WithTimeout(t.Context(), brief)
		defer cancel()
		require.ErrorIs(t, server.Shutdown(ctx), context.DeadlineExceeded)
		require.NoError(t, server.Close())
		stuck.expectEnd()
	})
}
