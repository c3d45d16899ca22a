package columnar

import (
	"database/sql"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/internal/panics"
	"terse/models"
)

// Span is the times from First up to End, in milliseconds from the Unix epoch.
type Span struct{ First, End int64 }

// Days is the span from the start of one UTC day to the end of another.
func Days(first, last int64) Span {
	return Span{first * clicks.MillisPerDay, (last + 1) * clicks.MillisPerDay}
}

// Holds reports whether a time is in the span.
func (s Span) Holds(at int64) bool { return s.First <= at && at < s.End }

// Within is the part of the span that is in another.
func (s Span) Within(other Span) Span { return Span{max(s.First, other.First), min(s.End, other.End)} }

// Covering selects a workspace's blocks that may hold clicks of a span, on some links. Those are sorted, or nil for all.
func Covering(db *gorm.DB, workspaceID int64, span Span, linkIDs []int64) *gorm.DB {
	query := db.Model(&models.ClickBlock{}).Where("workspace_id = ? AND day BETWEEN ? AND ? AND last_at >= ? AND first_at < ?",
		workspaceID, span.First/clicks.MillisPerDay, (span.End-1)/clicks.MillisPerDay, span.First, span.End)
	if len(linkIDs) > 0 {
		query = query.Where("first_link <= ? AND last_link >= ?", linkIDs[len(linkIDs)-1], linkIDs[0])
	}
	return query
}

// ByIDs selects some blocks.
func ByIDs(db *gorm.DB, ids ...int64) *gorm.DB {
	return db.Model(&models.ClickBlock{}).Where(models.Among(db, "id", ids))
}

// Each decodes the selected blocks into b, one after another. Visit may not query the same transaction.
func (b *Block) Each(query *gorm.DB, wanted Wanted, visit func()) error {
	var stored models.ClickBlock
	return models.EachRow(query.Select("id, workspace_id, day, row_count, checksum, content"), func() error {
		err := b.Decode(&stored, wanted)
		if err == nil {
			visit()
		}
		return err
	}, &stored.ID, &stored.WorkspaceID, &stored.Day, &stored.RowCount, &stored.Checksum, (*sql.RawBytes)(&stored.Content))
}

// ReadAhead is Each for many blocks. Another goroutine reads and decodes the next while visit works.
func ReadAhead(query *gorm.DB, wanted Wanted, visit func(*Block)) (err error) {
	// One block is visited, one waits and one is decoded. More take memory and save little time.
	decoded, spare := make(chan *Block, 1), make(chan *Block, 2)
	for range cap(spare) {
		spare <- new(Block)
	}
	go func() {
		defer close(decoded)
		var next Block
		err = panics.Catch(func() error {
			return next.Each(query, wanted, func() {
				full := <-spare
				*full, next = next, *full
				decoded <- full
			})
		})
	}()
	defer func() {
		for block := range decoded { // After a panic in visit, the reader must still end before its transaction does.
			spare <- block
		}
	}()
	for block := range decoded {
		visit(block)
		spare <- block
	}
	return err
}

// Deleted is a workspace's deleted links whose clicks may still be in its blocks, sorted.
func Deleted(db *gorm.DB, workspaceID int64) (linkIDs []int64, err error) {
	err = db.Model(&models.DeletedLink{}).Where("workspace_id = ?", workspaceID).Order("link_id").Pluck("link_id", &linkIDs).Error
	return linkIDs, err
}
