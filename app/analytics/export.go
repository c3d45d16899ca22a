package analytics

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"terse/app/clicks"
	"terse/internal/fault"
	"terse/internal/money"
	"terse/internal/spreadsheet"
)

// The parts of a report that are not the breakdown of a dimension or a facet.
const (
	SeriesPart = "series"
	LinksPart  = "links"
	EventsPart = "events"
	HoursPart  = "hours"
)

// CSVType is the media type of an Export.
const CSVType = spreadsheet.MediaType

// Export is one part of a report as a CSV file.
type Export struct {
	FileName string
	Content  []byte
}

// Parts lists what can be exported.
func Parts() []string {
	parts := []string{SeriesPart, LinksPart}
	for _, name := range append(FacetNames[:], Names[:]...) {
		parts = append(parts, name.Part)
	}
	return append(parts, EventsPart, HoursPart)
}

// Screen is how a page shows a report, for an export that is to agree with it. Its zero value changes nothing.
type Screen struct {
	// CountryNames adds a column of the names that the page has for countries.
	CountryNames bool
	// Points is the part of a series that the page draws.
	Points func([]Point) []Point
	// LineName heads a compared line's column, and Measure is what it holds.
	LineName func(Line) string
	Measure  func(Totals) int64
}

// Export writes the series, or a breakdown with every one of its names.
func (s *Service) Export(ctx context.Context, scope Scope, request Request, part string, screen Screen) (Export, error) {
	request.AllRows, request.Compare = true, false
	report, err := s.Report(ctx, scope, request)
	if err != nil {
		return Export{}, err
	}
	records, err := report.records(part, screen)
	if err != nil {
		return Export{}, err
	}
	var content bytes.Buffer
	err = csv.NewWriter(&content).WriteAll(records)
	return Export{FileName: report.Period.fileName(part), Content: content.Bytes()}, err
}

func (p Period) fileName(part string) string {
	return fmt.Sprintf("terse-%s-%s-to-%s.csv", part, p.From.Format(time.DateOnly), p.To.Format(time.DateOnly))
}

func (r *Report) records(part string, screen Screen) ([][]string, error) {
	switch part {
	case SeriesPart:
		return r.seriesRecords(screen), nil
	case HoursPart:
		return r.hourRecords(), nil
	case EventsPart:
		return r.eventRecords(), nil
	case LinksPart:
		return r.rowRecords("link", r.Links,
			column{"title", func(row Row) string { return row.Link.Title }}, column{"domain", func(row Row) string { return row.Link.Domain }}), nil
	}
	for facet, name := range FacetNames {
		if name.Part == part {
			return r.rowRecords(name.Filter, r.Facets[facet]), nil
		}
	}
	for dimension, name := range Names {
		var more []column
		if clicks.Dimension(dimension) == clicks.Country && screen.CountryNames {
			more = append(more, column{"name", func(row Row) string { return CountryName(row.Name) }})
		}
		if name.Part == part {
			return r.rowRecords(name.Filter, r.Breakdowns[dimension], more...), nil
		}
	}
	return nil, fault.New(fault.Invalid, "The report must be %s, not %.40q.", english.WordSeries(Parts(), "or"), part).On("report")
}

func (r *Report) seriesRecords(screen Screen) [][]string {
	headings, points := append([]string{"start", "clicks", "visitors", "bots"}, r.salesHeadings()...), r.Series
	for _, line := range r.Lines {
		headings = append(headings, spreadsheet.Guard(screen.LineName(line)))
	}
	if screen.Points != nil {
		points = screen.Points(points)
	}
	records := [][]string{headings}
	for i, point := range points {
		record := []string{point.Start.Format(time.RFC3339), decimal(point.Clicks), decimal(point.Visitors), decimal(point.Bots)}
		record = append(record, r.salesCells(point.Sales)...)
		for _, line := range r.Lines {
			record = append(record, decimal(screen.Measure(line.Series[i].Totals)))
		}
		records = append(records, record)
	}
	return records
}

func (r *Report) eventRecords() [][]string {
	records := [][]string{append([]string{"event"}, r.salesHeadings()...)}
	for _, row := range r.Events {
		records = append(records, append([]string{spreadsheet.Guard(row.Name)}, r.salesCells(row.Sales)...))
	}
	return records
}

func (r *Report) hourRecords() [][]string {
	records := [][]string{{"weekday", "hour", "clicks"}}
	for weekday, hours := range r.Hours {
		for hour, count := range hours {
			records = append(records, []string{Weekday(weekday).String(), strconv.Itoa(hour), decimal(count)})
		}
	}
	return records
}

// Weekday is that of a row of Hours.
func Weekday(row int) time.Weekday { return time.Weekday((row + 1) % 7) }

// column follows a breakdown's name and clicks, which programs may read by position.
type column struct {
	heading string
	of      func(Row) string
}

func (r *Report) rowRecords(heading string, rows []Row, more ...column) [][]string {
	headings := []string{heading, "clicks"}
	for _, column := range more {
		headings = append(headings, column.heading)
	}
	records := [][]string{append(headings, r.salesHeadings()...)}
	for _, row := range rows {
		record := []string{spreadsheet.Guard(row.Name), decimal(row.Clicks)}
		for _, column := range more {
			record = append(record, spreadsheet.Guard(column.of(row)))
		}
		records = append(records, append(record, r.salesCells(row.Sales)...))
	}
	return records
}

// salesHeadings is empty for a report with no conversions. Each currency has a column, in its main unit.
func (r *Report) salesHeadings() (headings []string) {
	if r.Conversions > 0 {
		headings = append(headings, "conversions")
	}
	for _, currency := range r.Revenue.Currencies() {
		headings = append(headings, "revenue_"+strings.ToLower(currency))
	}
	return headings
}

func (r *Report) salesCells(sales Sales) (cells []string) {
	if r.Conversions > 0 {
		cells = append(cells, decimal(sales.Conversions))
	}
	for _, currency := range r.Revenue.Currencies() {
		cells = append(cells, money.Plain(sales.Revenue[currency], currency))
	}
	return cells
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }
