package analytics

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"strconv"
	"time"

	"terse/app/clicks"
	"terse/internal/fault"
	"terse/internal/spreadsheet"
)

// The parts of a report that are not a dimension's breakdown.
const (
	SeriesPart = "series"
	LinksPart  = "links"
)

// Names are what a dimension is called in queries and files: Filter for one of its values, Part for its breakdown.
var Names = [clicks.Dimensions]struct{ Filter, Part string }{
	clicks.Country:     {"country", "countries"},
	clicks.Referrer:    {"referrer", "referrers"},
	clicks.Device:      {"device", "devices"},
	clicks.Browser:     {"browser", "browsers"},
	clicks.System:      {"system", "systems"},
	clicks.Destination: {"destination", "destinations"},
	clicks.Source:      {"source", "sources"},
	clicks.Region:      {"region", "regions"},
	clicks.City:        {"city", "cities"},
}

// CSVType is the media type of an Export.
const CSVType = spreadsheet.MediaType

// Export is one part of a report as a CSV file.
type Export struct {
	FileName string
	Content  []byte
}

// Export writes the series, or a breakdown with every one of its names.
func (s *Service) Export(ctx context.Context, scope Scope, request Request, part string) (Export, error) {
	request.AllRows, request.Compare = true, false
	report, err := s.Report(ctx, scope, request)
	if err != nil {
		return Export{}, err
	}
	records, err := report.records(part)
	if err != nil {
		return Export{}, err
	}
	var content bytes.Buffer
	err = csv.NewWriter(&content).WriteAll(records)
	name := fmt.Sprintf("terse-%s-%s-to-%s.csv", part, report.Period.From.Format(time.DateOnly), report.Period.To.Format(time.DateOnly))
	return Export{FileName: name, Content: content.Bytes()}, err
}

func (r *Report) records(part string) ([][]string, error) {
	switch part {
	case SeriesPart:
		records := [][]string{{"start", "clicks", "visitors", "bots"}}
		for _, point := range r.Series {
			records = append(records, []string{
				point.Start.Format(time.RFC3339), decimal(point.Clicks), decimal(point.Visitors), decimal(point.Bots),
			})
		}
		return records, nil
	case LinksPart:
		return rowRecords("link", r.Links), nil
	}
	for dimension, name := range Names {
		if name.Part == part {
			return rowRecords(name.Filter, r.Breakdowns[dimension]), nil
		}
	}
	return nil, fault.New(fault.Invalid,
		"The report must be series, links, countries, referrers, devices, browsers, systems, destinations or sources, not %.40q.", part).
		On("report")
}

func rowRecords(heading string, rows []Row) [][]string {
	records := [][]string{{heading, "clicks"}}
	for _, row := range rows {
		records = append(records, []string{spreadsheet.Guard(row.Name), decimal(row.Clicks)})
	}
	return records
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }
