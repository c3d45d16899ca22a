package main

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	connections = 64
	wrkThreads  = 2
)

//go:embed wrk.lua
var wrkScript []byte

// load is what wrk saw. Sent also counts the requests that were in flight when it stopped.
type load struct {
	Sent, Answered, Failed        int
	Microseconds, P99Microseconds int64
	ended                         time.Time
}

func (l load) rate() float64 { return float64(l.Answered) / (float64(l.Microseconds) / 1e6) }

// wrk sends the requests as fast as they are answered, and fails if any is refused.
func (b *bench) wrk(address string, requests []string, clients int, length time.Duration) (l load, err error) {
	script, list := filepath.Join(b.scratch, "wrk.lua"), filepath.Join(b.scratch, "requests")
	err = os.WriteFile(script, wrkScript, 0o600)
	for thread, part := range slices.Collect(slices.Chunk(requests, len(requests)/wrkThreads)) {
		err = errors.Join(err, os.WriteFile(list+"."+strconv.Itoa(thread), []byte(strings.Join(part, "\x00")+"\x00"), 0o600))
	}
	if err != nil {
		return l, err
	}
	printed, err := b.output(nil, "wrk", "-t", strconv.Itoa(wrkThreads),
		"-c", strconv.Itoa(clients), "-d", strconv.Itoa(int(length.Seconds())),
		"--timeout", "10", "-s", script, "http://"+address, "--", list)
	if l.ended = time.Now(); err != nil {
		return l, err
	}
	if err = json.Unmarshal([]byte(printed[strings.LastIndex(printed, "\n")+1:]), &l); err == nil && l.Failed > 0 {
		err = fmt.Errorf("%d of %d requests failed", l.Failed, l.Sent)
	}
	return l, err
}

// steadyP99 sends at a fixed rate, which wrk cannot. Each request is timed from when it was due,
// so a stall counts against every request that it holds up.
func steadyP99(address string, requests []string, perSecond int, length time.Duration) (time.Duration, error) {
	latencies := make([]time.Duration, perSecond*int(length.Seconds()))
	start := time.Now().Add(100 * time.Millisecond)
	var clients errgroup.Group
	for client := range connections {
		clients.Go(func() error {
			conn, err := net.Dial("tcp", address)
			if err != nil {
				return err
			}
			defer conn.Close()
			replies := bufio.NewReader(conn)
			for i := client; i < len(latencies); i += connections {
				due := start.Add(time.Duration(i) * time.Second / time.Duration(perSecond))
				time.Sleep(time.Until(due))
				if err := exchange(conn, replies, requests[i%len(requests)]); err != nil {
					return err
				}
				latencies[i] = time.Since(due)
			}
			return nil
		})
	}
	err := clients.Wait()
	slices.Sort(latencies)
	return latencies[len(latencies)*99/100], err
}

func exchange(conn net.Conn, replies *bufio.Reader, request string) error {
	if _, err := io.WriteString(conn, request); err != nil {
		return err
	}
	response, err := http.ReadResponse(replies, nil)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusFound {
		err = fmt.Errorf("a visit got %s", response.Status)
	}
	return errors.Join(err, response.Body.Close())
}
