package analytics

import (
	"slices"
	"strings"

	"terse/app/analytics"
	"terse/app/clicks"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
	"terse/views/ui/worldmap"
	"terse/web/page"
)

var facetTitles = [analytics.Facets]string{
	analytics.Tag: "Tags", analytics.Domain: "Domains",
	analytics.UTMSource: "UTM sources", analytics.UTMMedium: "UTM mediums", analytics.UTMCampaign: "Campaigns",
}

// rankings draws a report's breakdowns. One that has only its usual name has nothing to say, and is left out.
type rankings struct {
	reportState
	report *analytics.Report
}

func (r rankings) fill(view *analyticsviews.AnalyticsView) {
	view.Above = [][]analyticsviews.RankingView{
		slices.Concat(r.links(), r.facets(analytics.Tag, analytics.Domain)),
		r.facets(analytics.UTMCampaign, analytics.UTMSource, analytics.UTMMedium),
	}
	view.Countries = r.dimensions(clicks.Country)[0]
	view.Below = [][]analyticsviews.RankingView{
		r.dimensions(clicks.Referrer, clicks.Region, clicks.City),
		r.dimensions(clicks.Device, clicks.Browser, clicks.System),
		append(r.dimensions(clicks.Destination, clicks.Source), r.events()...),
	}
	for _, row := range r.report.Breakdowns[clicks.Country] {
		country := worldmap.Country{Code: row.Name, Name: analytics.CountryName(row.Name), Clicks: row.Clicks}
		if !row.Remainder() {
			rank := r.toggle(analyticsviews.Label{}, analytics.Names[clicks.Country].Filter, row.Name)
			country.Href, country.Chosen = rank.Href, rank.Chosen
		}
		view.Map = append(view.Map, country)
	}
}

func (r rankings) links() []analyticsviews.RankingView {
	if r.hides(linkParam) {
		return nil
	}
	return []analyticsviews.RankingView{r.ranking(analytics.LinksPart, "Links", r.report.Links, func(row analytics.Row) analyticsviews.Rank {
		id := page.FormatID(row.Link.ID)
		rank := r.toggle(analyticsviews.Label{Text: row.Link.Short()}, linkParam, id)
		if rank.Compare = new(r.comparing(linkParam, id)); !r.public {
			rank.Title = row.Link.Title
		}
		return rank
	})}
}

func (r rankings) facets(facets ...analytics.Facet) (views []analyticsviews.RankingView) {
	for _, facet := range facets {
		name, rows, usual := analytics.FacetNames[facet], r.report.Facets[facet], analytics.None
		if facet == analytics.Domain {
			usual = r.report.OwnHost
		}
		if r.aboutOneLink() || r.hides(name.Filter) || !namesAnother(rows, usual) {
			continue
		}
		views = append(views, r.ranking(name.Part, facetTitles[facet], rows, func(row analytics.Row) analyticsviews.Rank {
			rank := r.toggle(analyticsviews.Label{Text: row.Name}, name.Filter, row.Name)
			rank.Compare = new(r.comparing(name.Filter, row.Name))
			return rank
		}))
	}
	return views
}

func (r rankings) dimensions(dimensions ...clicks.Dimension) (views []analyticsviews.RankingView) {
	for _, dimension := range dimensions {
		name, rows, usual := analytics.Names[dimension], r.report.Breakdowns[dimension], clicks.DefaultProfile[dimension]
		if r.hides(name.Filter) || (usual != "" && !namesAnother(rows, usual)) {
			continue
		}
		views = append(views, r.ranking(name.Part, ui.Capital(name.Part), rows, func(row analytics.Row) analyticsviews.Rank {
			return r.toggle(labelOf(dimension, row.Name), name.Filter, row.Name)
		}))
	}
	return views
}

func (r rankings) events() []analyticsviews.RankingView {
	if r.hidesSales() || len(r.report.Events) == 0 {
		return nil
	}
	view := analyticsviews.RankingView{Name: analytics.EventsPart, Title: "Events", Unit: "Conversions", Total: r.report.Conversions}
	for _, row := range r.report.Events {
		view.Remainders = append(view.Remainders,
			analyticsviews.Rank{Label: analyticsviews.Label{Text: row.Name}, Value: row.Conversions, Note: row.Revenue.String()})
	}
	return []analyticsviews.RankingView{view}
}

func namesAnother(rows []analytics.Row, usual string) bool {
	return slices.ContainsFunc(rows, func(row analytics.Row) bool { return row.Name != usual && !row.Remainder() })
}

func (r rankings) ranking(
	part, title string, rows []analytics.Row, bar func(analytics.Row) analyticsviews.Rank,
) analyticsviews.RankingView {
	view := analyticsviews.RankingView{Name: part, Title: title, Unit: "Clicks", Total: r.report.Clicks}
	for _, row := range rows {
		rank, into := analyticsviews.Rank{Label: analyticsviews.Label{Text: row.Name}}, &view.Remainders
		switch {
		case !row.Remainder():
			rank, into = bar(row), &view.Rows
		case row.Name == analytics.Other:
			rank.Note = "All those that are not listed."
		case row.Clicks > 0:
			rank.Note = "Clicks " + r.tooOld(r.report.Retention) + "."
		default:
			rank.Note = "Conversions whose click has no detail."
		}
		if rank.Value = row.Clicks; !r.hidesSales() {
			rank.Conversions, rank.Revenue = row.Conversions, row.Revenue.String()
		}
		if rank.Value > 0 || rank.Conversions > 0 {
			*into = append(*into, rank)
		}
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
