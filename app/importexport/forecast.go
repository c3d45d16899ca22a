package importexport

import (
	"context"
	"regexp"
	"slices"

	"terse/app/access"
	"terse/app/links"
	"terse/internal/spreadsheet"
	"terse/models"
)

// A forecast is made for each view of a preview, so it stops at the batch that reaches one of these.
const (
	forecastRows  = 10_000
	forecastBytes = 8 << 20
)

// Forecast is what would become of an import's rows, as far as can be told without trying.
type Forecast struct {
	// Rows counts those that were tried, from the top.
	Rows int
	// New holds those of them that would count against the quota, in their order.
	New     []NewLink
	Samples []Sample
	// Kinds gathers the rows that would be remarked on, with the skipped ones first.
	Kinds []RemarkKind
	Notes []string
}

// NewLink is a row that would make a live link.
type NewLink struct {
	Row int
	links.Expected
	Destination string
}

// Sample is one of the first rows, as it would be imported.
type Sample struct {
	Remark
	Link links.ImportRequest
	// ShortURL ends at the slash if the code would be generated.
	ShortURL string
}

// RemarkKind is the first of the Rows that get the same remark but for its particulars.
type RemarkKind struct {
	Remark
	Rows int
}

// Forecast tries the rows of an import that has not started, and gives the first few as samples.
func (s *Service) Forecast(ctx context.Context, actor access.Actor, tier models.Tier, imp *Import, samples int) (*Forecast, error) {
	if err := actor.Require(access.EditLinks); err != nil {
		return nil, err
	}
	rows, err := s.firstRows(ctx, imp)
	if err != nil {
		return nil, err
	}
	reader, err := newRowReader(imp.Layout)
	if err != nil {
		return nil, err
	}
	requests, remarks := reader.readAll(rows)
	expected, err := s.links.Forecast(ctx, actor, tier, requests)
	if err != nil {
		return nil, err
	}
	forecast, results := &Forecast{Rows: len(rows)}, make([]links.ImportResult, len(expected))
	readable := slices.DeleteFunc(slices.Clone(remarks), func(remark Remark) bool { return remark.Outcome == Skipped })
	for i, one := range expected {
		if results[i] = one.ImportResult; one.TakesSlot {
			forecast.New = append(forecast.New, NewLink{Row: readable[i].Number, Expected: one, Destination: requests[i].LongURL})
		}
	}
	outcomes, layout := withResults(remarks, results), imp.Layout
	for i, row := range rows[:min(samples, len(rows))] {
		sample := Sample{Remark: outcomes[i]}
		if sample.Link, _, _ = reader.read(row); remarks[i].Outcome != Skipped {
			sample.ShortURL, expected = expected[0].ShortURL, expected[1:]
		}
		forecast.Samples = append(forecast.Samples, sample)
	}
	layout.noteMoves(results)
	forecast.Kinds, forecast.Notes = kindsOf(outcomes), layout.Notes()
	return forecast, nil
}

func (s *Service) firstRows(ctx context.Context, imp *Import) (rows []spreadsheet.Row, err error) {
	for size := 0; len(rows) < min(imp.Total, forecastRows) && size < forecastBytes; {
		batch, err := s.batchAt(ctx, imp.ID, len(rows))
		if err != nil || len(batch) == 0 {
			return rows, err
		}
		for _, row := range batch {
			rows, size = append(rows, row), size+row.Size()
		}
	}
	return rows, nil
}

var particulars = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\d+ \pL+ \d{4}, [\d:]+|already here, as \S+`)

func kindsOf(remarks []Remark) (kinds []RemarkKind) {
	index := map[string]int{}
	for _, outcome := range []Outcome{Skipped, Changed, Present} {
		for _, remark := range remarks {
			if remark.Outcome != outcome {
				continue
			}
			key := string(outcome) + particulars.ReplaceAllString(remark.Reason, "")
			if _, known := index[key]; !known {
				index[key], kinds = len(kinds), append(kinds, RemarkKind{Remark: remark})
			}
			kinds[index[key]].Rows++
		}
	}
	return kinds
}
