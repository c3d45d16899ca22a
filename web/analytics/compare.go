package analytics

import (
	"slices"
	"strings"

	"terse/app/analytics"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
	"terse/web/page"
)

// subjectOf reads a value of compareParam.
func (s reportState) subjectOf(value string) (subject analytics.Subject, valid bool) {
	filter, name, _ := strings.Cut(value, ":")
	facet, ofLinks := analytics.FacetNamed(filter)
	if ofLinks {
		subject.Group = analytics.Group{Facet: facet, Name: name}
	} else if filter == linkParam {
		subject.LinkID = page.ParseID(name)
	}
	return subject, (subject.LinkID != 0 || subject.Name != "") && !s.hides(filter) && !s.aboutOneLink()
}

// comparing adds a row's subject to the chart, or takes it off. It is empty for a new subject once the chart is full.
func (s reportState) comparing(filter, name string) analyticsviews.Choice {
	value, values := filter+":"+name, s.query[compareParam]
	others := slices.DeleteFunc(slices.Clone(values), func(other string) bool { return strings.EqualFold(other, value) })
	choice := analyticsviews.Choice{Label: value, Current: len(others) < len(values)}
	if !choice.Current {
		others = append(others, value)
	}
	if s = s.with(compareParam, ""); len(others) <= analytics.MostLines {
		s.query[compareParam] = others
		choice.Href = s.href()
	}
	return choice
}

func lineKind(line analytics.Line) string {
	if line.LinkID != 0 {
		return ui.Capital(linkParam)
	}
	return ui.Capital(line.Facet.Noun())
}

func lineName(line analytics.Line) string {
	switch {
	case line.LinkID == 0:
		return line.Name
	case line.Link.ID == 0:
		return "not found"
	}
	return line.Link.Name()
}

// lineHeading tells a tag from a campaign of the same name.
func lineHeading(line analytics.Line) string { return lineKind(line) + " " + lineName(line) }

func (s reportState) legend(lines []analytics.Line) (chips []analyticsviews.Chip) {
	for i, line := range lines {
		filter, name, _ := strings.Cut(s.query[compareParam][i], ":")
		chips = append(chips, analyticsviews.Chip{
			Label: analyticsviews.Label{Text: lineName(line)}, Kind: lineKind(line), Href: s.comparing(filter, name).Href,
		})
	}
	return chips
}
