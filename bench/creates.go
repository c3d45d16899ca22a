package main

import (
	"encoding/json"
	"fmt"
)

func (b *bench) creates() error {
	s, err := b.sample(popularLinks, 0)
	if err != nil {
		return err
	}
	visits, requests := popularVisits.requests(s.links), createRequests(s.key, 600_000)
	var nginx figures
	var sqlite, postgres contender
	for range rounds {
		if err := b.createTurn(&sqlite, s, requests); err != nil {
			return err
		}
		server, err := b.serveNginx(s.links)
		if err != nil {
			return err
		}
		l, err := b.wrk(server.address, visits, connections, b.short())
		if server.stop(); err != nil {
			return err
		}
		nginx = append(nginx, l.rate())
		copied, remove, err := b.onPostgres(s)
		if err != nil {
			return err
		}
		err = b.createTurn(&postgres, copied, requests)
		if remove(); err != nil {
			return err
		}
	}
	b.createRow("Durable creates, 16 clients", &sqlite, nginx)
	b.createRow("The same on PostgreSQL", &postgres, nginx)
	return nil
}

func (b *bench) createRow(name string, c *contender, nginx figures) {
	ratios := c.rates.over(nginx)
	b.row(name, "0.036 × nginx, p99 50 ms", median(ratios) >= 0.036 && median(c.p99s) < 50,
		"%s: %s a second, p99 %.1f ms", ratios.spread(3, "× nginx"), whole(median(c.rates)), median(c.p99s))
}

func (b *bench) createTurn(c *contender, s sample, requests []string) error {
	const clients = 16
	terse, err := b.serveTerse(s)
	if err != nil {
		return err
	}
	defer terse.stop()
	l, err := b.wrk(terse.address, requests, clients, b.short())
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
	c.rates, c.p99s = append(c.rates, l.rate()), append(c.p99s, float64(l.P99Microseconds)/1000)
	return nil
}
