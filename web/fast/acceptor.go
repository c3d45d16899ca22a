package fast

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"
)

const acceptPause = 100 * time.Millisecond

// acceptor gives connections to its first lane while that has room, and returns the rest.
type acceptor struct {
	net.Listener
	first *lane
	open  context.Context
	log   *slog.Logger
}

// Accept outlasts a failure such as having no file descriptor left, at which fasthttp would stop for good.
func (a *acceptor) Accept() (net.Conn, error) {
	for {
		socket, err := a.Listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil, err
		}
		if err != nil {
			a.log.Warn("a connection could not be accepted", "error", err)
			time.Sleep(acceptPause)
		} else if c := newConnection(a.open, socket); !a.first.take(c) {
			return c, nil
		}
	}
}

// Close may be called again.
func (a *acceptor) Close() error {
	a.first.close()
	if err := a.Listener.Close(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

// lane is a listener for a limited number of another's connections.
type lane struct {
	address        net.Addr
	arrivals       chan net.Conn
	places, closed chan struct{}
	close          func()
}

func newLane(address net.Addr, places int) *lane {
	l := &lane{address: address, arrivals: make(chan net.Conn), places: make(chan struct{}, places), closed: make(chan struct{})}
	l.close = sync.OnceFunc(func() { close(l.closed) })
	return l
}

func (l *lane) take(c *connection) (taken bool) {
	select {
	case l.places <- struct{}{}:
		c.leave = sync.OnceFunc(func() { <-l.places })
	default:
		return false
	}
	select {
	case l.arrivals <- c:
		return true
	case <-l.closed:
		return false
	}
}

func (l *lane) Accept() (net.Conn, error) {
	select {
	case c := <-l.arrivals:
		return c, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *lane) Addr() net.Addr { return l.address }

func (l *lane) Close() error {
	l.close()
	return nil
}
