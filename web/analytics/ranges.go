package analytics

import (
	"cmp"
	"slices"
	"time"

	"terse/app/analytics"
	"terse/internal/dates"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
)

// preset is a range that moves with the date. The default one has no name.
type preset struct {
	name, label string
	dates       func(today time.Time) (from, to time.Time)
}

func lastDays(days int) func(time.Time) (from, to time.Time) {
	return func(today time.Time) (from, to time.Time) { return today.AddDate(0, 0, 1-days), today }
}

var presets = []preset{
	{"today", "Today", lastDays(1)},
	{"7d", "7 days", lastDays(7)},
	{"", "30 days", lastDays(30)},
	{"90d", "90 days", lastDays(90)},
	{"1y", "365 days", lastDays(365)},
	{"this-month", "This month", func(today time.Time) (from, to time.Time) { return today.AddDate(0, 0, 1-today.Day()), today }},
	{"last-month", "Last month", func(today time.Time) (from, to time.Time) {
		end := today.AddDate(0, 0, -today.Day())
		return end.AddDate(0, 0, 1-end.Day()), end
	}},
	{"this-year", "This year", func(today time.Time) (from, to time.Time) { return today.AddDate(0, 0, 1-today.YearDay()), today }},
}

func presetNamed(name string) (preset, bool) {
	at := slices.IndexFunc(presets, func(p preset) bool { return p.name == name })
	return presets[max(at, 0)], at >= 0
}

func (s reportState) custom() bool { return s.query.Has(fromParam) || s.query.Has(toParam) }

func (s reportState) dates() (from, to string) {
	if s.custom() {
		return s.query.Get(fromParam), s.query.Get(toParam)
	}
	chosen, _ := presetNamed(s.query.Get(rangeParam))
	first, last := chosen.dates(dates.Of(s.now, s.now.Location()))
	return first.Format(time.DateOnly), last.Format(time.DateOnly)
}

func (s reportState) withoutRange() reportState {
	return s.with(rangeParam, "").with(fromParam, "").with(toParam, "")
}

// rangeControls offers the presets, and a custom range that starts as the period shown.
func (s reportState) rangeControls(shown analytics.Period, problem ui.Problem) ([]analyticsviews.Choice, *analyticsviews.CustomRange) {
	var choices []analyticsviews.Choice
	var form *analyticsviews.CustomRange
	rest := s.withoutRange()
	for _, preset := range presets {
		choices = append(choices, analyticsviews.Choice{
			Label: preset.label, Href: rest.with(rangeParam, preset.name).href(), Current: !s.custom() && preset.name == s.query.Get(rangeParam),
		})
	}
	from, to := shown.From.Format(time.DateOnly), shown.To.Format(time.DateOnly)
	if s.custom() {
		form = &analyticsviews.CustomRange{
			From: cmp.Or(s.query.Get(fromParam), from), To: cmp.Or(s.query.Get(toParam), to), Action: s.path, Kept: rest.query, Problem: problem,
		}
	}
	return append(choices, analyticsviews.Choice{
		Label: "Custom", Href: rest.with(fromParam, from).with(toParam, to).href(), Current: s.custom(),
	}), form
}
