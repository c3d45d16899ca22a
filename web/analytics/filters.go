package analytics

import (
	"strings"

	"terse/app/analytics"
	"terse/app/clicks"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
)

// controls is the range and the filters of a page. Link is the one that it is filtered by, if any.
func (s reportState) controls(shown analytics.Period, link analytics.Link, problem ui.Problem) analyticsviews.Controls {
	controls := analyticsviews.Controls{Filters: s.chips(link), Ignored: s.ignored, Form: s.filterForm()}
	controls.Ranges, controls.Custom = s.rangeControls(shown, problem)
	return controls
}

func (s reportState) chips(link analytics.Link) (chips []analyticsviews.Chip) {
	add := func(filter, kind string, label analyticsviews.Label) {
		if s.query.Has(filter) {
			chips = append(chips, analyticsviews.Chip{Label: label, Kind: ui.Capital(kind), Href: s.with(filter, "").href()})
		}
	}
	add(linkParam, linkParam, analyticsviews.Label{Text: link.Name()})
	for facet, name := range analytics.FacetNames {
		add(name.Filter, analytics.Facet(facet).Noun(), analyticsviews.Label{Text: s.query.Get(name.Filter)})
	}
	for _, dimension := range analytics.LoggedDimensions {
		filter := analytics.Names[dimension].Filter
		add(filter, filter, labelOf(dimension, s.query.Get(filter)))
	}
	return chips
}

// filterForm takes the names that no ranking lists, because they are rare or have had no click.
func (s reportState) filterForm() analyticsviews.FilterForm {
	form, rest := analyticsviews.FilterForm{Action: s.path}, s
	add := func(filter, label string) {
		if !s.hides(filter) {
			field := ui.FieldView{ID: "filter-" + filter, Name: filter, Label: ui.Capital(label), Value: s.query.Get(filter)}
			form.Fields = append(form.Fields, field)
			rest = rest.with(filter, "")
		}
	}
	for facet, name := range analytics.FacetNames {
		if !s.aboutOneLink() {
			add(name.Filter, analytics.Facet(facet).Noun())
		}
	}
	for _, dimension := range []clicks.Dimension{clicks.Region, clicks.City, clicks.Referrer} {
		add(analytics.Names[dimension].Filter, analytics.Names[dimension].Filter)
	}
	form.Kept = rest.query
	return form
}

// labelOf turns a country's code into its flag and its English name, and shortens a destination.
func labelOf(dimension clicks.Dimension, name string) analyticsviews.Label {
	if dimension == clicks.Destination {
		return analyticsviews.Label{Text: strings.TrimPrefix(name, "https://")}
	}
	if dimension != clicks.Country {
		return analyticsviews.Label{Text: name}
	}
	english, flag := analytics.Country(name)
	return analyticsviews.Label{Flag: flag, Text: english}
}
