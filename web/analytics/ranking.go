package analytics

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"terse/app/analytics"
	"terse/app/clicks"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
	"terse/web/page"
)

var shownDimensions = []clicks.Dimension{
	clicks.Referrer, clicks.Country, clicks.Device, clicks.Browser, clicks.System, clicks.Destination, clicks.Source,
}

func (s reportState) rankings(report *analytics.Report) (sources, equipment, routes []analyticsviews.RankingView) {
	if s.ranksLinks {
		sources = append(sources, s.ranking(report, analytics.LinksPart, report.Links, func(row analytics.Row) analyticsviews.Rank {
			return s.toggle(analyticsviews.Label{Text: "/" + row.Name}, linkParam, page.FormatID(row.LinkID))
		}))
	}
	for _, dimension := range shownDimensions {
		name := analytics.Names[dimension]
		ranking := s.ranking(report, name.Part, report.Breakdowns[dimension], func(row analytics.Row) analyticsviews.Rank {
			return s.toggle(labelOf(dimension, row.Name), name.Filter, row.Name)
		})
		ordinary := clicks.DefaultProfile[dimension]
		switch {
		case dimension == clicks.Referrer || dimension == clicks.Country:
			sources = append(sources, ranking)
		case ordinary == "":
			equipment = append(equipment, ranking)
		case s.hides(dimension):
		case slices.ContainsFunc(report.Breakdowns[dimension], func(row analytics.Row) bool { return row.Name != ordinary && !row.Remainder() }):
			routes = append(routes, ranking)
		}
	}
	return sources, equipment, routes
}

func (s reportState) ranking(
	report *analytics.Report, part string, rows []analytics.Row, bar func(analytics.Row) analyticsviews.Rank,
) analyticsviews.RankingView {
	view := analyticsviews.RankingView{Name: part, Title: ui.Capital(part), Total: report.Clicks}
	for _, row := range rows {
		if !row.Remainder() {
			rank := bar(row)
			rank.Value = row.Clicks
			view.Rows = append(view.Rows, rank)
			continue
		}
		note := "All the " + part + " that are not listed."
		if row.Name == analytics.Earlier {
			note = "Clicks " + s.tooOld(report) + "."
		}
		view.Remainders = append(view.Remainders, analyticsviews.Rank{Label: analyticsviews.Label{Text: row.Name}, Value: row.Clicks, Note: note})
	}
	return view
}

// toggle is a row that sets a filter, or clears it if it is the one in force.
func (s reportState) toggle(label analyticsviews.Label, filter, value string) analyticsviews.Rank {
	chosen := strings.EqualFold(s.query.Get(filter), value)
	if chosen {
		value = ""
	}
	return analyticsviews.Rank{Label: label, Href: s.with(filter, value).href(), Chosen: chosen}
}

func (s reportState) chips() (chips []analyticsviews.Chip) {
	add := func(filter string, label analyticsviews.Label) {
		if s.query.Has(filter) {
			chips = append(chips, analyticsviews.Chip{Label: label, Kind: ui.Capital(filter), Href: s.with(filter, "").href()})
		}
	}
	add(linkParam, analyticsviews.Label{Text: "/" + s.linkCode})
	for _, dimension := range shownDimensions {
		filter := analytics.Names[dimension].Filter
		add(filter, labelOf(dimension, s.query.Get(filter)))
	}
	return chips
}

// labelOf turns a country's code into its flag and its English name, and shortens a destination.
func labelOf(dimension clicks.Dimension, name string) analyticsviews.Label {
	if dimension == clicks.Destination {
		return analyticsviews.Label{Text: strings.TrimPrefix(name, "https://")}
	}
	if dimension != clicks.Country {
		return analyticsviews.Label{Text: name}
	}
	region, err := language.ParseRegion(name)
	english := display.English.Regions().Name(region)
	if err != nil || !region.IsCountry() || english == "" {
		return analyticsviews.Label{Flag: "🌐", Text: name}
	}
	// A flag is its country's two letters, written as regional indicator symbols.
	return analyticsviews.Label{Flag: strings.Map(func(letter rune) rune { return letter - 'A' + '🇦' }, region.String()), Text: english}
}

// CountryName is a country as reports name it.
func CountryName(code string) string { return labelOf(clicks.Country, code).Text }
