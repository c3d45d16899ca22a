package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/analytics"
	"terse/web/page"
)

// ExportQuery chooses one part of a report.
type ExportQuery struct {
	StatsQuery
	Report string `query:"report" enum:"series,links,countries,referrers,devices,browsers,systems,destinations,sources,regions,cities,tags,domains,utm_sources,utm_mediums,utm_campaigns,events,hours" default:"series" doc:"The part to export."`
}

type csvFile struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (h *Handler) mountStatsExport() {
	const about = "The series, or a breakdown with all of its names."
	operation(h, exporting("exportLinkStats", "/v1/urls/{code}/stats.csv", "Export a link's statistics", about), func(c call, in *struct {
		LinkName
		ExportQuery
	},
	) (*csvFile, error) {
		link, err := h.linkScope(c, &in.LinkName)
		if err != nil {
			return nil, err
		}
		return h.export(c, link, &in.ExportQuery)
	})
	operation(h, exporting("exportStats", "/v1/stats.csv", "Export the workspace's statistics", about), func(c call, in *struct {
		ExportQuery
		DomainFilter
	},
	) (*csvFile, error) {
		return h.export(c, c.workspaceScope(), &in.ExportQuery)
	})
}

func exporting(id, path, summary, about string) huma.Operation {
	return huma.Operation{
		OperationID: id, Method: http.MethodGet, Path: path, Summary: summary, Tags: statsTag,
		Description: about + " Text that a spreadsheet would run as a formula gets an apostrophe before it. " +
			namesIgnored,
		Responses: map[string]*huma.Response{"200": {
			Description: "A CSV file with a row of headings.",
			Content:     map[string]*huma.MediaType{"text/csv": {Schema: &huma.Schema{Type: huma.TypeString}}},
		}},
	}
}

func (h *Handler) export(c call, scope analytics.Scope, q *ExportQuery) (*csvFile, error) {
	file, err := h.Analytics.Export(c, scope, q.request(c, scope), q.Report, analytics.Screen{})
	if err != nil {
		return nil, err
	}
	page.NameIgnored(c.echo, c.ignored("interval", "report"))
	return &csvFile{ContentType: analytics.CSVType, Disposition: page.Attachment(file.FileName), Body: file.Content}, nil
}
