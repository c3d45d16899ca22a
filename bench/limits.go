package main

import "fmt"

func (b *bench) limits() error {
	s, err := b.sample(popularLinks, 0)
	if err != nil {
		return err
	}
	requests := traffic{count: 1_000_000, zipf: true, addresses: 1_000_000}.requests(s.links)
	rates := map[bool]figures{}
	for turn := range 2 * rounds {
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
	ratios := rates[true].over(rates[false])
	b.row("Rate limits on, a million addresses", "0.95 × limits off", median(ratios) >= 0.95,
		"%s: %s a second", ratios.spread(2, "× limits off"), whole(median(rates[true])))
	return nil
}
