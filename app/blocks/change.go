package blocks

import (
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/admin/audit"
	"terse/app/admin/dailycounts"
	"terse/app/clicks"
	"terse/app/invalidation"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/app/webhooks/events"
	"terse/models"
)

// OnLink is a block of one link.
func OnLink(link *models.Link) models.Block {
	return models.Block{Scope: models.BlockLink, Pattern: link.Code, Anchor: models.LinkAnchor(link.ID)}
}

// OnOwner is a block of all of a user's links.
func OnOwner(user *models.User) models.Block {
	return models.Block{Scope: models.BlockOwner, Pattern: user.Email, Anchor: "owner:" + strconv.FormatInt(user.ID, 10)}
}

// Covered selects the links l, of the workspaces w, that a block stops or would stop.
func Covered(db *gorm.DB, block *models.Block) *gorm.DB {
	links := linkquery.WithWorkspaces(db)
	switch block.Scope {
	case models.BlockLink:
		return links.Where("l.id = ?", block.SubjectID())
	case models.BlockOwner:
		return links.Where("w.owner_id = ?", block.SubjectID())
	default:
		matching := gorm.Expr("site = ? AND substr(match_key, 1, ?) = ?", block.Anchor, len(block.MatchKey), block.MatchKey)
		direct := gorm.Expr("SELECT id FROM "+linkquery.Table+" WHERE ?", matching)
		return links.Where("l.id IN (? UNION ALL SELECT link_id FROM link_detours WHERE ?)", direct, matching)
	}
}

// Put stores a block, and tells the owners of the links that it stops. If its source has made
// the same block before, only the reason, the threat and the expiry change. A verdict that
// an admin has overruled is dropped.
func (s *Service) Put(tx *models.Tx, block *models.Block) error {
	if overruled, err := s.overruled(tx, block); overruled || err != nil {
		return err
	}
	same := func() *gorm.DB {
		return tx.Model(&models.Block{}).Where("anchor = ? AND match_key = ? AND source = ?", block.Anchor, block.MatchKey, block.Source)
	}
	added := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(block)
	if added.Error != nil {
		return added.Error
	}
	if err := audit.Record(tx, "block "+string(block.Scope), block.Pattern, block.Reason); err != nil {
		return err
	}
	if added.RowsAffected == 0 {
		verdict := map[string]any{"reason": block.Reason, "threat": block.Threat, "expires_at": block.ExpiresAt}
		if err := same().Updates(verdict).Error; err != nil {
			return err
		}
		return same().Take(block).Error
	}
	// Deferred past the feed, so that writers of blocks take their two locks in one order.
	defer dailycounts.Add(tx, dailycounts.Blocks, clicks.DayOf(block.CreatedAt), block.ID, 1)
	if err := s.outdate(tx, block); err != nil {
		return err
	}
	if err := announceBlock(tx, block); err != nil {
		return err
	}
	return events.QueueBlocked(tx, Covered(tx.DB, block).Select("w.id"), Covered(tx.DB, block).Select("l.id"), block.Reason)
}

// Lift deletes a block. For the links that no other block stops, it tells the owners and closes the appeals.
func (s *Service) Lift(tx *models.Tx, block *models.Block) error {
	if err := Settle(tx); err != nil {
		return err
	}
	if err := tx.Where("block_id = ?", block.ID).Delete(&models.RefusedDestination{}).Error; err != nil {
		return err
	}
	if lifted := tx.Delete(block); lifted.Error != nil || lifted.RowsAffected == 0 {
		return lifted.Error
	}
	if err := audit.Record(tx, "unblock "+string(block.Scope), block.Pattern, ""); err != nil {
		return err
	}
	if err := s.outdate(tx, block); err != nil {
		return err
	}
	if err := announceLift(tx, block); err != nil {
		return err
	}
	return acceptAppeals(tx, block)
}

func (s *Service) outdate(tx *models.Tx, block *models.Block) error {
	switch block.Scope {
	case models.BlockLink:
		keys, err := slugs.Keys(tx.DB, block.SubjectID())
		s.feed.Publish(tx, invalidation.Slugs(keys...)...)
		return err
	case models.BlockOwner:
		s.feed.Publish(tx, invalidation.Owner(block.SubjectID()))
	default:
		s.feed.Publish(tx, invalidation.Site(block.Anchor))
	}
	return nil
}
