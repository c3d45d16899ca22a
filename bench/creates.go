package main

import (
	"encoding/json"
	"fmt"
	"time"
)

func (b *bench) creates() error {
	const clients = 16
	s, err := b.sample(popularLinks, 0)
	if err != nil {
		return err
	}
	if b.nginxRate == 0 {
		if _, err := b.measureNginx(s, popularVisits.requests(s.links)); err != nil {
			return err
		}
	}
	terse, err := b.serveTerse(s)
	if err != nil {
		return err
	}
	defer terse.stop()
	l, err := b.wrk(terse.address, createRequests(s.key, 600_000), clients, b.short())
	if err != nil {
		return err
	}

	// A repeat is answered without a write, so make sure that none was.
	body, err := terse.fetch("/v1/me", terse.bearer())
	if err != nil {
		return err
	}
	var me struct {
		URLCount int `json:"url_count"`
	}
	if err := json.Unmarshal(body, &me); err != nil {
		return err
	}
	if made := me.URLCount - popularLinks; made < l.Answered {
		return fmt.Errorf("%d creates were answered, but only %d links made", l.Answered, made)
	}
	p99 := time.Duration(l.P99Microseconds) * time.Microsecond
	b.row("Durable creates a second, 16 clients", "0.03 × nginx, p99 50 ms", l.rate() >= 0.03*b.nginxRate && p99 < 50*time.Millisecond,
		"%s: %.3f × nginx, p99 %s", whole(l.rate()), l.rate()/b.nginxRate, milliseconds(p99))
	return nil
}
