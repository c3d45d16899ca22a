package importexport

import (
	"context"
	"encoding/json"
	"strings"

	"terse/app/links"
	"terse/internal/spreadsheet"
	"terse/models"
)

// batchBytes ends a batch of very long rows early.
const batchBytes = 256 << 10

// batcher gathers rows into batches.
type batcher struct {
	importID int64
	// position counts the rows that are sealed.
	position    int
	open        []spreadsheet.Row
	openBytes   int
	sealed      []models.ImportBatch
	sealedBytes int
}

func (b *batcher) add(row spreadsheet.Row) {
	b.openBytes += row.Size() + len(row.Cells)
	if b.open = append(b.open, row); len(b.open) == links.MaxBatch || b.openBytes >= batchBytes {
		b.seal()
	}
}

func (b *batcher) seal() {
	if len(b.open) == 0 {
		return
	}
	batch := models.ImportBatch{ImportID: b.importID, Position: b.position, Content: encode(b.open)}
	b.sealed, b.sealedBytes = append(b.sealed, batch), b.sealedBytes+len(batch.Content)
	b.position, b.open, b.openBytes = b.position+len(b.open), nil, 0
}

func (b *batcher) save(tx *models.Tx) error {
	sealed := b.sealed
	b.sealed, b.sealedBytes = nil, 0
	return tx.Insert(sealed)
}

// encode is for values that hold nothing that can fail. It leaves & as it is, of which addresses are full.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}

// batchAt returns no rows if the batch is gone.
func (s *Service) batchAt(ctx context.Context, importID int64, position int) (rows []spreadsheet.Row, err error) {
	var batch models.ImportBatch
	err = s.db.Read(ctx).Where("import_id = ? AND position = ?", importID, position).Limit(1).Find(&batch).Error
	if err != nil || batch.Content == "" {
		return nil, err
	}
	return rows, json.Unmarshal([]byte(batch.Content), &rows)
}
