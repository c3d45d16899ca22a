package analytics

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"terse/app/analytics"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
	"terse/views/ui/chart"
)

// measure is a figure that the chart can show. The default one has no name.
type measure struct {
	name, label, unit string
	of                func(analytics.Totals) int64
}

const (
	botsMeasure        = "bots"
	conversionsMeasure = "conversions"
)

var measures = []measure{
	{"", "Clicks", "click", func(t analytics.Totals) int64 { return t.Clicks }},
	{"visitors", "Visitors", "visitor", func(t analytics.Totals) int64 { return t.Visitors }},
	{botsMeasure, "Bots", "bot visit", func(t analytics.Totals) int64 { return t.Bots }},
	{conversionsMeasure, "Conversions", "conversion", func(t analytics.Totals) int64 { return t.Conversions }},
}

func measureNamed(name string) (measure, bool) {
	at := slices.IndexFunc(measures, func(m measure) bool { return m.name == name })
	return measures[max(at, 0)], at >= 0
}

func (s reportState) measure() measure {
	charted, _ := measureNamed(s.query.Get(chartParam))
	if charted.name == conversionsMeasure && s.hidesSales() {
		return measures[0]
	}
	return charted
}

func (s reportState) reportView(report *analytics.Report) analyticsviews.AnalyticsView {
	period, charted := report.Period, s.measure()
	view := analyticsviews.AnalyticsView{
		Href: s.href(), Clicks: report.Clicks, Caption: caption(period), Legend: s.legend(report.Lines), Hours: report.Hours,
		ChartTitle: fmt.Sprintf("%s each %s", charted.label, period.Interval), Chart: s.chart(report, charted),
		Sold: report.Conversions > 0 && !s.hidesSales(),
	}
	rankings{s, report}.fill(&view)

	switch filter := s.filter(); {
	case filter.OfClicks() && s.reachesPast(report.Retention, period.From.AddDate(0, 0, -period.Days())):
		view.Caveat = "Filters leave out clicks " + s.tooOld(report.Retention) + ", here and in the period before."
	case report.Unseen > 0: // The detail was erased under an earlier tier.
		view.Caveat = "Filters leave out " + ui.Count(report.Unseen, "click") +
			" whose detail is no longer kept, here and in the period before."
	case report.UnseenConversions > 0 && !s.hidesSales():
		view.Caveat = "Filters leave out " + ui.Count(report.UnseenConversions, "conversion") +
			" whose click has no detail, here and in the period before."
	}
	view.Figures = s.figures(report, view.Caveat == "")
	return view
}

func (s reportState) figures(report *analytics.Report, compared bool) (figures []analyticsviews.Figure) {
	against, filter := "the day before", s.filter()
	if days := report.Period.Days(); days > 1 {
		against = "in the " + ui.Count(int64(days), "day") + " before"
	}
	withSales := !s.hidesSales() && (report.Conversions+report.Previous.Conversions > 0 || s.measure().name == conversionsMeasure)
	for _, measure := range measures {
		figure := analyticsviews.Figure{
			Choice: analyticsviews.Choice{
				Label: measure.label, Href: s.with(chartParam, measure.name).href(), Current: measure.name == s.measure().name,
			},
			Value: measure.of(report.Totals), Previous: measure.of(report.Previous), Against: against, Neutral: measure.name == botsMeasure,
			Uncompared: !compared,
		}
		if filter.OfClicks() && measure.name == botsMeasure {
			figure.Note = "Left out by the filter"
		}
		if withSales || measure.name != conversionsMeasure {
			figures = append(figures, figure)
		}
	}
	if !withSales {
		return figures
	}
	rate := analyticsviews.Figure{Choice: analyticsviews.Choice{Label: "Conversion rate"}, Note: "No clicks in this range"}
	if report.Clicks > 0 {
		note := humanize.Comma(report.Conversions) + " for " + ui.Count(report.Clicks, "click")
		rate.Texts, rate.Note = []string{analyticsviews.Rate(report.Conversions, report.Clicks)}, note
	}
	revenue := analyticsviews.Figure{Choice: analyticsviews.Choice{Label: "Revenue"}, Texts: report.Revenue.Amounts(), Note: "No comparison"}
	if before := report.Previous.Revenue.String(); compared {
		revenue.Note = cmp.Or(before, "None") + " " + against
	}
	return append(figures, rate, revenue)
}

// reachesPast reports whether a date is older than the detail that is kept.
func (s reportState) reachesPast(kept analytics.Retention, date time.Time) bool {
	return date.Before(s.now.AddDate(0, 0, -kept.DetailDays))
}

// tooOld describes the clicks whose detail is gone.
func (s reportState) tooOld(kept analytics.Retention) string {
	if s.public || kept.DetailDays == 0 || kept.DetailHeld {
		return "whose detail is no longer kept"
	}
	return "older than the " + ui.Days(kept.DetailDays) + " of detail that your tier keeps"
}

// drawn leaves out the hours that have not come, which would read as a fall to nothing. A line needs two points, though.
func (s reportState) drawn(series []analytics.Point) []analytics.Point {
	for len(series) > 2 && series[len(series)-1].Start.After(s.now) {
		series = series[:len(series)-1]
	}
	return series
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
	for _, point := range s.drawn(report.Series) {
		start := point.Start.In(period.Zone)
		view.Points = append(view.Points, chart.Point{
			Label: start.Format(format.label), Tick: start.Format(format.tick), Value: measure.of(point.Totals),
		})
	}
	for _, line := range report.Lines {
		compared := chart.Series{Name: lineHeading(line)}
		for _, point := range s.drawn(line.Series) {
			compared.Values = append(compared.Values, measure.of(point.Totals))
		}
		view.Compared = append(view.Compared, compared)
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
