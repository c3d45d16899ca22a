package analytics

import (
	"context"
	"encoding/csv"
	"io"

	"terse/app/clicks"
	"terse/internal/spreadsheet"
)

const (
	// exportedAtOnce bounds the memory of an export, and how long each of its snapshots lasts.
	exportedAtOnce = 20_000
	exportsAtOnce  = 2
)

// LoggedDimensions is the order in which the log gives a click's names.
var LoggedDimensions = []clicks.Dimension{
	clicks.Country, clicks.Region, clicks.City, clicks.Referrer, clicks.Device, clicks.Browser, clicks.System,
	clicks.Destination, clicks.Source,
}

// LogFile is the whole log as CSV, newest first.
type LogFile struct {
	FileName string
	// Write streams it. It refuses before the first byte, and holds no snapshot while it waits for a slow reader.
	Write func(ctx context.Context, to io.Writer) error
}

// ExportLog is Log without pages.
func (s *Service) ExportLog(scope Scope, request Request) (LogFile, error) {
	period, err := s.logPeriod(request)
	return LogFile{period.fileName("clicks"), func(ctx context.Context, to io.Writer) error {
		return s.writeLog(ctx, scope, request.Filter, period, to)
	}}, err
}

func (s *Service) writeLog(ctx context.Context, scope Scope, filter Filter, period Period, to io.Writer) error {
	if err := s.exports.Enter(scope.WorkspaceID); err != nil {
		return err
	}
	defer s.exports.Leave(scope.WorkspaceID)
	file := csv.NewWriter(to)
	_ = file.Write(logHeadings()) // It waits in the buffer for the first page.
	for from := &newest; from != nil; {
		var page []LoggedClick
		start := *from
		err := s.read(ctx, s.db.Report, scope, filter, func(src *source) (err error) {
			page, from, err = src.logPage(period.span(), start, exportedAtOnce)
			return err
		})
		if err != nil {
			return err
		}
		if err := writeClicks(file, page, period); err != nil {
			return err
		}
	}
	return nil
}

func logHeadings() []string {
	headings := []string{"time", "code"}
	for _, dimension := range LoggedDimensions {
		headings = append(headings, Names[dimension].Filter)
	}
	return append(headings, "domain", "title")
}

func writeClicks(file *csv.Writer, page []LoggedClick, period Period) error {
	const toTheMillisecond = "2006-01-02T15:04:05.000Z07:00"
	var record []string
	for i := range page {
		click := &page[i]
		record = append(record[:0], click.At.In(period.Zone).Format(toTheMillisecond), spreadsheet.Guard(click.Link.Code))
		for _, dimension := range LoggedDimensions {
			record = append(record, spreadsheet.Guard(click.Name(dimension)))
		}
		record = append(record, spreadsheet.Guard(click.Link.Domain), spreadsheet.Guard(click.Link.Title))
		if err := file.Write(record); err != nil {
			return err
		}
	}
	file.Flush()
	return file.Error()
}
