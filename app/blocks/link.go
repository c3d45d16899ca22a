package blocks

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/links/linkquery"
	"terse/models"
)

// pardonLasts gives a source time to correct itself, without trusting the destination for ever.
const pardonLasts = 30 * 24 * time.Hour

// Stopping returns every block that stops a link, oldest first.
func Stopping(db *gorm.DB, linkID int64) (found []models.Block, err error) {
	err = db.Raw(`SELECT * FROM blocks WHERE id IN (
		SELECT b.id FROM `+linkquery.Table+` JOIN workspaces w ON w.id = l.workspace_id
		JOIN blocks b ON b.anchor IN (l.site, 'link:' || l.id, 'owner:' || w.owner_id)
			AND substr(l.match_key, 1, length(b.match_key)) = b.match_key
		WHERE l.id = ? UNION ALL SELECT b.id `+onAlternatesOf+`?) ORDER BY id`, linkID, linkID).Scan(&found).Error
	return found, err
}

// Overrule lifts a block on one link. If it was a source's verdict, no source can block the link
// again for a while, unless its destination changes.
func (s *Service) Overrule(tx *models.Tx, link *models.Link, block *models.Block) error {
	if block.ExpiresAt != nil {
		// A recheck holds the link's row while it decides, so it sees the pardon or comes wholly before it.
		if err := linkquery.Lock(tx, link.ID); err != nil {
			return err
		}
		pardon := models.Pardon{LinkID: link.ID, Destination: link.Destination, EndsAt: s.db.Now().Add(pardonLasts)}
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&pardon).Error; err != nil {
			return err
		}
	}
	return s.Lift(tx, block)
}

func (s *Service) overruled(tx *models.Tx, block *models.Block) (bool, error) {
	if block.Scope != models.BlockLink || block.ExpiresAt == nil {
		return false, nil
	}
	var pardons int64
	err := linkquery.ByID(tx.DB, block.SubjectID()).Joins("JOIN pardons p ON p.link_id = l.id AND p.destination = l.destination").
		Where("p.ends_at > ?", s.db.Now()).Count(&pardons).Error
	return pardons > 0, err
}
