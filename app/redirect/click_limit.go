package redirect

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/invalidation"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/models"
)

// passLifetime covers a double click, and a second press on a slow connection.
const passLifetime = 10 * time.Second

// clickUse is what became of a visit to a link with a click limit.
type clickUse int

const (
	noneLeft clickUse = iota
	spent
	// repeated lets a visitor through on the click that they have just spent.
	repeated
)

// useClick takes one click of a link's limit, if there is one left. The row is the only counter, so the
// limit is exact however many nodes ask at once. A visitor with a mark gets a pass for a repeat.
func (s *Service) useClick(ctx context.Context, linkID int64, mark []byte) (use clickUse, err error) {
	err = s.db.Write(models.ForVisitors(ctx, linkID), func(tx *models.Tx) (err error) {
		if mark == nil {
			use, err = s.spend(tx, linkID)
		} else {
			use, err = s.spendOnce(tx, linkID, mark)
		}
		return err
	})
	return use, err
}

func (s *Service) spendOnce(tx *models.Tx, linkID int64, mark []byte) (clickUse, error) {
	// The second half of a double click waits here, and then finds the pass of the first.
	if err := linkquery.Lock(tx, linkID); err != nil && !models.Missing(err) {
		return noneLeft, err
	}
	if held, err := s.hasPass(tx.DB, linkID, mark); held || err != nil {
		return repeated, err
	}
	use, err := s.spend(tx, linkID)
	if use == noneLeft || err != nil {
		return use, err
	}
	pass := models.LinkPass{LinkID: linkID, Mark: mark, ExpiresAt: s.db.Now().Add(passLifetime)}
	return use, tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&pass).Error
}

func (s *Service) spend(tx *models.Tx, linkID int64) (clickUse, error) {
	limit := s.db.ControlNumber("max_clicks")
	// A node may not have heard yet that the limit was lifted.
	used := tx.Exec("UPDATE links AS l SET used_clicks = used_clicks + CASE WHEN "+limit+" IS NULL THEN 0 ELSE 1 END"+
		" WHERE id = ? AND coalesce(used_clicks < "+limit+", TRUE)", linkID)
	if used.RowsAffected == 0 {
		return noneLeft, used.Error
	}
	var last int64
	if err := linkquery.ByID(tx.DB, linkID).Where("used_clicks >= " + limit).Count(&last).Error; err != nil || last == 0 {
		return spent, err
	}
	// From here on the caches answer, with no write.
	keys, err := slugs.Keys(tx.DB, linkID)
	s.feed.Publish(tx, invalidation.Slugs(keys...)...)
	return spent, err
}

// hasPass reports whether the visitor with a mark has just spent a click of the link.
func (s *Service) hasPass(db *gorm.DB, linkID int64, mark []byte) (bool, error) {
	if mark == nil {
		return false, nil
	}
	var passes int64
	err := db.Model(&models.LinkPass{}).Where("link_id = ? AND mark = ? AND expires_at > ?", linkID, mark, s.db.Now()).Count(&passes).Error
	return passes > 0, err
}

// PrunePasses erases the passes that have run out.
func PrunePasses(ctx context.Context, db *models.DB) error {
	return db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("expires_at <= ?", db.Now()).Delete(&models.LinkPass{}).Error
	})
}
