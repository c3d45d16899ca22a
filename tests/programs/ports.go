package programs

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

// The ports for child processes are below the range that the system hands out, where another test's connection
// could take one before the child listens.
const (
	firstPort     = 20_000
	portBlocks    = 200
	portsPerBlock = 50
)

// ports keeps test packages that run side by side from picking the same port. A process claims a block by
// listening on its first port until it exits, so a port stays its own even while the child is down.
var ports struct {
	sync.Mutex
	claims    []net.Listener // The garbage collector would close a listener that nothing refers to.
	next, end int
}

// FreePort picks a port for a child process.
func FreePort() (string, error) {
	ports.Lock()
	defer ports.Unlock()
	for range 100 {
		if ports.next == ports.end {
			claimBlock()
			continue
		}
		port := ports.next
		ports.next++
		if listener, err := listen(port); err == nil {
			return strconv.Itoa(port), listener.Close()
		}
	}
	return "", errors.New("found no free port")
}

// claimBlock tries one block, and does nothing if it is taken.
func claimBlock() {
	first := firstPort + portsPerBlock*rand.IntN(portBlocks)
	if claim, err := listen(first); err == nil {
		ports.claims = append(ports.claims, claim)
		ports.next, ports.end = first+1, first+portsPerBlock
	}
}

func listen(port int) (net.Listener, error) {
	var config net.ListenConfig
	return config.Listen(context.Background(), "tcp", "127.0.0.1:"+strconv.Itoa(port))
}

// FreeAddress is a FreePort on loopback.
func FreeAddress() (string, error) {
	port, err := FreePort()
	return "127.0.0.1:" + port, err
}
