package analytics

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/clicks"
	"terse/internal/dates"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
	"terse/web/page"
)

// The query of an analytics page. The filters are named by analytics.Names.
const (
	rangeParam = "range"
	fromParam  = "from"
	toParam    = "to"
	zoneParam  = "tz"
	chartParam = "chart"
	linkParam  = "link"
	// workspaceParam has page.RequireRole refuse a request once another tab has switched workspace.
	workspaceParam = "_workspace"
)

// preset is a range that ends today.
type preset struct {
	name, label string
	days        int
}

var (
	defaultPreset = preset{"", "30 days", 30}
	presets       = []preset{{"today", "Today", 1}, {"7d", "7 days", 7}, defaultPreset, {"90d", "90 days", 90}, {"1y", "Year", 365}}
)

// reportState is what an analytics page shows. All that a viewer can change of it is in query.
type reportState struct {
	path  string
	query url.Values
	scope analytics.Scope
	// now is in the viewer's zone.
	now time.Time
	// ranksLinks is set on the workspace's page, and linkCode while that is filtered by a link.
	ranksLinks bool
	linkCode   string
	// public keeps the workspace's tier out of the wording, and the destinations out of everything.
	public bool
}

func (h *Handler) readState(c echo.Context, path string, scope analytics.Scope, zone *time.Location) (state reportState, err error) {
	if name := c.QueryParam(zoneParam); name != "" {
		if zone, err = dates.Zone(name); err != nil {
			return state, err
		}
	}
	state = reportState{path: path, query: url.Values{}, scope: scope, now: h.Now().In(zone)}
	names := []string{rangeParam, fromParam, toParam, zoneParam, chartParam}
	for _, name := range analytics.Names {
		names = append(names, name.Filter)
	}
	for _, name := range names {
		state = state.with(name, c.QueryParam(name))
	}
	return state, nil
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

func (s reportState) forThePublic() reportState {
	s.public = true
	// A filter would confirm a guess at a destination.
	return s.with(analytics.Names[clicks.Destination].Filter, "")
}

func (s reportState) hides(dimension clicks.Dimension) bool {
	return s.public && dimension == clicks.Destination
}

func (s reportState) withoutRange() reportState {
	return s.with(rangeParam, "").with(fromParam, "").with(toParam, "")
}

func (s reportState) href() string {
	return (&url.URL{Path: s.path, RawQuery: s.query.Encode()}).String()
}

func (s reportState) custom() bool { return s.query.Has(fromParam) || s.query.Has(toParam) }

func (s reportState) preset() preset {
	if i := slices.IndexFunc(presets, func(p preset) bool { return p.name == s.query.Get(rangeParam) }); i >= 0 {
		return presets[i]
	}
	return defaultPreset
}

func (s reportState) request() analytics.Request {
	request := analytics.Request{
		From: s.query.Get(fromParam), To: s.query.Get(toParam), Zone: s.now.Location().String(), Interval: analytics.Auto, Compare: true,
	}
	if !s.custom() {
		year, month, day := s.now.Date()
		request.From = time.Date(year, month, day+1-s.preset().days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		request.To = s.now.Format(time.DateOnly)
	}
	for dimension, name := range analytics.Names {
		request.Filter[dimension] = s.query.Get(name.Filter)
	}
	return request
}

// rangeControls offers the presets, and a custom range that starts as the period shown.
func (s reportState) rangeControls(shown analytics.Period, problem ui.Problem) ([]analyticsviews.Choice, *analyticsviews.CustomRange) {
	var choices []analyticsviews.Choice
	var form *analyticsviews.CustomRange
	rest := s.withoutRange()
	for _, preset := range presets {
		choices = append(choices, analyticsviews.Choice{
			Label: preset.label, Href: rest.with(rangeParam, preset.name).href(), Current: !s.custom() && preset == s.preset(),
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

// scoped adds the workspace and the link to a query, for the routes that serve both the workspace's page and a link's.
func (s reportState) scoped(path string, query url.Values) string {
	query.Set(workspaceParam, page.FormatID(s.scope.WorkspaceID))
	if s.scope.LinkID != 0 {
		query.Set(linkParam, page.FormatID(s.scope.LinkID))
	}
	return path + "?" + query.Encode()
}
