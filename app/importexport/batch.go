package importexport

import (
	"context"
	"errors"
	"slices"
	"strings"

	"terse/app/access"
	"terse/app/links"
	"terse/internal/spreadsheet"
	"terse/models"
)

// errOvertaken means that another worker did the batch first, or that the import was stopped.
var errOvertaken = errors.New("the import has moved on")

// importBatch imports the next batch, and moves imp on.
func (s *Service) importBatch(ctx context.Context, actor access.Actor, imp *Import, reader *rowReader) error {
	rows, err := s.batchAt(ctx, imp.ID, imp.Handled())
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		return errOvertaken
	}
	var after models.Import
	if imp.Layout.Clicks {
		after, err = s.importClicks(ctx, actor, imp, rows)
	} else {
		after, err = s.importLinks(ctx, actor, imp.Import, reader, rows)
	}
	if err == nil {
		imp.Import = after
	}
	return err
}

func (s *Service) importLinks(
	ctx context.Context, actor access.Actor, imp models.Import, reader *rowReader, rows []spreadsheet.Row,
) (after models.Import, err error) {
	requests, remarks := reader.readAll(rows)
	err = s.links.Import(ctx, actor, requests, func(tx *models.Tx, results []links.ImportResult) (err error) {
		if after, err = record(tx, imp, withResults(remarks, results)); err != nil {
			return err
		}
		return recordMoves(tx, &after, results)
	})
	return after, err
}

// withResults completes the remarks of the rows that could be read, which have one result each.
func withResults(remarks []Remark, results []links.ImportResult) []Remark {
	remarks = slices.Clone(remarks)
	for i := range remarks {
		remark := &remarks[i]
		if remark.Outcome == Skipped {
			continue
		}
		switch result := results[0]; {
		case result.Refusal != nil:
			remark.Outcome, remark.Reason = Skipped, result.Refusal.Error()
		case result.PresentAs != "":
			remark.Outcome, remark.Reason = Present, sentences("This link is already here, as "+result.PresentAs+".", result.Changes)
		case remark.Reason != "" || len(result.Changes) > 0:
			remark.Outcome, remark.Reason = Changed, sentences(remark.Reason, result.Changes)
		}
		results = results[1:]
	}
	return remarks
}

func sentences(first string, more []string) string {
	return strings.TrimSpace(first + " " + strings.Join(more, " "))
}

func recordMoves(tx *models.Tx, stored *models.Import, results []links.ImportResult) error {
	imp, err := decodeImport(*stored)
	if err != nil || !imp.Layout.noteMoves(results) {
		return err
	}
	stored.Layout = encode(imp.Layout)
	return tx.Select("layout").Updates(stored).Error
}

// record commits a batch's outcome with its links, unless it has been committed before.
func record(tx *models.Tx, imp models.Import, remarks []Remark) (models.Import, error) {
	batch, counts := models.ImportBatch{ImportID: imp.ID, Position: imp.Handled()}, map[Outcome]int{}
	for _, remark := range remarks {
		counts[remark.Outcome]++
	}
	imp.Created, imp.Changed = imp.Created+counts[""]+counts[Changed], imp.Changed+counts[Changed]
	imp.Present, imp.Skipped, imp.Failures = imp.Present+counts[Present], imp.Skipped+counts[Skipped], 0
	if imp.Handled() == imp.Total {
		imp.Status = models.ImportDone
	}
	moved := tx.Where("status = ? AND created + present + skipped = ?", models.ImportRunning, batch.Position).
		Select("created", "changed", "present", "skipped", "stumbles", "status").Updates(&imp)
	if moved.Error != nil {
		return imp, moved.Error
	}
	if moved.RowsAffected == 0 {
		return imp, errOvertaken
	}
	// GORM would leave a position of 0 out of a condition that it made itself.
	stored := tx.Model(&models.ImportBatch{}).Where("import_id = ? AND position = ?", batch.ImportID, batch.Position)
	if remarks = slices.DeleteFunc(remarks, func(remark Remark) bool { return remark.Reason == "" }); len(remarks) == 0 {
		return imp, stored.Delete(&models.ImportBatch{}).Error
	}
	return imp, stored.Update("content", encode(remarks)).Error
}
