package importexport

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"terse/app/access"
	"terse/app/clicks"
	"terse/app/clicks/folding"
	"terse/internal/dates"
	"terse/internal/fault"
	"terse/internal/spreadsheet"
	"terse/models"
)

// importClicks is importLinks for a click log. A row is Created if its click is counted, and Present if it had been.
func (s *Service) importClicks(
	ctx context.Context, actor access.Actor, imp *Import, rows []spreadsheet.Row,
) (after models.Import, err error) {
	keywords := make([]string, len(rows))
	for i, row := range rows {
		keywords[i] = row.Cell(logKeyword)
	}
	named, err := s.links.Named(ctx, actor, keywords)
	if err != nil {
		return after, err
	}
	var history []folding.Past
	var skipped []Remark
	for _, row := range rows {
		if past, err := s.readClick(imp.Layout, row, named[row.Cell(logKeyword)]); err == nil {
			history = append(history, past)
		} else {
			row.Cells = row.Cells[:min(len(row.Cells), storedVisitor)]
			skipped = append(skipped, Remark{Row: row, Outcome: Skipped, Reason: err.Error()})
		}
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		added, err := s.links.AddHistory(tx, actor.WorkspaceID, history)
		if err != nil {
			return err
		}
		remarks := make([]Remark, len(history), len(rows))
		for i := added; i < len(history); i++ {
			remarks[i].Outcome = Present
		}
		after, err = record(tx, imp.Import, append(remarks, skipped...))
		return err
	})
	return after, err
}

// readClick reads a stored row, whose keyword leads to these links.
func (s *Service) readClick(layout Layout, row spreadsheet.Row, linkIDs []int64) (past folding.Past, err error) {
	refuse := func(format string, args ...any) (folding.Past, error) {
		return past, fault.New(fault.Invalid, format, args...)
	}
	switch {
	case row.Broken:
		return refuse("The row has too many cells, or a stray quotation mark, which may have taken in the rows after it.")
	case len(row.Cells) == 0:
		return refuse("Its click_id is not a whole number.")
	case len(linkIDs) == 0:
		return refuse("No link is named %.130q here. Import the links first, and send the log again.", row.Cell(logKeyword))
	case len(linkIDs) > 1:
		return refuse("Links on several of this workspace’s domains are named %.130q. Delete the wrong one, and send the log again.",
			row.Cell(logKeyword))
	}
	// YOURLS logs in UTC, whatever zone it shows.
	saved, err := dates.ParseSaved(row.Cell(logTime), time.UTC, cmp.Or(layout.Columns[logTime].order(), layout.DateOrder))
	if err != nil {
		return refuse("Its time cannot be read. %s", err)
	} else if !folding.Plausible(saved.Start, s.db.Now()) {
		return refuse("Its time, %.40q, cannot be right.", row.Cell(logTime))
	}
	id, _ := strconv.ParseInt(row.Cell(logID), 10, 64)
	past = folding.Past{ImportedVisit: models.ImportedVisit{LinkID: linkIDs[0], Mark: -id}, At: saved.Start}
	if number, err := strconv.ParseUint(row.Cell(storedVisitor), 10, 32); err == nil {
		past.Visitor, past.Profile = uint32(number), new(clicks.Profile)
		copy(past.Profile[:], row.Cells[storedProfile:])
	}
	return past, nil
}
