package links

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/changes"
	"terse/app/slugs"
	"terse/models"
)

// passLifetime covers a double click, and a second press on a slow connection.
const passLifetime = 10 * time.Second

// ClickUse is what became of a visit to a link with a click limit.
type ClickUse int

// The outcomes of UseClick.
const (
	NoneLeft ClickUse = iota
	Spent
	// Repeated lets a visitor through on the click that they have just spent.
	Repeated
)

// UseClick takes one click of a link's limit, if there is one left. The row is the only counter, so the
// limit is exact however many nodes ask at once. A visitor with a mark gets a pass for a repeat.
func (s *Service) UseClick(ctx context.Context, linkID int64, mark []byte) (use ClickUse, err error) {
	err = s.DB.Write(models.ForVisitors(ctx, linkID), func(tx *models.Tx) (err error) {
		if mark == nil {
			use, err = s.spend(tx, linkID)
		} else {
			use, err = s.spendOnce(tx, linkID, mark)
		}
		return err
	})
	return use, err
}

func (s *Service) spendOnce(tx *models.Tx, linkID int64, mark []byte) (ClickUse, error) {
	// The second half of a double click waits here, and then finds the pass of the first.
	if err := tx.Locking().Select("id").Where("id = ?", linkID).Find(&models.Link{}).Error; err != nil {
		return NoneLeft, err
	}
	if held, err := s.holdsPass(tx.DB, linkID, mark); held || err != nil {
		return Repeated, err
	}
	use, err := s.spend(tx, linkID)
	if use == NoneLeft || err != nil {
		return use, err
	}
	pass := models.LinkPass{LinkID: linkID, Mark: mark, ExpiresAt: s.DB.Now().Add(passLifetime)}
	return use, tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&pass).Error
}

func (s *Service) spend(tx *models.Tx, linkID int64) (ClickUse, error) {
	limit := s.DB.ControlNumber("max_clicks")
	// A node may not have heard yet that the limit was lifted.
	used := tx.Exec("UPDATE links AS l SET used_clicks = used_clicks + CASE WHEN "+limit+" IS NULL THEN 0 ELSE 1 END"+
		" WHERE id = ? AND coalesce(used_clicks < "+limit+", TRUE)", linkID)
	if used.RowsAffected == 0 {
		return NoneLeft, used.Error
	}
	var last int64
	if err := tx.Table("links l").Where("id = ? AND used_clicks >= "+limit, linkID).Count(&last).Error; err != nil || last == 0 {
		return Spent, err
	}
	// From here on the caches answer, with no write.
	keys, err := slugs.Keys(tx.DB, linkID)
	s.Feed.Publish(tx, changes.Slugs(keys...)...)
	return Spent, err
}

// HoldsPass reports whether the visitor with a mark has just spent a click of the link.
func (s *Service) HoldsPass(ctx context.Context, linkID int64, mark []byte) (bool, error) {
	if mark == nil {
		return false, nil
	}
	return s.holdsPass(s.DB.Read(ctx), linkID, mark)
}

func (s *Service) holdsPass(db *gorm.DB, linkID int64, mark []byte) (bool, error) {
	var passes int64
	err := db.Model(&models.LinkPass{}).Where("link_id = ? AND mark = ? AND expires_at > ?", linkID, mark, s.DB.Now()).Count(&passes).Error
	return passes > 0, err
}

// PrunePasses erases the passes that have run out.
func (s *Service) PrunePasses(ctx context.Context) error {
	return s.DB.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("expires_at <= ?", s.DB.Now()).Delete(&models.LinkPass{}).Error
	})
}
