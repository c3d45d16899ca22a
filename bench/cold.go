package main

// coldSize is a number of links, and what a node that had just started did with them in each round.
type coldSize struct {
	links        int
	sample       sample
	requests     []string
	rates, peaks figures
}

func (b *bench) coldCache() (err error) {
	small, large := &coldSize{links: 100_000}, &coldSize{links: 1_000_000}
	sizes := []*coldSize{small, large}
	for _, size := range sizes {
		if size.sample, err = b.sample(size.links, 0); err != nil {
			return err
		}
		size.requests, size.sample.links = traffic{count: 2_000_000}.requests(size.sample.links), nil
	}
	for turn := range 2 * rounds {
		if err := b.coldTurn(sizes[turn%2]); err != nil {
			return err
		}
	}
	ratios := large.rates.over(small.rates)
	b.row("1,000,000 links against 100,000, cold cache", "0.75 ×", median(ratios) >= 0.75, "%s: %s a second against %s",
		ratios.spread(2, "×"), whole(median(large.rates)), whole(median(small.rates)))
	b.row("Memory, peak with 1,000,000 links", "300 MB", median(large.peaks) <= 300, "%s", large.peaks.spread(0, "MB"))
	return nil
}

func (b *bench) coldTurn(size *coldSize) error {
	terse, err := b.serveTerse(size.sample)
	if err != nil {
		return err
	}
	defer terse.stop()
	l, err := b.wrk(terse.address, size.requests, connections, b.opts.Run)
	if err != nil {
		return err
	}
	peak, err := terse.megabytes("VmHWM")
	size.rates, size.peaks = append(size.rates, l.rate()), append(size.peaks, peak)
	return err
}
