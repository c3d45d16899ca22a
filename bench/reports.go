package main

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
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
	return b.linksList()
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

func (b *bench) linksList() error {
	s, err := b.sample(100_000, 200_000)
	if err != nil {
		return err
	}
	terse, err := b.serveTerse(s)
	if err != nil {
		return err
	}
	defer terse.stop()
	session, err := terse.session()
	if err != nil {
		return err
	}
	var slowest time.Duration
	for _, before := range []int64{s.links[len(s.links)-1].ID + 1, s.links[len(s.links)/2].ID, s.links[50].ID} {
		for path, header := range map[string]http.Header{"/app/links": session, "/v1/urls": terse.bearer()} {
			took, err := terse.time(path+"?cursor="+strconv.FormatInt(before, 36), header)
			if err != nil {
				return err
			}
			slowest = max(slowest, took)
		}
	}
	b.row("The links list, 100,000 links, slowest page", "50 ms", slowest <= 50*time.Millisecond, "%s", milliseconds(slowest))
	if err := b.timeLists(terse, "Search, 100,000 links, slowest", "q=no+link+has+this", "q=example", "q="+s.links[0].Code); err != nil {
		return err
	}
	return b.timeLists(terse, "Sorting and filtering them, slowest", "sort=clicks", "sort=code",
		"sort=oldest", "status=used_up", "status=blocked")
}

func (b *bench) timeLists(terse *node, name string, queries ...string) error {
	paths := map[string]string{}
	for _, query := range queries {
		paths[query] = "/v1/urls?" + query
	}
	return b.timeSlowest(terse, name, 100*time.Millisecond, paths)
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
