package importexport

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strconv"

	"terse/app/access"
	"terse/internal/spreadsheet"
	"terse/models"
)

// Outcome is what became of a row. It is empty for one that became a link just as it stood.
type Outcome string

// A Changed row became a link, though not quite as it stood. A Present row had its link already.
const (
	Skipped Outcome = "skipped"
	Present Outcome = "already here"
	Changed Outcome = "changed"
)

// Remark is a row that its owner should hear about.
type Remark struct {
	spreadsheet.Row
	Outcome Outcome `json:"o"`
	Reason  string  `json:"r"`
}

// Remarks reads an import's remarks in the order of its rows. It holds no connection between them.
func (s *Service) Remarks(ctx context.Context, imp *Import) iter.Seq2[Remark, error] {
	const batchesPerRead = 10
	return func(yield func(Remark, error) bool) {
		for after, more := -1, true; more; {
			var batches []models.ImportBatch
			err := s.db.Read(ctx).Where("import_id = ? AND position > ? AND position < ?", imp.ID, after, imp.Handled()).
				Order("position").Limit(batchesPerRead).Find(&batches).Error
			var remarks []Remark
			for _, batch := range batches {
				var some []Remark
				err = cmp.Or(err, json.Unmarshal([]byte(batch.Content), &some))
				remarks, after = append(remarks, some...), batch.Position
			}
			if err != nil {
				yield(Remark{}, err)
				return
			}
			for _, remark := range remarks {
				if !yield(remark, nil) {
					return
				}
			}
			more = len(batches) == batchesPerRead
		}
	}
}

// WriteRemarks writes them as CSV with each row's own cells, so that the file can be corrected and imported.
func (s *Service) WriteRemarks(ctx context.Context, actor access.Actor, imp *Import, to io.Writer) error {
	if err := actor.Require(access.EditLinks); err != nil {
		return err
	}
	out := spreadsheet.NewWriter(to)
	if err := out.Write(append([]string{"row", "outcome", "reason"}, imp.Layout.mappedHeadings()...)...); err != nil {
		return err
	}
	for remark, err := range s.Remarks(ctx, imp) {
		if err == nil {
			cells := imp.Layout.reported(remark.Row, seesPasswords(actor))
			err = out.Write(append([]string{strconv.Itoa(remark.Number), string(remark.Outcome), remark.Reason}, cells...)...)
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

// reported gives a row's cells so that CSV means the same by them.
func (l Layout) reported(row spreadsheet.Row, passwords bool) []string {
	cells := make([]string, max(len(row.Cells), len(l.Columns)))
	copy(cells, row.Cells)
	for i, column := range l.Columns {
		switch {
		case fieldOf(column.Heading) == PasswordHash && !saysNothing(cells[i]) && !passwords:
			cells[i] = withheld
		case column.Field == URL || column.Field == Fallback:
			var known bool
			if cells[i], known = addressIn(row, i); !known {
				cells[i] = "Unread hyperlink: " + cells[i]
			}
		}
	}
	return cells
}

// ReportName is what the file from WriteRemarks is called.
func (imp *Import) ReportName() string { return fmt.Sprintf("terse-import-%d-report.csv", imp.ID) }
