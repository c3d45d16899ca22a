package links

import (
	"context"
	"time"

	"gorm.io/gorm/clause"

	"terse/app/links/linkquery"
	"terse/models"
)

const (
	// IndexEvery is the pause between an Indexer's turns.
	IndexEvery = 500 * time.Millisecond
	// indexedAtOnce suits one short transaction, which other writers wait for.
	indexedAtOnce = 100
	// burstRate is the links a second above which they are taken to come from an import or a script, which indexing would slow.
	burstRate = 500
)

// Indexer enters links into the indexes that would make a create slower. Lists read the links that still wait one by one, so
// it decides only how fast they answer. Several nodes may run one each.
type Indexer struct {
	db *models.DB
	// newest was the highest id of a link at seenAt.
	newest int64
	seenAt time.Time
}

// NewIndexer returns an indexer for one goroutine.
func NewIndexer(db *models.DB) *Indexer { return &Indexer{db: db} }

// Work indexes until no link waits. It stops for a burst of creates, and leaves the processor to them.
func (x *Indexer) Work(ctx context.Context) error {
	for {
		var state struct {
			Newest  int64
			Waiting bool
		}
		waiting := x.db.Read(ctx).Table(x.db.Through(linkquery.Table, "links_waiting")).Where(linkquery.Waiting)
		err := x.db.Read(ctx).Raw("SELECT coalesce(max(l.id), 0) AS newest, (?) IS NOT NULL AS waiting FROM "+linkquery.Table,
			waiting.Select("l.id").Order("l.workspace_id, l.id").Limit(1)).Scan(&state).Error
		if err != nil {
			return err
		}
		burst := float64(state.Newest-x.newest) > burstRate*time.Since(x.seenAt).Seconds()
		if x.newest, x.seenAt = state.Newest, time.Now(); burst || !state.Waiting {
			return nil
		}
		if indexed, err := x.indexSome(ctx); err != nil || indexed < indexedAtOnce {
			return err
		}
	}
}

// indexSome waits for no link's lock, so it needs no place in the order of locks.
func (x *Indexer) indexSome(ctx context.Context) (indexed int64, err error) {
	err = x.db.Write(ctx, func(tx *models.Tx) error {
		var ids []int64
		err := tx.Table(x.db.Through(linkquery.Table, "links_waiting")).Where(linkquery.Waiting).Order("l.workspace_id, l.id").
			Clauses(clause.Locking{Strength: "NO KEY UPDATE", Options: clause.LockingOptionsSkipLocked}).
			Limit(indexedAtOnce).Pluck("l.id", &ids).Error
		if indexed = int64(len(ids)); err != nil {
			return err
		}
		return linkquery.All(tx.DB).Where(models.Among(tx.DB, "l.id", ids)).UpdateColumn("in_indexes", true).Error
	})
	return indexed, err
}
