package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"terse/models"
)

const inAPI, inDashboard = "/v1/urls?", "/app/links?"

// listing is a node, and the paths of which the slowest counts.
type listing struct {
	terse *node
	paths []string
	// slowest has the milliseconds of each round, and culprits the path that took them.
	slowest  figures
	culprits []string
}

func (b *bench) lists() error {
	small, err := b.sample(100_000, 200_000)
	if err != nil {
		return err
	}
	large, err := b.sample(1_000_000, 0)
	if err != nil {
		return err
	}
	if err := b.listsOn("SQLite", small, large); err != nil {
		return err
	}
	small, removeSmall, err := b.onPostgres(small)
	if err != nil {
		return err
	}
	defer removeSmall()
	large, removeLarge, err := b.onPostgres(large)
	if err != nil {
		return err
	}
	defer removeLarge()
	return b.listsOn("PostgreSQL", small, large)
}

func (b *bench) listsOn(database string, small, large sample) error {
	few, err := b.serveTerse(small)
	if err != nil {
		return err
	}
	defer few.stop()
	many, err := b.serveTerse(large)
	if err != nil {
		return err
	}
	defer many.stop()

	cursors := func(sort, value string) (queries []string) {
		for _, link := range []models.Link{small.links[len(small.links)/2], small.links[50]} {
			queries = append(queries, "sort="+sort+"&cursor="+strconv.FormatInt(link.ID, 36)+value)
		}
		return append(queries, "sort="+sort)
	}
	filters := slices.Concat(cursors("oldest", ""), cursors("clicks", ".0"), cursors("clicks", ".1"), cursors("code", ".bW1t"), []string{
		"status=active", "status=expired", "status=scheduled", "status=used_up", "status=blocked", "status=domain_lost",
		"tag=sample", "tag=print", "tag=none", "domain=go.example.org", "archived=true",
		"status=active&sort=code", "status=expired&sort=clicks", "tag=print&sort=clicks", "tag=sample&status=active",
	})
	// No match, rare matches among the oldest links and in the middle, and matches in every link, in one of 11 and in one of 132.
	searches := func(s sample) []string {
		return under(inAPI, []string{
			"q=no+link+has+this", "q=" + s.links[1].Code, "q=content%3D54321", "q=example", "q=podcast", "q=webinar+newsletter+launch",
		})
	}
	// No trigram to look up, two common words that never meet, and a count of every link.
	unbounded := []string{inAPI + "q=%7E%7E", inAPI + "q=podcast+pricing", inDashboard + "q=example"}
	newest := cursors("newest", "")
	var (
		pages               = &listing{terse: few, paths: slices.Concat(under(inAPI, newest), under(inDashboard, newest))}
		filtered, counted   = &listing{terse: few, paths: under(inAPI, filters)}, &listing{terse: few, paths: under(inDashboard, filters)}
		soughtFew, sought   = &listing{terse: few, paths: searches(small)}, &listing{terse: many, paths: searches(large)}
		scannedFew, scanned = &listing{terse: few, paths: unbounded}, &listing{terse: many, paths: unbounded}
	)
	for range rounds {
		for _, l := range []*listing{pages, filtered, counted, soughtFew, sought, scannedFew, scanned} {
			if err := l.timeRound(); err != nil {
				return err
			}
		}
	}
	on := ", on " + database
	b.listRow("The links list, 100,000 links, slowest page"+on, pages)
	b.listRow("Sort or filter 100,000 links, slowest"+on, filtered)
	b.listRow("The same in the dashboard, which counts the matches"+on, counted)
	b.growthRow("Search 1,000,000 links against 100,000"+on, sought, soughtFew)
	b.growthRow("The same for what the text index cannot narrow"+on, scanned, scannedFew)
	return nil
}

func under(path string, queries []string) (paths []string) {
	for _, query := range queries {
		paths = append(paths, path+query)
	}
	return paths
}

func (l *listing) timeRound() error {
	header, err := l.terse.session()
	if err != nil {
		return err
	}
	var slowest time.Duration
	var culprit string
	for _, path := range l.paths {
		credentials := header
		if strings.HasPrefix(path, inAPI) {
			credentials = l.terse.bearer()
		}
		took, err := l.terse.time(path, credentials)
		if err != nil {
			return err
		}
		if len(l.slowest) == 0 {
			fmt.Fprintln(os.Stderr, path, milliseconds(took))
		}
		if took > slowest {
			slowest, culprit = took, path
		}
	}
	l.slowest, l.culprits = append(l.slowest, slowest.Seconds()*1000), append(l.culprits, culprit)
	return nil
}

// String names the slowest path of the median round.
func (l *listing) String() string {
	return fmt.Sprintf("%s, `%s`", l.slowest.spread(1, "ms"), l.culprits[slices.Index(l.slowest, median(l.slowest))])
}

func (b *bench) listRow(name string, l *listing) {
	b.row(name, "50 ms", median(l.slowest) <= 50, "%s", l)
}

func (b *bench) growthRow(name string, large, small *listing) {
	growth := large.slowest.over(small.slowest)
	b.row(name, "2 × the time", median(growth) <= 2, "%s: %s, against %s", growth.spread(1, "×"), large, small)
}
