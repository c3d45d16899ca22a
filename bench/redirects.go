package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"terse/tests/programs"
)

const (
	popularLinks = 10_000
	steadyRate   = 5000
)

var popularVisits = traffic{count: 400_000, zipf: true}

// contender is one way to answer the same redirects, and what it did in each round.
type contender struct {
	name string
	turn func(c *contender, s sample, requests []string) error

	rates, p99s figures
	// These are Terse's alone. Lags are the seconds from the end of the load until every click was counted.
	lags, idle    figures
	sent, counted int
}

func (b *bench) redirects() error {
	s, err := b.sample(popularLinks, 0)
	if err != nil {
		return err
	}
	requests := popularVisits.requests(s.links)
	var (
		nginx  = &contender{name: "nginx, counting nothing", turn: b.nginxTurn}
		bare   = &contender{name: "Bare net/http, counting nothing", turn: b.bareTurn}
		role   = &contender{name: "The redirect role on PostgreSQL", turn: b.roleTurn}
		beside = &contender{name: "The redirect listener on SQLite", turn: b.besideTurn}
		plain  = &contender{name: "Default go run .", turn: b.defaultTurn}
	)
	contenders := []*contender{role, nginx, plain, beside, bare}
	for round := range rounds {
		for _, c := range contenders {
			if err := c.turn(c, s, requests); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			fmt.Fprintf(os.Stderr, "round %d, %s: %s a second, p99 %.2f ms\n", round+1, c.name, whole(c.rates[round]), c.p99s[round])
		}
	}

	b.rateRow("The `redirect` role on PostgreSQL", role, nginx, 0.65)
	b.rateRow("The redirect listener beside the dashboard, on SQLite", beside, nginx, 0.65)
	b.rateRow("Default `go run .`", plain, nginx, 0.45)
	sent, counted := role.sent+beside.sent+plain.sent, role.counted+beside.counted+plain.counted
	lags, equal := slices.Concat(role.lags, beside.lags, plain.lags), role.sent == role.counted && beside.sent == beside.counted
	b.row("Clicks counted against redirects served, in all of those", "equal, within 5 s", equal && sent == counted && slices.Max(lags) <= 5,
		"%s of %s, %s after the end", whole(float64(counted)), whole(float64(sent)), lags.spread(1, "s"))
	b.p99Row("p99 at a steady 5,000 a second, the `redirect` role", role, nginx)
	b.p99Row("The same, default", plain, nginx)
	b.row("Memory, idle", "60 MB", median(plain.idle) <= 60, "%s", plain.idle.spread(0, "MB"))
	return writeChart(filepath.Join(b.opts.Dir, "redirects.svg"), nginx, contenders)
}

func (b *bench) rateRow(name string, c, nginx *contender, target float64) {
	ratios := c.rates.over(nginx.rates)
	b.row(name, fmt.Sprint(target, " × nginx"), median(ratios) >= target,
		"%s: %s a second against %s", ratios.spread(2, "× nginx"), whole(median(c.rates)), whole(median(nginx.rates)))
}

func (b *bench) p99Row(name string, c, nginx *contender) {
	ratios := c.p99s.over(nginx.p99s)
	b.row(name, "1.3 × nginx, and 5 ms", median(ratios) <= 1.3 && median(c.p99s) <= 5,
		"%s: %.1f ms against %.1f", ratios.spread(2, "× nginx"), median(c.p99s), median(nginx.p99s))
}

func (b *bench) nginxTurn(c *contender, s sample, requests []string) error {
	nginx, err := b.serveNginx(s.links)
	if err != nil {
		return err
	}
	return b.baselineTurn(c, nginx, requests)
}

func (b *bench) bareTurn(c *contender, s sample, requests []string) error {
	bare, err := b.serveBareProcess(s.links)
	if err != nil {
		return err
	}
	return b.baselineTurn(c, bare, requests)
}

// baselineTurn is short, since these servers have no work that comes round only now and then.
func (b *bench) baselineTurn(c *contender, server *process, requests []string) error {
	defer server.stop()
	l, err := b.wrk(server.address, requests, connections, b.short())
	if c.rates = append(c.rates, l.rate()); err != nil {
		return err
	}
	return b.addP99(c, server.address, requests)
}

func (b *bench) addP99(c *contender, address string, requests []string) error {
	p99, err := steadyP99(address, requests, steadyRate, b.short())
	c.p99s = append(c.p99s, p99.Seconds()*1000)
	return err
}

func (b *bench) defaultTurn(c *contender, s sample, requests []string) error {
	terse, err := b.serveTerse(s)
	if err != nil {
		return err
	}
	defer terse.stop()
	time.Sleep(2 * time.Second)
	idle, err := terse.megabytes("VmRSS")
	c.idle = append(c.idle, idle)
	return cmp.Or(err, b.terseTurn(c, terse.address, terse, requests))
}

func (b *bench) besideTurn(c *contender, s sample, requests []string) error {
	address, err := programs.FreeAddress()
	if err != nil {
		return err
	}
	terse, err := b.serveTerse(s, "TERSE_REDIRECT_LISTEN="+address)
	if err != nil {
		return err
	}
	defer terse.stop()
	return b.terseTurn(c, address, terse, requests)
}

// roleTurn has a second node for the API, which reads the clicks.
func (b *bench) roleTurn(c *contender, s sample, requests []string) error {
	s, remove, err := b.onPostgres(s)
	if err != nil {
		return err
	}
	defer remove()
	api, err := b.serveTerse(s, "TERSE_ROLE=app")
	if err != nil {
		return err
	}
	defer api.stop()
	terse, err := b.serveTerse(s, "TERSE_ROLE=redirect")
	if err != nil {
		return err
	}
	defer terse.stop()
	return b.terseTurn(c, terse.address, api, requests)
}

func (b *bench) terseTurn(c *contender, address string, api *node, requests []string) error {
	l, err := b.wrk(address, requests, connections, b.opts.Run)
	if err != nil {
		return err
	}
	counted, lag, err := api.awaitClicks(l)
	if err != nil {
		return err
	}
	c.rates, c.lags, c.sent, c.counted = append(c.rates, l.rate()), append(c.lags, lag.Seconds()), c.sent+l.Sent, c.counted+counted
	return b.addP99(c, address, requests)
}

func (n *node) awaitClicks(l load) (counted int, lag time.Duration, err error) {
	for counted < l.Sent && lag < 30*time.Second && err == nil {
		time.Sleep(100 * time.Millisecond)
		counted, err = n.clicks("/v1/stats")
		lag = time.Since(l.ended)
	}
	return counted, lag, err
}
