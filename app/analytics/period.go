package analytics

import (
	"cmp"
	"slices"
	"time"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/internal/dates"
	"terse/internal/fault"
)

// Interval is the width of a report's buckets.
type Interval string

// The intervals. Weeks begin on Monday.
const (
	Hour  Interval = "hour"
	Day   Interval = "day"
	Week  Interval = "week"
	Month Interval = "month"
	// Auto picks the interval that suits a chart of the range.
	Auto Interval = "auto"
)

const (
	defaultDays         = 30
	maxBuckets          = 10_000
	firstYear, lastYear = 1971, 2199
)

// Period is a range of whole days in a time zone, cut into buckets.
type Period struct {
	// From and To are the first and the last day, each as midnight UTC of that date.
	From, To time.Time
	Zone     *time.Location
	Interval Interval
	// edges are the starts of the buckets, and then the end of the last.
	edges []time.Time
}

// Days is the length of the period.
func (p Period) Days() int { return int(p.To.Sub(p.From)/(24*time.Hour)) + 1 }

func parsePeriod(request Request, now time.Time) (period Period, err error) {
	if period.Zone, err = dates.Zone(request.Zone); err != nil {
		return period, fault.Blame("tz", err)
	}
	if period.To, err = parseDate("to", request.To, dates.Of(now, period.Zone)); err != nil {
		return period, err
	}
	if period.From, err = parseDate("from", request.From, period.To.AddDate(0, 0, 1-defaultDays)); err != nil {
		return period, err
	}
	if period.From.After(period.To) {
		return period, fault.New(fault.Invalid, "The range starts on %s, which is after its end on %s.",
			period.From.Format(time.DateOnly), period.To.Format(time.DateOnly)).On("from")
	}
	return period.cutInto(cmp.Or(request.Interval, Day))
}

func parseDate(field, text string, unset time.Time) (time.Time, error) {
	if text == "" {
		return unset, nil
	}
	date, err := time.Parse(time.DateOnly, text)
	if err != nil || date.Year() < firstYear || date.Year() > lastYear {
		return date, fault.New(fault.Invalid, "%q is not a date from %d to %d, written as 2028-10-25.", text, firstYear, lastYear).On(field)
	}
	return date, nil
}

func (p Period) cutInto(interval Interval) (Period, error) {
	if interval == Auto {
		interval = intervalFor(p.Days())
	}
	buckets, known := map[Interval]int{Hour: p.Days() * 24, Day: p.Days(), Week: p.Days() / 7, Month: p.Days() / 30}[interval]
	if !known {
		return p, fault.New(fault.Invalid, "The interval must be hour, day, week or month, not %q.", interval).On("interval")
	}
	if buckets > maxBuckets {
		return p, fault.New(fault.Invalid, "A report has %d buckets at most. Choose a shorter range or a longer interval.",
			maxBuckets).On("interval")
	}
	p.Interval, p.edges = interval, nil
	for date := p.From; !date.After(p.To); date = date.AddDate(0, 0, 1) {
		switch {
		case interval == Hour:
			for hour, end := p.start(date), p.start(date.AddDate(0, 0, 1)); hour.Before(end); hour = hour.Add(time.Hour) {
				p.edges = append(p.edges, hour)
			}
		case interval == Day, date.Equal(p.From), interval == Week && date.Weekday() == time.Monday, interval == Month && date.Day() == 1:
			p.edges = append(p.edges, p.start(date))
		}
	}
	p.edges = append(p.edges, p.start(p.To.AddDate(0, 0, 1)))
	return p, nil
}

func intervalFor(days int) Interval {
	switch {
	case days <= 2:
		return Hour
	case days <= 120:
		return Day
	case days <= 730:
		return Week
	default:
		return Month
	}
}

// before is the period of the same length that ends where this one starts, as a single bucket.
func (p Period) before() Period {
	p.From, p.To = p.From.AddDate(0, 0, -p.Days()), p.From.AddDate(0, 0, -1)
	p.edges = []time.Time{p.start(p.From), p.edges[0]}
	return p
}

// start is a day's first instant. Where clocks change at midnight, 00:00 is skipped or comes twice.
func (p Period) start(date time.Time) time.Time {
	start := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, p.Zone)
	for dates.Of(start, p.Zone).Before(date) {
		start = start.Add(clicks.Quarter)
	}
	for !dates.Of(start.Add(-clicks.Quarter), p.Zone).Before(date) {
		start = start.Add(-clicks.Quarter)
	}
	return start
}

// span is the period in milliseconds.
func (p Period) span() columnar.Span {
	return columnar.Span{First: p.edges[0].UnixMilli(), End: p.edges[len(p.edges)-1].UnixMilli()}
}

// utcDays returns the first and the last UTC day that the period touches.
func (p Period) utcDays() (first, last int64) {
	span := p.span()
	return span.First / clicks.MillisPerDay, (span.End - 1) / clicks.MillisPerDay
}

// outside is the bucket of a time that is not in the period.
const outside = -1

// bucket returns the index of the bucket that holds a time.
func (p Period) bucket(at time.Time) int {
	after, _ := slices.BinarySearchFunc(p.edges, at.Add(time.Nanosecond), time.Time.Compare)
	if after == len(p.edges) {
		return outside
	}
	return after - 1
}

// dayBuckets is the bucket of each quarter of a UTC day.
type dayBuckets [clicks.QuartersPerDay]int

func (p Period) bucketsOf(day int64) (buckets dayBuckets) {
	first := day * clicks.QuartersPerDay
	next, _ := slices.BinarySearchFunc(p.edges, first, func(edge time.Time, quarter int64) int {
		return cmp.Compare(clicks.QuarterOf(edge), quarter)
	})
	for quarter := range buckets {
		for next < len(p.edges) && clicks.QuarterOf(p.edges[next]) <= first+int64(quarter) {
			next++
		}
		if buckets[quarter] = next - 1; next == len(p.edges) {
			buckets[quarter] = outside
		}
	}
	return buckets
}
