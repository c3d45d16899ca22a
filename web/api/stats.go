package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/analytics"
	"terse/app/clicks"
)

// StatsQuery asks for a report.
type StatsQuery struct {
	ClickQuery
	Interval string `query:"interval" enum:"hour,day,week,month" default:"day"`
}

// Stats is a report. The series and each breakdown but tags add up to clicks.
type Stats struct {
	Clicks         int64          `json:"clicks"`
	Visitors       int64          `json:"visitors" doc:"Each link's distinct visitors for each UTC day, among these clicks, added up."`
	Bots           int64          `json:"bots" doc:"Visits by bots, which are not clicks. Only filters of links match them."`
	Conversions    int64          `json:"conversions" doc:"Those posted in the range, whenever their clicks were."`
	ConversionRate float64        `json:"conversion_rate" doc:"Conversions for each click, or 0 with no clicks."`
	Revenue        []StatsRevenue `json:"revenue" nullable:"false"`
	Series         []StatsPoint   `json:"series" nullable:"false"`
	Countries      []StatsRow     `json:"countries" nullable:"false"`
	Regions        []StatsRow     `json:"regions" nullable:"false"`
	Cities         []StatsRow     `json:"cities" nullable:"false"`
	Referrers      []StatsRow     `json:"referrers" nullable:"false"`
	Devices        []StatsRow     `json:"devices" nullable:"false"`
	Browsers       []StatsRow     `json:"browsers" nullable:"false"`
	Systems        []StatsRow     `json:"systems" nullable:"false"`
	Destinations   []StatsRow     `json:"destinations" nullable:"false" doc:"Where clicks were sent. Default stands for the links that had only one destination."`
	Sources        []StatsRow     `json:"sources" nullable:"false" doc:"Link, QR code for scans, or Pixel."`
	Links          []StatsRow     `json:"links" nullable:"false"`
	Tags           []StatsRow     `json:"tags" nullable:"false" doc:"A link counts under each of its tags."`
	Domains        []StatsRow     `json:"domains" nullable:"false"`
	UTMSources     []StatsRow     `json:"utm_sources" nullable:"false" doc:"From each link's long_url. (none) stands for the links that have no value."`
	UTMMediums     []StatsRow     `json:"utm_mediums" nullable:"false"`
	UTMCampaigns   []StatsRow     `json:"utm_campaigns" nullable:"false"`
	Events         []StatsRow     `json:"events" nullable:"false" doc:"Conversions by their event. These rows have no clicks."`
	Ignored        []string       `json:"ignored" nullable:"false" doc:"The query's names that are unknown, or repeated."`
}

// StatsRevenue is the conversions' amounts in one currency.
type StatsRevenue struct {
	Currency string `json:"currency" example:"USD"`
	Amount   int64  `json:"amount" doc:"In minor units."`
}

// StatsSales is left out where there are no conversions.
type StatsSales struct {
	Conversions int64          `json:"conversions,omitempty"`
	Revenue     []StatsRevenue `json:"revenue,omitempty" nullable:"false"`
}

// StatsPoint is one bucket of the series.
type StatsPoint struct {
	Start    time.Time `json:"start"`
	Clicks   int64     `json:"clicks"`
	Visitors int64     `json:"visitors" doc:"A visitor counts in each bucket that has a click of theirs."`
	StatsSales
}

// StatsRow is one line of a breakdown.
type StatsRow struct {
	Name   string `json:"name" doc:"Other is the names past the first hundred. Earlier is the clicks older than the tier keeps detail for."`
	Clicks int64  `json:"clicks"`
	Domain string `json:"domain,omitempty" doc:"Only in links, where name is the code."`
	Title  string `json:"title,omitempty" doc:"Only in links."`
	StatsSales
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
	}, func(c call, in *struct {
		StatsQuery
		DomainFilter
	},
	) (*statsAnswer, error) {
		return h.stats(c, c.workspaceScope(), &in.StatsQuery)
	})
	h.mountStatsExport()
	h.mountClicks()
	h.mountConversions()
	h.mountStatsSharing()
	h.mountReportSharing()
}

func (q *StatsQuery) request(c call, scope analytics.Scope) analytics.Request {
	request := q.ClickQuery.request(c, scope)
	request.Interval = analytics.Interval(q.Interval)
	return request
}

func (h *Handler) stats(c call, scope analytics.Scope, q *StatsQuery) (*statsAnswer, error) {
	report, err := h.Analytics.Report(c, scope, q.request(c, scope))
	if err != nil {
		return nil, err
	}
	by := func(dimension clicks.Dimension) []StatsRow { return statsRows(report.Breakdowns[dimension]) }
	of := func(facet analytics.Facet) []StatsRow { return statsRows(report.Facets[facet]) }
	stats := Stats{
		Clicks: report.Clicks, Visitors: report.Visitors, Bots: report.Bots, Ignored: c.ignored("interval"),
		Conversions: report.Conversions, Revenue: salesOf(report.Sales).Revenue,
		Countries: by(clicks.Country), Regions: by(clicks.Region), Cities: by(clicks.City), Referrers: by(clicks.Referrer),
		Devices: by(clicks.Device), Browsers: by(clicks.Browser), Systems: by(clicks.System),
		Destinations: by(clicks.Destination), Sources: by(clicks.Source), Links: statsRows(report.Links), Events: statsRows(report.Events),
		Tags: of(analytics.Tag), Domains: of(analytics.Domain),
		UTMSources: of(analytics.UTMSource), UTMMediums: of(analytics.UTMMedium), UTMCampaigns: of(analytics.UTMCampaign),
	}
	if report.Clicks > 0 {
		stats.ConversionRate = float64(report.Conversions) / float64(report.Clicks)
	}
	for _, point := range report.Series {
		stats.Series = append(stats.Series,
			StatsPoint{Start: point.Start, Clicks: point.Clicks, Visitors: point.Visitors, StatsSales: salesOf(point.Sales)})
	}
	return &statsAnswer{Body: stats}, nil
}

func statsRows(rows []analytics.Row) []StatsRow {
	given := make([]StatsRow, len(rows))
	for i, row := range rows {
		given[i] = StatsRow{Name: row.Name, Clicks: row.Clicks, Domain: row.Link.Domain, Title: row.Link.Title, StatsSales: salesOf(row.Sales)}
	}
	return given
}

func salesOf(sales analytics.Sales) StatsSales {
	given := StatsSales{Conversions: sales.Conversions, Revenue: []StatsRevenue{}}
	for _, currency := range sales.Revenue.Currencies() {
		given.Revenue = append(given.Revenue, StatsRevenue{Currency: currency, Amount: sales.Revenue[currency]})
	}
	return given
}
