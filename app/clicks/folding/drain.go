// Package folding adds journalled visits to the stored sums and blocks, exactly once. It also merges the blocks, repairs damage, and
// erases what is no longer kept.
package folding

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"gorm.io/gorm/clause"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/app/visitor"
	"terse/internal/panics"
	"terse/models"
)

const (
	// batchBytes bounds the memory of one fold, and how long it holds SQLite's writer.
	batchBytes       = 24 << 20
	usualRecordBytes = 160
)

// Folder folds visits into the database. Only one goroutine may use it.
type Folder struct {
	db         *models.DB
	classifier *visitor.Classifier
	repairer   *Repairer
	encoder    columnar.Encoder
}

// New returns a folder.
func New(db *models.DB, classifier *visitor.Classifier, log *slog.Logger) *Folder {
	return &Folder{db: db, classifier: classifier, repairer: NewRepairer(db, log)}
}

// Drain folds and removes the segments that are sealed when it is called.
func (f *Folder) Drain(ctx context.Context, backlog *clicks.Backlog) error {
	segments, err := backlog.Segments()
	for err == nil && len(segments) > 0 {
		count, size := 1, segments[0].Bytes
		for ; count < len(segments) && size+segments[count].Bytes <= batchBytes; count++ {
			size += segments[count].Bytes
		}
		// Finish must get to release a journal that it cannot fold.
		err = panics.Catch(func() error { return f.foldSegments(ctx, backlog, segments[:count]) })
		segments = segments[count:]
	}
	return err
}

// Finish drains a journal that nobody writes to, and deletes it. If it cannot, it leaves it for a later try.
func (f *Folder) Finish(ctx context.Context, backlog *clicks.Backlog) error {
	if err := f.Drain(ctx, backlog); err != nil {
		return errors.Join(err, backlog.Release())
	}
	// The position goes last: without it, a segment that was still there would be counted again.
	if err := backlog.Discard(); err != nil {
		return err
	}
	return f.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("id = ?", backlog.ID).Delete(&models.Journal{}).Error
	})
}

// FinishAbandoned folds the journals that stopped processes left under root.
func (f *Folder) FinishAbandoned(ctx context.Context, root string) error {
	backlogs, err := clicks.Abandoned(root)
	for _, backlog := range backlogs {
		err = errors.Join(err, f.Finish(ctx, backlog))
	}
	return err
}

// foldSegments reads the position afresh, because a commit whose answer was lost may have moved it.
func (f *Folder) foldSegments(ctx context.Context, backlog *clicks.Backlog, segments []clicks.Segment) error {
	var journal models.Journal
	if err := f.db.Read(ctx).Where("id = ?", backlog.ID).Limit(1).Find(&journal).Error; err != nil {
		return err
	}
	batch := f.NewBatch()
	var size int64
	for _, segment := range segments {
		size += segment.Bytes
	}
	batch.visits = make([]visit, 0, size/usualRecordBytes)
	for _, segment := range segments {
		if segment.Number <= journal.Segment {
			continue
		}
		data, err := backlog.Read(segment)
		if err != nil {
			return err
		}
		for record := range clicks.Records(data) {
			if err := batch.Add(ctx, &record); err != nil {
				return err
			}
		}
	}
	if len(batch.visits) > 0 {
		err := f.db.Write(ctx, func(tx *models.Tx) error {
			if err := advance(tx, backlog.ID, journal.Segment, segments[len(segments)-1].Number); err != nil {
				return err
			}
			return batch.Store(tx)
		})
		if err != nil {
			return err
		}
	}
	for _, segment := range segments {
		if err := backlog.Remove(segment); err != nil {
			return err
		}
	}
	return nil
}

// advance is a compare-and-set, so even a copy of the journal on another machine is counted once.
func advance(tx *models.Tx, id string, from, to int64) error {
	if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&models.Journal{ID: id}).Error; err != nil {
		return err
	}
	moved := tx.Model(&models.Journal{}).Where("id = ? AND segment = ?", id, from).Update("segment", to)
	if moved.Error == nil && moved.RowsAffected == 0 {
		return fmt.Errorf("journal %s is being folded elsewhere", id)
	}
	return moved.Error
}
