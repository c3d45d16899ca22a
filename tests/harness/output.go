package harness

import (
	"strings"
	"sync"
	"testing"
)

// Output collects what a server writes, and may be read while it does.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *Output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (o *Output) showOnFailure(t testing.TB) {
	const lines = 10
	t.Cleanup(func() {
		if t.Failed() {
			all := strings.Split(strings.TrimSpace(o.String()), "\n")
			t.Logf("end of the server's log:\n%s", strings.Join(all[max(0, len(all)-lines):], "\n"))
		}
	})
}
