package analytics

import (
	"fmt"

	"terse/app/analytics"
	"terse/app/clicks"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
	"terse/views/ui/chart"
)

// measure is a figure that the chart can show. The default one has no name.
type measure struct {
	name, label, unit string
	of                func(clicks.Figures) int64
}

const botsMeasure = "bots"

var measures = []measure{
	{"", "Clicks", "click", func(f clicks.Figures) int64 { return f.Clicks }},
	{"visitors", "Visitors", "visitor", func(f clicks.Figures) int64 { return f.Visitors }},
	{botsMeasure, "Bots", "bot visit", func(f clicks.Figures) int64 { return f.Bots }},
}

func (s reportState) reportView(report *analytics.Report) analyticsviews.AnalyticsView {
	period, charted, filtered := report.Period, s.measure(), s.request().Filtered()
	view := analyticsviews.AnalyticsView{
		Href: s.href(), Filters: s.chips(), Clicks: report.Clicks, Caption: caption(period),
		ChartTitle: fmt.Sprintf("%s each %s", charted.label, period.Interval), Chart: s.chart(report, charted),
	}
	view.Sources, view.Equipment, view.Routes = s.rankings(report)

	switch {
	case filtered && period.From.AddDate(0, 0, -period.Days()).Before(s.now.AddDate(0, 0, -report.DetailDays)):
		view.Caveat = "Filters leave out clicks " + s.tooOld(report) + ", here and in the period before."
	case report.Unseen > 0: // The detail was erased under an earlier tier.
		view.Caveat = "Filters leave out " + ui.Count(report.Unseen, "click") +
			" whose detail is no longer kept, here and in the period before."
	}
	against := "the day before"
	if period.Days() > 1 {
		against = "in the " + ui.Count(int64(period.Days()), "day") + " before"
	}
	for _, measure := range measures {
		figure := analyticsviews.Figure{
			Choice: analyticsviews.Choice{
				Label: measure.label, Href: s.with(chartParam, measure.name).href(), Current: measure.name == charted.name,
			},
			Value: measure.of(report.Figures), Previous: measure.of(report.Previous), Against: against, Neutral: measure.name == botsMeasure,
			Uncompared: view.Caveat != "",
		}
		if filtered && measure.name == botsMeasure {
			figure.Absent = "Match no filter"
		}
		view.Figures = append(view.Figures, figure)
	}
	return view
}

func (s reportState) measure() measure {
	for _, measure := range measures {
		if measure.name == s.query.Get(chartParam) {
			return measure
		}
	}
	return measures[0]
}

// tooOld describes the clicks whose detail is gone.
func (s reportState) tooOld(report *analytics.Report) string {
	if s.public || report.DetailDays == 0 || report.DetailHeld {
		return "whose detail is no longer kept"
	}
	return "older than the " + ui.Days(report.DetailDays) + " of detail that your tier keeps"
}

func (s reportState) chart(report *analytics.Report, measure measure) chart.View {
	period := report.Period
	format := map[analytics.Interval]struct{ label, tick string }{
		analytics.Hour:  {"2 Jan, 15:04", "15:04"},
		analytics.Day:   {"Mon 2 Jan", "2 Jan"},
		analytics.Week:  {"From 2 Jan 2006", "2 Jan"},
		analytics.Month: {"January 2006", "Jan 2006"},
	}[period.Interval]
	view := chart.View{Unit: measure.unit, Period: ui.Capital(string(period.Interval))}
	for i, point := range report.Series {
		// Hours that have not come would read as a fall to nothing. A line needs two points, though.
		if i >= 2 && point.Start.After(s.now) {
			break
		}
		start := point.Start.In(period.Zone)
		view.Points = append(view.Points, chart.Point{
			Label: start.Format(format.label), Tick: start.Format(format.tick), Value: measure.of(point.Figures),
		})
	}
	return view
}

func caption(period analytics.Period) string {
	const format = "2 Jan 2006"
	days := period.From.Format(format)
	if !period.To.Equal(period.From) {
		days += " – " + period.To.Format(format)
	}
	return days + " · " + period.Zone.String()
}
