package main

import (
	"fmt"
	"time"
)

const (
	popularLinks = 10_000
	steadyRate   = 5000
)

var popularVisits = traffic{count: 400_000, zipf: true}

func (b *bench) redirects() error {
	s, err := b.sample(popularLinks, 0)
	if err != nil {
		return err
	}
	requests := popularVisits.requests(s.links)
	nginxP99, err := b.measureNginx(s, requests)
	if err != nil {
		return err
	}
	bare, err := b.serveBareProcess(s.links)
	if err != nil {
		return err
	}
	bareLoad, err := b.wrk(bare.address, requests, connections, b.opts.Run)
	if bare.stop(); err != nil {
		return err
	}

	terse, err := b.serveTerse(s)
	if err != nil {
		return err
	}
	defer terse.stop()
	time.Sleep(2 * time.Second)
	idle, err := terse.megabytes("VmRSS")
	if err != nil {
		return err
	}
	l, err := b.wrk(terse.address, requests, connections, b.opts.Run)
	if err != nil {
		return err
	}
	counted, lag, err := terse.awaitClicks(l)
	if err != nil {
		return err
	}
	p99, err := steadyP99(terse.address, requests, steadyRate, b.short())

	b.row("Redirects a second, every click recorded", "0.35 × nginx, 0.6 × bare",
		l.rate() >= 0.35*b.nginxRate && l.rate() >= 0.6*bareLoad.rate(),
		"%s: %.2f × nginx (%s), %.2f × bare (%s)", whole(l.rate()), l.rate()/b.nginxRate, whole(b.nginxRate),
		l.rate()/bareLoad.rate(), whole(bareLoad.rate()))
	b.row("Clicks counted against redirects served", "equal, within 5 s", counted == l.Sent && lag <= 5*time.Second,
		"%s of %s, %.1f s after the end", whole(float64(counted)), whole(float64(l.Sent)), lag.Seconds())
	b.row("p99 at a steady 5,000 a second", "5 ms, or 1.5 × nginx", p99 <= max(5*time.Millisecond, nginxP99*3/2),
		"%s (nginx %s)", milliseconds(p99), milliseconds(nginxP99))
	b.row("Memory, idle", "60 MB", idle <= 60, "%.0f MB", idle)
	return err
}

func (b *bench) measureNginx(s sample, requests []string) (p99 time.Duration, err error) {
	nginx, err := b.serveNginx(s.links)
	if err != nil {
		return 0, err
	}
	defer nginx.stop()
	l, err := b.wrk(nginx.address, requests, connections, b.opts.Run)
	if b.nginxRate = l.rate(); err != nil {
		return 0, err
	}
	return steadyP99(nginx.address, requests, steadyRate, b.short())
}

func (n *node) awaitClicks(l load) (counted int, lag time.Duration, err error) {
	for counted < l.Sent && lag < 30*time.Second && err == nil {
		time.Sleep(100 * time.Millisecond)
		counted, err = n.clicks("/v1/stats")
		lag = time.Since(l.ended)
	}
	return counted, lag, err
}

// limits takes turns and compares medians, since the difference is near the noise of one run.
func (b *bench) limits() error {
	const turns = 3
	s, err := b.sample(popularLinks, 0)
	if err != nil {
		return err
	}
	requests := traffic{count: 1_000_000, zipf: true, addresses: 1_000_000}.requests(s.links)
	rates := map[bool][]float64{}
	for turn := range 2 * turns {
		limited := turn%2 == 1
		terse, err := b.serveTerse(s, "TERSE_TRUSTED_PROXIES=127.0.0.0/8", fmt.Sprint("TERSE_RATE_LIMITS=", limited))
		if err != nil {
			return err
		}
		l, err := b.wrk(terse.address, requests, connections, b.short())
		if terse.stop(); err != nil {
			return err
		}
		rates[limited] = append(rates[limited], l.rate())
	}
	on, off := median(rates[true]), median(rates[false])
	b.row("Rate limits on, a million addresses", "0.95 × limits off",
		on >= 0.95*off, "%s: %.2f × limits off (%s)", whole(on), on/off, whole(off))
	return nil
}

func (b *bench) coldCache() error {
	var rates []float64
	var peak float64
	for _, links := range []int{100_000, 1_000_000} {
		s, err := b.sample(links, 0)
		if err != nil {
			return err
		}
		requests := traffic{count: 2_000_000}.requests(s.links)
		terse, err := b.serveTerse(s)
		if err != nil {
			return err
		}
		l, err := b.wrk(terse.address, requests, connections, b.opts.Run)
		if err == nil {
			peak, err = terse.megabytes("VmHWM")
		}
		if terse.stop(); err != nil {
			return err
		}
		rates = append(rates, l.rate())
	}
	b.row("1,000,000 links against 100,000, cold cache", "0.7 ×", rates[1] >= 0.7*rates[0], "%s: %.2f × (%s)",
		whole(rates[1]), rates[1]/rates[0], whole(rates[0]))
	b.row("Memory, peak with 1,000,000 links", "300 MB", peak <= 300, "%.0f MB", peak)
	return nil
}
