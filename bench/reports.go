package main

import (
	"fmt"
	"net/http"
	"os"
	"time"

	"terse/app/demo"
)

func (b *bench) reports() error {
	small, _, err := b.timeYear(500_000)
	if err != nil {
		return err
	}
	large, filtered, err := b.timeYear(5_000_000)
	if err != nil {
		return err
	}
	b.row("One link's year, 5,000,000 clicks", "200 ms, 3 × 500,000", large <= 200*time.Millisecond && large <= 3*small,
		"%s: %.1f × 500,000 clicks (%s)", milliseconds(large), float64(large)/float64(small), milliseconds(small))
	b.row("The same, filtered by device", "300 ms", filtered <= 300*time.Millisecond, "%s", milliseconds(filtered))
	return nil
}

// timeYear uses the filter that matches the most clicks.
func (b *bench) timeYear(clicks int) (plain, filtered time.Duration, err error) {
	s, err := b.sample(20, 2*clicks)
	if err != nil {
		return 0, 0, err
	}
	terse, err := b.serveTerse(s)
	if err != nil {
		return 0, 0, err
	}
	defer terse.stop()
	path := "/v1/urls/" + demo.Alias + "/stats?" + year()
	if err := terse.requireClicks(path, clicks); err != nil {
		return 0, 0, err
	}
	if plain, err = terse.time(path, terse.bearer()); err != nil {
		return 0, 0, err
	}
	filtered, err = terse.time(path+"&device=Mobile", terse.bearer())
	return plain, filtered, err
}

// timeSlowest takes paths by what the table calls them.
func (b *bench) timeSlowest(terse *node, name string, target time.Duration, paths map[string]string) error {
	var slowest time.Duration
	var which string
	for label, path := range paths {
		took, err := terse.time(path, terse.bearer())
		if err != nil {
			return err
		}
		if fmt.Fprintln(os.Stderr, label, milliseconds(took)); took > slowest {
			slowest, which = took, label
		}
	}
	b.row(name, fmt.Sprint(target.Milliseconds(), " ms"), slowest <= target, "%s (%s)", milliseconds(slowest), which)
	return nil
}

// time is the median of five requests. Terse keeps no cache of reports or lists.
func (n *node) time(path string, header http.Header) (time.Duration, error) {
	times := make([]time.Duration, 5)
	for i := range times {
		start := time.Now()
		if _, err := n.fetch(path, header); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	return median(times), nil
}
