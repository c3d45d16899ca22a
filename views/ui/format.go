package ui

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"terse/internal/dates"
	"terse/internal/text"
)

const day = 24 * time.Hour

// Moment is an instant as one viewer sees it: At is in their zone.
type Moment struct{ At, Now time.Time }

// Exact spells the instant out, with its zone.
func (m Moment) Exact() string { return m.At.Format(dates.LongTime) }

// Clock is the time of day, after the weekday unless that is today.
func (m Moment) Clock() string {
	if m.At.YearDay() == m.Now.In(m.At.Location()).YearDay() {
		return m.At.Format(time.TimeOnly)
	}
	return m.At.Format("Mon 15:04")
}

// Relative reads "3 hours ago" or "in 30 days". It rounds to the nearest unit, so that a link
// given 30 days does not show 29 a second later.
func (m Moment) Relative() string {
	gap := m.At.Sub(m.Now).Abs()
	unit, name := time.Minute, "minute"
	switch {
	case gap < time.Minute && m.At.After(m.Now):
		return "in under a minute"
	case gap < time.Minute:
		return "just now"
	case gap >= 365*day:
		unit, name = 365*day, "year"
	case gap >= 60*day:
		unit, name = 30*day, "month"
	case gap.Round(time.Hour) >= day:
		unit, name = day, "day"
	case gap.Round(time.Minute) >= time.Hour:
		unit, name = time.Hour, "hour"
	}
	amount := Count(int64(math.Round(float64(gap)/float64(unit))), name)
	if m.At.After(m.Now) {
		return "in " + amount
	}
	return amount + " ago"
}

// Count reads "1 link" or "10,000 links".
func Count(n int64, noun string) string { return text.Count(n, noun) }

// Days reads "30 days" or "2 years".
func Days(n int) string {
	if n > 0 && n%365 == 0 {
		return Count(int64(n/365), "year")
	}
	return Count(int64(n), "day")
}

// Compact fits a count into a few characters: 9,999, then 12.3k and 4M.
func Compact(n int64) string {
	if n < 10_000 {
		return humanize.Comma(n)
	}
	value, prefix := humanize.ComputeSI(float64(n))
	return humanize.FtoaWithDigits(value, 1) + prefix
}

// Percent is an SVG length: part's share of whole.
func Percent(part, whole int64) string {
	if whole <= 0 {
		return "0%"
	}
	return strconv.FormatFloat(100*float64(part)/float64(whole), 'f', 2, 64) + "%"
}

// Capital raises the first letter.
func Capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// Initial is the first letter, for an avatar.
func Initial(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size])
}

// BareURL drops what nobody needs to read at the start of an address.
func BareURL(address string) string {
	return strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://")
}
