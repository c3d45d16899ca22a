package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/analytics"
	"terse/app/clicks"
)

// StatsQuery chooses a range and narrows its clicks.
type StatsQuery struct {
	From        string `query:"from" doc:"The first day, as 2028-10-25. The default makes the range 30 days long."`
	To          string `query:"to" doc:"The last day, which is included. The default is today."`
	Zone        string `query:"tz" doc:"The IANA time zone in which days are cut. The default is UTC."`
	Interval    string `query:"interval" enum:"hour,day,week,month" default:"day"`
	Country     string `query:"country" doc:"A name from countries, such as DE."`
	Referrer    string `query:"referrer" doc:"A name from referrers."`
	Device      string `query:"device" doc:"A name from devices."`
	Browser     string `query:"browser" doc:"A name from browsers."`
	System      string `query:"system" doc:"A name from systems."`
	Destination string `query:"destination" doc:"A name from destinations."`
	Source      string `query:"source" doc:"A name from sources."`
}

// Stats is a report. The series and each breakdown add up to clicks.
type Stats struct {
	Clicks       int64        `json:"clicks"`
	Visitors     int64        `json:"visitors" doc:"Each link's distinct visitors for each UTC day, added up."`
	Bots         int64        `json:"bots" doc:"Visits by bots, which are not clicks. No filter matches them."`
	Series       []StatsPoint `json:"series" nullable:"false"`
	Countries    []StatsRow   `json:"countries" nullable:"false"`
	Referrers    []StatsRow   `json:"referrers" nullable:"false"`
	Devices      []StatsRow   `json:"devices" nullable:"false"`
	Browsers     []StatsRow   `json:"browsers" nullable:"false"`
	Systems      []StatsRow   `json:"systems" nullable:"false"`
	Destinations []StatsRow   `json:"destinations" nullable:"false" doc:"Where clicks were sent. Default stands for the links that had only one destination."`
	Sources      []StatsRow   `json:"sources" nullable:"false" doc:"Link, or QR code for scans."`
	Links        []StatsRow   `json:"links" nullable:"false"`
}

// StatsPoint is one bucket of the series.
type StatsPoint struct {
	Start    time.Time `json:"start"`
	Clicks   int64     `json:"clicks"`
	Visitors int64     `json:"visitors"`
}

// StatsRow is one line of a breakdown.
type StatsRow struct {
	Name   string `json:"name" doc:"Other is the names past the first hundred. Earlier is the clicks older than the tier keeps detail for."`
	Clicks int64  `json:"clicks"`
}

type statsAnswer struct{ Body Stats }

var statsTag = []string{"Statistics"}

func (h *Handler) mountStats() {
	operation(h, huma.Operation{
		OperationID: "getLinkStats", Method: http.MethodGet, Path: "/v1/urls/{code}/stats", Summary: "Get a link's statistics", Tags: statsTag,
	}, func(c call, in *struct {
		LinkName
		StatsQuery
	},
	) (*statsAnswer, error) {
		link, err := h.linkScope(c, &in.LinkName)
		if err != nil {
			return nil, err
		}
		return h.stats(c, link, &in.StatsQuery)
	})
	operation(h, huma.Operation{
		OperationID: "getStats", Method: http.MethodGet, Path: "/v1/stats", Summary: "Get the workspace's statistics", Tags: statsTag,
	}, func(c call, in *StatsQuery) (*statsAnswer, error) {
		return h.stats(c, analytics.Scope{WorkspaceID: c.actor.WorkspaceID}, in)
	})
	h.mountStatsExport()
	h.mountStatsSharing()
}

func (h *Handler) linkScope(c call, name *LinkName) (analytics.Scope, error) {
	link, err := h.find(c, name)
	if err != nil {
		return analytics.Scope{}, err
	}
	return analytics.Scope{WorkspaceID: link.WorkspaceID, LinkID: link.ID}, nil
}

func (q *StatsQuery) request() analytics.Request {
	return analytics.Request{
		From: q.From, To: q.To, Zone: q.Zone, Interval: analytics.Interval(q.Interval),
		Filter: clicks.Profile{
			clicks.Country: q.Country, clicks.Referrer: q.Referrer, clicks.Device: q.Device, clicks.Browser: q.Browser, clicks.System: q.System,
			clicks.Destination: q.Destination, clicks.Source: q.Source,
		},
	}
}

func (h *Handler) stats(c call, scope analytics.Scope, q *StatsQuery) (*statsAnswer, error) {
	report, err := h.Analytics.Report(c, scope, q.request())
	if err != nil {
		return nil, err
	}
	stats := Stats{
		Clicks: report.Clicks, Visitors: report.Visitors, Bots: report.Bots,
		Countries: statsRows(report.Breakdowns[clicks.Country]), Referrers: statsRows(report.Breakdowns[clicks.Referrer]),
		Devices: statsRows(report.Breakdowns[clicks.Device]), Browsers: statsRows(report.Breakdowns[clicks.Browser]),
		Systems: statsRows(report.Breakdowns[clicks.System]), Links: statsRows(report.Links),
		Destinations: statsRows(report.Breakdowns[clicks.Destination]), Sources: statsRows(report.Breakdowns[clicks.Source]),
	}
	for _, point := range report.Series {
		stats.Series = append(stats.Series, StatsPoint{Start: point.Start, Clicks: point.Clicks, Visitors: point.Visitors})
	}
	return &statsAnswer{Body: stats}, nil
}

func statsRows(rows []analytics.Row) []StatsRow {
	given := make([]StatsRow, len(rows))
	for i, row := range rows {
		given[i] = StatsRow{Name: row.Name, Clicks: row.Clicks}
	}
	return given
}
