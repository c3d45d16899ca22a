package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"strconv"
	"time"

	"terse/cli"
)

const burst = 4 * time.Second

// focusedShare finds, in the heading of pprof's table, the share of the samples that its focus kept.
var focusedShare = regexp.MustCompile(`accounting for \S+, ([\d.]+)% of`)

func (b *bench) folding() error {
	s, err := b.sample(popularLinks, 0)
	if err != nil {
		return err
	}
	requests := popularVisits.requests(s.links)
	if err := b.foldingShare(s, requests); err != nil {
		return err
	}
	return b.burstOnPostgres(s, requests)
}

// foldingShare counts the loop that folds and the jobs that merge, with SQLite beneath them.
func (b *bench) foldingShare(s sample, requests []string) error {
	profile := filepath.Join(b.opts.Dir, "folding.pprof")
	terse, err := b.serveTerseAs([]string{os.Args[0], "--profiled", profile}, s)
	if err != nil {
		return err
	}
	l, err := b.wrk(terse.address, requests, connections, b.opts.Run)
	if err == nil {
		_, _, err = terse.awaitClicks(l)
	}
	if terse.stop(); err != nil {
		return err
	}
	table, err := b.output(nil, "go", "tool", "pprof", "-top", "-nodefraction=0", `-focus=jobs\.FoldClicks|folding\.\(\*Compactor\)`, profile)
	if err != nil {
		return err
	}
	found := focusedShare.FindStringSubmatch(table)
	if found == nil {
		return fmt.Errorf("pprof gave no share: %.300s", table)
	}
	share, err := strconv.ParseFloat(found[1], 64)
	b.row("Folding's share of the processor under full load", "10%", share <= 10, "%.1f%%, at %s redirects a second", share, whole(l.rate()))
	return err
}

// serveProfiled is Terse with a profile of its whole run.
func serveProfiled(path string) error {
	profile, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(profile); err == nil && cli.Main("", nil) != 0 {
		err = errors.New("the profiled node failed")
	}
	pprof.StopCPUProfile()
	return errors.Join(err, profile.Close())
}

// burstOnPostgres meets every visitor for the first time in its first burst.
func (b *bench) burstOnPostgres(s sample, requests []string) error {
	s, remove, err := b.onPostgres(s)
	if err != nil {
		return err
	}
	defer remove()
	terse, err := b.serveTerse(s)
	if err != nil {
		return err
	}
	defer terse.stop()
	var total load
	var slowest time.Duration
	for range 3 {
		l, err := b.wrk(terse.address, requests, connections, burst)
		if err != nil {
			return err
		}
		total.Sent, total.ended = total.Sent+l.Sent, l.ended
		counted, lag, err := terse.awaitClicks(total)
		if err != nil || counted != total.Sent {
			return errors.Join(err, fmt.Errorf("%d of %d clicks were counted", counted, total.Sent))
		}
		slowest = max(slowest, lag)
	}
	b.row("From the end of a 4 s burst until all is counted, on PostgreSQL", "2 s", slowest <= 2*time.Second,
		"%.1f s, the slowest of three with about %s clicks each", slowest.Seconds(), whole(float64(total.Sent/3000*1000)))
	return nil
}
