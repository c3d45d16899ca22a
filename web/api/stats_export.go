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
	Report string `query:"report" enum:"series,links,countries,referrers,devices,browsers,systems,destinations,sources" default:"series"`
}

type csvFile struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (h *Handler) mountStatsExport() {
	operation(h, exporting("exportLinkStats", "/v1/urls/{code}/stats.csv", "Export a link's statistics"), func(c call, in *struct {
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
	operation(h, exporting("exportStats", "/v1/stats.csv", "Export the workspace's statistics"),
		func(c call, in *ExportQuery) (*csvFile, error) {
			return h.export(c, analytics.Scope{WorkspaceID: c.actor.WorkspaceID}, in)
		})
}

func exporting(id, path, summary string) huma.Operation {
	return huma.Operation{
		OperationID: id, Method: http.MethodGet, Path: path, Summary: summary, Tags: statsTag,
		Description: "The series, or a breakdown with all of its names. " +
			"Text that a spreadsheet would run as a formula gets an apostrophe before it.",
		Responses: map[string]*huma.Response{"200": {
			Description: "A CSV file with a row of headings.",
			Content:     map[string]*huma.MediaType{"text/csv": {Schema: &huma.Schema{Type: huma.TypeString}}},
		}},
	}
}

func (h *Handler) export(c call, scope analytics.Scope, q *ExportQuery) (*csvFile, error) {
	file, err := h.Analytics.Export(c, scope, q.request(), q.Report)
	if err != nil {
		return nil, err
	}
	return &csvFile{ContentType: analytics.CSVType, Disposition: page.Attachment(file.FileName), Body: file.Content}, nil
}
