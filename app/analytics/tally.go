package analytics

import (
	"time"

	"terse/app/clicks"
)

// mostNames bounds a breakdown's memory, since visitors can send any referrer that they like.
const mostNames = 50_000

// Hours is clicks by weekday, from Monday, and by hour, in a report's time zone.
type Hours [7][24]int64

// tally is what has been added up for a period.
type tally struct {
	period     Period
	withDetail bool
	total      clicks.Figures
	series     []Point
	detail     clicks.Detail
	hours      Hours
	// unseen is the clicks that a filter could not be tried on, because their blocks are gone.
	unseen int64
	// offset is the zone's, in seconds, from offsetStarts until offsetEnds.
	offset, offsetStarts, offsetEnds int64
}

func newTally(period Period, withDetail bool) *tally {
	t := &tally{period: period, withDetail: withDetail, series: make([]Point, len(period.edges)-1)}
	for i := range t.series {
		t.series[i].Start = period.edges[i]
	}
	t.detail.Reset()
	return t
}

// dayCount is the part of a UTC day that is in the period.
type dayCount struct {
	// quarters has each bucket's distinct visitors in any of that bucket's quarters.
	quarters [clicks.QuartersPerDay]clicks.Figures
	// visitors is those of the whole part, which may be fewer than its buckets' together.
	visitors int64
	// seen is the clicks before they were filtered.
	seen int64
}

// countSums also reports whether the period leaves out some of the day's clicks, and whether the visitors are exact.
func countSums(series clicks.Series, buckets *dayBuckets) (counted dayCount, cut, exact bool) {
	exact = true
	firstInside, endInside := len(series), len(series)
	for first, end := 0, 0; first < len(series); first = end {
		bucket := buckets[series[first].Quarter]
		for ; end < len(series) && buckets[series[end].Quarter] == bucket; end++ {
			if slot := &series[end]; bucket == outside {
				cut = cut || slot.Clicks > 0
			} else {
				counted.quarters[slot.Quarter] = clicks.Figures{Clicks: slot.Clicks, Bots: slot.Bots}
				counted.seen += slot.Clicks
			}
		}
		if bucket != outside {
			visitors, known := series.Distinct(first, end)
			counted.quarters[series[first].Quarter].Visitors, exact = visitors, exact && known
			firstInside, endInside = min(firstInside, first), end
		}
	}
	visitors, known := series.Distinct(firstInside, endInside)
	counted.visitors = visitors
	return counted, cut, exact && known
}

func (c *dayCount) takeVisitors(from *dayCount) {
	c.visitors = from.visitors
	for quarter := range c.quarters {
		c.quarters[quarter].Visitors = from.quarters[quarter].Visitors
	}
}

func (t *tally) add(day int64, buckets *dayBuckets, counted *dayCount) {
	t.total.Visitors += counted.visitors
	for quarter, figures := range &counted.quarters {
		if figures == (clicks.Figures{}) {
			continue
		}
		t.series[buckets[quarter]].Add(figures)
		t.total.Add(clicks.Figures{Clicks: figures.Clicks, Bots: figures.Bots})
		if t.withDetail {
			t.addHour((day*clicks.QuartersPerDay+int64(quarter))*int64(clicks.Quarter/time.Second), figures.Clicks)
		}
	}
}

// addHour asks the zone only when its offset changes, since working out a rule for each quarter would double a report's time.
func (t *tally) addHour(unix, count int64) {
	if unix < t.offsetStarts || unix >= t.offsetEnds {
		at := time.Unix(unix, 0).In(t.period.Zone)
		_, offset := at.Zone()
		_, ends := at.ZoneBounds()
		if ends.IsZero() {
			ends = t.period.edges[len(t.period.edges)-1]
		}
		t.offset, t.offsetStarts, t.offsetEnds = int64(offset), unix, ends.Unix()
	}
	const epochWeekday = 3 // Thursday
	hour := (unix + t.offset) / 3600
	t.hours[(hour/24+epochWeekday)%7][hour%24] += count
}

func (t *tally) trim() {
	for dimension, counts := range t.detail.Breakdowns {
		if len(counts) > 2*clicks.Dimension(dimension).Room(mostNames) {
			t.detail.Trim(mostNames)
		}
	}
}

// finish gives a click a visitor where that is not on record: Terse 1.0.0 noted only a person's first click of the day,
// and the sums cannot say who came back in the middle of one.
func (t *tally) finish() {
	t.total.Visitors = max(t.total.Visitors, min(t.total.Clicks, 1))
	for i := range t.series {
		point := &t.series[i]
		point.Visitors = max(point.Visitors, min(point.Clicks, 1))
	}
}
