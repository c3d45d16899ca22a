package analytics

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/clicks"
	"terse/internal/dates"
	"terse/paths"
	"terse/web/page"
)

// The query of an analytics page. The filters are named by analytics.FilterNames.
const (
	rangeParam = "range"
	fromParam  = "from"
	toParam    = "to"
	zoneParam  = "tz"
	chartParam = "chart"
	linkParam  = "link"
	// compareParam is repeated, with values such as link:12 and tag:spring.
	compareParam = "compare"
)

// reportState is what an analytics page shows. All that a viewer can change of it is in query.
type reportState struct {
	path  string
	query url.Values
	// ignored is the rest of the query that was sent.
	ignored []string
	// bounds is what the page is about, which no query can widen.
	bounds analytics.Scope
	// now is in the viewer's zone.
	now time.Time
	// public keeps the workspace's tier out of the wording, and what is private out of everything.
	public bool
}

// readState reads the query of a page. Its own names are those that the route takes beside a report's.
func (h *Handler) readState(c echo.Context, state reportState, zone *time.Location, own ...string) (_ reportState, err error) {
	if name := c.QueryParam(zoneParam); name != "" {
		if zone, err = dates.Zone(name); err != nil {
			return state, err
		}
	}
	state.query, state.now = url.Values{}, h.Now().In(zone)
	sent, known := maps.Clone(c.QueryParams()), []string{fromParam, toParam, zoneParam}
	if _, found := presetNamed(sent.Get(rangeParam)); found {
		known = append(known, rangeParam)
	}
	if _, found := measureNamed(sent.Get(chartParam)); found {
		known = append(known, chartParam)
	}
	known = append(known, slices.DeleteFunc(everyFilter(), state.hides)...)
	for _, name := range known {
		state = state.with(name, strings.TrimSpace(sent.Get(name)))
	}
	for _, value := range sent[compareParam] {
		if _, valid := state.subjectOf(value); valid && !slices.Contains(state.query[compareParam], value) {
			state.query.Add(compareParam, value)
		}
	}
	if len(state.query[compareParam]) == len(sent[compareParam]) {
		delete(sent, compareParam)
	}
	state.ignored = analytics.Ignored(sent, slices.Concat(known, own, []string{paths.WorkspaceParam}))
	return state, nil
}

func everyFilter() []string { return append(analytics.FilterNames(), linkParam) }

// aboutOneLink holds for a link's own page, and not for a page that is filtered by a link.
func (s reportState) aboutOneLink() bool { return s.bounds.LinkID != 0 }

// hides reports whether a page has neither the filter of that name nor its ranking.
// On a shared page, a filter would confirm a guess at what the page keeps private.
func (s reportState) hides(filter string) bool {
	facet, ofLinks := analytics.FacetNamed(filter)
	switch {
	case filter == linkParam:
		return s.aboutOneLink()
	case !s.public:
		return false
	case ofLinks:
		return s.aboutOneLink() || facet == analytics.Tag
	}
	return filter == analytics.Names[clicks.Destination].Filter
}

// hidesSales holds for a link's shared page, whose address may have been published before the link had any.
func (s reportState) hidesSales() bool { return s.public && s.aboutOneLink() }

// scope is the bounds, narrowed to the link in the query.
func (s reportState) scope() analytics.Scope {
	scope := s.bounds
	if s.query.Has(linkParam) {
		// Anything but an id must find no link, and not all of them.
		if scope.LinkID = page.ParseID(s.query.Get(linkParam)); scope.LinkID == 0 {
			scope.LinkID = -1
		}
	}
	return scope
}

// with returns the state with one parameter changed. An empty value removes it.
func (s reportState) with(name, value string) reportState {
	s.query = maps.Clone(s.query)
	if value == "" {
		s.query.Del(name)
	} else {
		s.query.Set(name, value)
	}
	return s
}

func (s reportState) href() string {
	return (&url.URL{Path: s.path, RawQuery: s.query.Encode()}).String()
}

func (s reportState) filter() analytics.Filter { return analytics.ReadFilter(s.query) }

func (s reportState) request() analytics.Request {
	request := analytics.Request{Zone: s.now.Location().String(), Interval: analytics.Auto, Compare: true, Filter: s.filter()}
	request.From, request.To = s.dates()
	request.LineSales = s.measure().name == conversionsMeasure
	for _, value := range s.query[compareParam] {
		subject, _ := s.subjectOf(value)
		request.Lines = append(request.Lines, subject)
	}
	return request
}

// at is the same state on a route that serves both the workspace's page and a link's, and that another tab's switch must not mislead.
func (s reportState) at(path string) reportState {
	s = s.with(paths.WorkspaceParam, page.FormatID(s.bounds.WorkspaceID))
	if s.path = path; s.aboutOneLink() {
		s = s.with(linkParam, page.FormatID(s.bounds.LinkID))
	}
	return s
}
