package api

import (
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/importexport"
	"terse/internal/fault"
	"terse/internal/spreadsheet"
	"terse/models"
	"terse/web/page"
)

// ImportsPath reads its own body, which is a file.
const ImportsPath = "/v1/imports"

// listedRemarks keeps the answer small enough to poll.
const listedRemarks = 10_000

// Import is an import as the API gives it.
type Import struct {
	ID            int64               `json:"id"`
	Status        models.ImportStatus `json:"status" enum:"preview,running,done,failed" doc:"Only an import from the dashboard waits in preview."`
	Error         string              `json:"error,omitempty" doc:"Why it failed. The links made by then stay."`
	Rows          int                 `json:"rows" doc:"The rows in the file. When it is done, this is created plus skipped_count."`
	Created       int                 `json:"created"`
	SkippedCount  int                 `json:"skipped_count"`
	Skipped       []RowRemark         `json:"skipped" nullable:"false" doc:"The rows that made no link, with those that had one already. With changed, the first 10,000; report.csv has all."`
	Changed       []RowRemark         `json:"changed" nullable:"false" doc:"The rows whose link differs from them, such as by a shortened expiry."`
	UnreadColumns []string            `json:"unread_columns" nullable:"false" doc:"The columns or keys that are left out."`
	Notes         []string            `json:"notes" nullable:"false" doc:"What else was left out or assumed, such as another sheet."`
	CreatedAt     time.Time           `json:"created_at"`
}

// RowRemark says what became of a row.
type RowRemark struct {
	Row    int    `json:"row" doc:"As a spreadsheet numbers it, so the first beneath the headings is 2."`
	Reason string `json:"reason"`
}

// ImportQuery says how to read a file's dates.
type ImportQuery struct {
	DateOrder string `query:"date_order" enum:"dmy,mdy" doc:"Settles dates such as 1/10/2028, in a column whose other dates do not."`
}

// LinkExportQuery chooses the links and a format.
type LinkExportQuery struct {
	LinkFilter
	Format importexport.Format `query:"format" enum:"csv,json" default:"csv"`
}

type oneImport struct{ Body Import }

func (h *Handler) mountImports() {
	route := func(id, method, path, summary string, status int) huma.Operation {
		return huma.Operation{
			OperationID: id, Method: method, Path: path, Summary: summary, DefaultStatus: status, Tags: []string{"Import and export"},
		}
	}
	file := &huma.MediaType{Schema: binary()}

	start := route("startImport", http.MethodPost, ImportsPath, "Import a file of links", http.StatusAccepted)
	start.Description = aboutImports
	start.RequestBody = &huma.RequestBody{
		Description: "CSV, xlsx, JSON or a list of URLs, whatever the Content-Type says. 50 MiB and 200,000 rows at most.",
		Content:     map[string]*huma.MediaType{"application/octet-stream": file},
	}
	operation(h, start, h.startImport)
	operation(h, route("getImport", http.MethodGet, ImportsPath+"/{id}", "Follow an import", http.StatusOK), h.getImport)
	operation(h, route("stopImport", http.MethodPost, ImportsPath+"/{id}/stop", "Stop an import", http.StatusNoContent),
		func(c call, in *Numbered) (*struct{}, error) {
			return nil, h.ImportExport.Stop(c, c.actor, in.ID)
		})

	report := route("getImportReport", http.MethodGet, ImportsPath+"/{id}/report.csv",
		"Download the rows that were skipped or changed", http.StatusOK)
	report.Responses = map[string]*huma.Response{
		"200": {Description: "Each row with its reason.", Content: map[string]*huma.MediaType{"text/csv": file}},
	}
	operation(h, report, func(c call, in *Numbered) (*huma.StreamResponse, error) {
		imp, err := h.ImportExport.Get(c, c.actor, in.ID)
		if err != nil {
			return nil, err
		}
		return h.download(c, spreadsheet.MediaType, imp.ReportName(), func(to io.Writer) error {
			return h.ImportExport.WriteRemarks(c, c.actor, imp, to)
		}), nil
	})

	export := route("exportLinks", http.MethodGet, "/v1/export", "Export the workspace's links", http.StatusOK)
	export.Description = "The file holds each password's hash, so that the link stays locked when it is imported. " +
		"A viewer or a read-only key gets `withheld` there. " + namesIgnored
	export.Responses = map[string]*huma.Response{"200": {
		Description: "A file that can be imported again.", Content: map[string]*huma.MediaType{"text/csv": file, "application/json": file},
	}}
	operation(h, export, func(c call, in *LinkExportQuery) (*huma.StreamResponse, error) {
		c.nameIgnoredBesideFilter("format")
		return h.download(c, in.Format.MediaType(), in.Format.FileName(h.Now()), func(to io.Writer) error {
			return h.ImportExport.Export(c, c.actor, in.Format, in.query(), to)
		}), nil
	})
}

func (h *Handler) download(c call, mediaType, fileName string, write func(io.Writer) error) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(huma.Context) {
		if err := page.Download(c.echo, h.Log, mediaType, fileName, write); err != nil {
			c.echo.Error(err)
		}
	}}
}

func (h *Handler) startImport(c call, in *ImportQuery) (*oneImport, error) {
	var imp *importexport.Import
	err := page.Receive(c.echo, importexport.MaxBytes, importexport.ErrTooLarge, func() (err error) {
		imp, err = h.ImportExport.Upload(c, c.actor, importexport.Upload{Content: c.echo.Request().Body, DateOrder: in.DateOrder})
		return err
	})
	if refusal, refused := fault.As(err); refused && refusal.Field == importexport.FieldDateOrder {
		return nil, fault.New(refusal.Kind, "%s Send the file again with ?date_order=dmy or ?date_order=mdy.", refusal).On(refusal.Field)
	}
	if err != nil {
		return nil, err
	}
	return &oneImport{importOf(imp)}, nil
}

func (h *Handler) getImport(c call, in *Numbered) (*oneImport, error) {
	imp, err := h.ImportExport.Get(c, c.actor, in.ID)
	if err != nil {
		return nil, err
	}
	given := importOf(imp)
	for remark, err := range h.ImportExport.Remarks(c, imp) {
		if err != nil {
			return nil, err
		}
		list := &given.Skipped
		if remark.Outcome == importexport.Changed {
			list = &given.Changed
		}
		if *list = append(*list, RowRemark{Row: remark.Number, Reason: remark.Reason}); len(given.Skipped)+len(given.Changed) == listedRemarks {
			break
		}
	}
	return &oneImport{given}, nil
}

func importOf(imp *importexport.Import) Import {
	return Import{
		ID: imp.ID, Status: imp.Status, Error: imp.Failure, Rows: imp.Total, Created: imp.Created, SkippedCount: imp.Skipped + imp.Present,
		Skipped: []RowRemark{}, Changed: []RowRemark{}, UnreadColumns: imp.Layout.Unread(), Notes: imp.Layout.Notes(),
		CreatedAt: imp.CreatedAt.UTC(),
	}
}
