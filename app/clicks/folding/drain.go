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

const usualRecordBytes = 160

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
		// Finish must get to release a journal that it cannot fold.
		err = panics.Catch(func() (err error) {
			segments, err = f.foldFirst(ctx, backlog, segments)
			return err
		})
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

// foldFirst folds as many segments as fill a batch, and returns the rest. It reads the position afresh, because a commit whose
// answer was lost may have moved it.
func (f *Folder) foldFirst(ctx context.Context, backlog *clicks.Backlog, segments []clicks.Segment) ([]clicks.Segment, error) {
	var journal models.Journal
	if err := f.db.Read(ctx).Where("id = ?", backlog.ID).Limit(1).Find(&journal).Error; err != nil {
		return nil, err
	}
	batch, count := f.NewBatch(), 0
	var size int64
	for _, segment := range segments {
		size += segment.Bytes
	}
	batch.visits = make([]visit, 0, min(size/usualRecordBytes, fullBatch))
	for ; count < len(segments) && !batch.full(); count++ {
		if segments[count].Number > journal.Segment {
			if err := batch.addSegment(ctx, backlog, segments[count]); err != nil {
				return nil, err
			}
		}
	}
	if len(batch.visits) > 0 {
		err := f.db.Write(ctx, func(tx *models.Tx) error {
			if err := advance(tx, backlog.ID, journal.Segment, segments[count-1].Number); err != nil {
				return err
			}
			return batch.Store(tx)
		})
		if err != nil {
			return nil, err
		}
	}
	for _, segment := range segments[:count] {
		if err := backlog.Remove(segment); err != nil {
			return nil, err
		}
	}
	return segments[count:], nil
}

func (b *Batch) addSegment(ctx context.Context, backlog *clicks.Backlog, segment clicks.Segment) error {
	data, err := backlog.Read(segment)
	if err != nil {
		return err
	}
	for record := range clicks.Records(data) {
		if err := b.Add(ctx, &record); err != nil {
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
