package dashboard

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"terse/app/analytics"
	"terse/app/rollup"
	"terse/views"
	"terse/web/framed"
)

var shownDimensions = []rollup.Dimension{rollup.Referrer, rollup.Country, rollup.Device, rollup.Browser, rollup.System, rollup.Destination, rollup.Source}

func (s reportState) rankings(report *analytics.Report) (sources, equipment, routes []views.RankingView) {
	if s.ranksLinks {
		sources = append(sources, s.ranking(report, analytics.LinksPart, report.Links, func(row analytics.Row) views.Rank {
			return s.toggle(views.Label{Text: "/" + row.Name}, linkParam, framed.FormatID(row.LinkID))
		}))
	}
	for _, dimension := range shownDimensions {
		name := analytics.Names[dimension]
		ranking := s.ranking(report, name.Part, report.Breakdowns[dimension], func(row analytics.Row) views.Rank {
			return s.toggle(labelOf(dimension, row.Name), name.Filter, row.Name)
		})
		usual := rollup.Usual[dimension]
		switch {
		case dimension == rollup.Referrer || dimension == rollup.Country:
			sources = append(sources, ranking)
		case usual == "":
			equipment = append(equipment, ranking)
		case s.hides(dimension):
		case slices.ContainsFunc(report.Breakdowns[dimension], func(row analytics.Row) bool { return row.Name != usual && !row.Remainder() }):
			routes = append(routes, ranking)
		}
	}
	return sources, equipment, routes
}

func (s reportState) ranking(report *analytics.Report, part string, rows []analytics.Row, bar func(analytics.Row) views.Rank) views.RankingView {
	view := views.RankingView{Name: part, Title: views.Capital(part), Total: report.Clicks}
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
		view.Remainders = append(view.Remainders, views.Rank{Label: views.Label{Text: row.Name}, Value: row.Clicks, Note: note})
	}
	return view
}

// toggle is a row that sets a filter, or clears it if it is the one in force.
func (s reportState) toggle(label views.Label, filter, value string) views.Rank {
	chosen := strings.EqualFold(s.query.Get(filter), value)
	if chosen {
		value = ""
	}
	return views.Rank{Label: label, Href: s.with(filter, value).href(), Chosen: chosen}
}

func (s reportState) chips() (chips []views.Chip) {
	add := func(filter string, label views.Label) {
		if s.query.Has(filter) {
			chips = append(chips, views.Chip{Label: label, Kind: views.Capital(filter), Href: s.with(filter, "").href()})
		}
	}
	add(linkParam, views.Label{Text: "/" + s.linkCode})
	for _, dimension := range shownDimensions {
		filter := analytics.Names[dimension].Filter
		add(filter, labelOf(dimension, s.query.Get(filter)))
	}
	return chips
}

// labelOf turns a country's code into its flag and its English name, and shortens a destination.
func labelOf(dimension rollup.Dimension, name string) views.Label {
	if dimension == rollup.Destination {
		return views.Label{Text: strings.TrimPrefix(name, "https://")}
	}
	if dimension != rollup.Country {
		return views.Label{Text: name}
	}
	region, err := language.ParseRegion(name)
	english := display.English.Regions().Name(region)
	if err != nil || !region.IsCountry() || english == "" {
		return views.Label{Flag: "🌐", Text: name}
	}
	// A flag is its country's two letters, written as regional indicator symbols.
	return views.Label{Flag: strings.Map(func(letter rune) rune { return letter - 'A' + '🇦' }, region.String()), Text: english}
}
