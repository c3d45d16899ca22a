package fast

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"terse/internal/proxies"
)

const (
	// lingerFor lets a client read its answer before the bytes that it is still sending cause a reset.
	lingerFor = 500 * time.Millisecond
	// usualRequestBytes holds a browser's whole request.
	usualRequestBytes = 2048
)

// connection spares a request the calls that fasthttp would make: it reads a request's first byte by itself, and moves three deadlines.
type connection struct {
	net.Conn
	open        context.Context
	peer        netip.Addr
	buffer      *bufio.Reader
	read, write deadline
	used        bool
	// unread says that the client may still be sending.
	unread atomic.Bool
	// forget is called at the end, and so is leave, if the connection has a place in a lane.
	forget func() bool
	leave  func()
}

func newConnection(open context.Context, socket net.Conn) *connection {
	c := &connection{Conn: socket, open: open, peer: proxies.Peer(socket.RemoteAddr().String())}
	c.buffer = bufio.NewReaderSize(socketReader{c}, usualRequestBytes)
	c.forget = context.AfterFunc(open, func() { _ = socket.Close() })
	return c
}

// connectionOf never fails, since every connection comes from an acceptor.
func connectionOf(ctx *fasthttp.RequestCtx) *connection {
	c, _ := ctx.Conn().(*connection)
	return c
}

// Read ends a connection that was never used in silence. A browser that opened it ahead of time would take a 408 for its answer.
func (c *connection) Read(into []byte) (int, error) {
	size, err := c.buffer.Read(into)
	if c.used = c.used || size > 0; !c.used && err != nil {
		return 0, io.EOF
	}
	return size, err
}

type socketReader struct{ *connection }

func (r socketReader) Read(into []byte) (int, error) {
	if r.read.move() {
		if err := r.Conn.SetReadDeadline(r.read.set); err != nil {
			return 0, err
		}
	}
	return r.Conn.Read(into)
}

// Write fails once the server is closed, since the journal may be closed too, and a visit must not be redirected uncounted.
func (c *connection) Write(data []byte) (int, error) {
	if c.open.Err() != nil {
		return 0, net.ErrClosed
	}
	if c.write.move() {
		if err := c.Conn.SetWriteDeadline(c.write.set); err != nil {
			return 0, err
		}
	}
	return c.Conn.Write(data)
}

func (c *connection) SetReadDeadline(at time.Time) error {
	c.read.wanted = at
	return nil
}

func (c *connection) SetWriteDeadline(at time.Time) error {
	c.write.wanted = at
	return nil
}

func (c *connection) Close() error {
	defer c.forget()
	if socket, ok := c.Conn.(*net.TCPConn); ok && c.unread.Load() && socket.CloseWrite() == nil {
		if socket.SetReadDeadline(time.Now().Add(lingerFor)) == nil {
			_, _ = io.Copy(io.Discard, socket)
		}
	}
	if c.leave != nil {
		c.leave()
	}
	return c.Conn.Close()
}

// deadline reaches the socket only when that is used, and may end up to deadlineSlack late.
type deadline struct{ wanted, set time.Time }

const deadlineSlack = 250 * time.Millisecond

// move reports whether the socket is to be given a new one.
func (d *deadline) move() bool {
	if late := d.set.Sub(d.wanted); late >= 0 && late <= deadlineSlack {
		return false
	}
	if d.set = d.wanted; !d.set.IsZero() {
		d.set = d.set.Add(deadlineSlack)
	}
	return true
}
