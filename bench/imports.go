package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

func (b *bench) imports() error {
	const rows = 100_000
	s, err := b.sample(popularLinks, 0)
	if err != nil {
		return err
	}
	terse, err := b.serveTerse(s)
	if err != nil {
		return err
	}
	defer terse.stop()
	file := shlinkExport(rows)

	var created int
	var took time.Duration
	visits, p99, err := terse.visitDuring(s, func() (err error) {
		start := time.Now()
		created, err = terse.importFile(file)
		took = time.Since(start)
		return err
	})
	if err != nil {
		return err
	}
	if created != rows {
		return fmt.Errorf("%d of %d rows became links", created, rows)
	}
	peak, err := terse.megabytes("VmHWM")
	b.row("An import of 100,000 rows", "30 s", took <= 30*time.Second,
		"%.1f s, peak memory %.0f MB; meanwhile %s redirects, none failed, p99 %s",
		took.Seconds(), peak, whole(float64(visits)), milliseconds(p99))
	return err
}

// shlinkExport gives every row a code, a date, a title, two tags and clicks.
func shlinkExport(rows int) []byte {
	file := bytes.NewBufferString("createdAt,domain,shortCode,shortUrl,longUrl,title,tags,visits\n")
	for i := range rows {
		// Codes come in no order, as real ones do, which is the harder case for the index.
		code := fmt.Sprintf("i%08x", uint32(i)*2654435761)
		_, _ = fmt.Fprintf(file, `2025-01-14T09:12:45+00:00,s.example.com,%s,https://s.example.com/%[1]s,`+
			`https://shop%d.example.com/articles/%d?utm_source=mail,"Article %[3]d, in full",news|week %d,%d`+"\n",
			code, i%1000, i, i%52, i%5000)
	}
	return file.Bytes()
}

// importFile sends a file to the API, and waits for its end.
func (n *node) importFile(file []byte) (created int, err error) {
	var progress struct {
		ID, Created int
		Status      string
	}
	_, answer, err := send(n.bench.ctx, http.MethodPost, "http://"+n.address+"/v1/imports", n.bearer(), bytes.NewReader(file))
	if err == nil && answer.status != http.StatusAccepted {
		err = fmt.Errorf("the file got %d: %.200s", answer.status, answer.body)
	}
	for body, deadline := answer.body, time.Now().Add(5*time.Minute); err == nil && time.Now().Before(deadline); {
		if err = json.Unmarshal(body, &progress); err != nil || progress.Status != "running" {
			break
		}
		time.Sleep(100 * time.Millisecond)
		body, err = n.fetch(fmt.Sprint("/v1/imports/", progress.ID), n.bearer())
	}
	return progress.Created, err
}

// visitDuring counts and times the visits that it sends while some work runs.
func (n *node) visitDuring(s sample, work func() error) (visits int, p99 time.Duration, err error) {
	done := make(chan struct{})
	var latencies []time.Duration
	var visiting errgroup.Group
	visiting.Go(func() (err error) {
		latencies, err = visitUntil(done, n.address, popularVisits.requests(s.links))
		return err
	})
	err = work()
	close(done)
	if err := errors.Join(err, visiting.Wait()); err != nil {
		return 0, 0, err
	}
	slices.Sort(latencies)
	return len(latencies), latencies[len(latencies)*99/100], nil
}

// visitUntil sends 500 visits a second on one connection, each timed from when it was due.
func visitUntil(done <-chan struct{}, address string, requests []string) (latencies []time.Duration, err error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	replies := bufio.NewReader(conn)
	for due := time.Now(); ; due = due.Add(2 * time.Millisecond) {
		time.Sleep(time.Until(due))
		if err := exchange(conn, replies, requests[len(latencies)%len(requests)]); err != nil {
			return nil, err
		}
		latencies = append(latencies, time.Since(due))
		select {
		case <-done:
			return latencies, nil
		default:
		}
	}
}
