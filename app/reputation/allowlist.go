package reputation

import (
	"context"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/access"
	"terse/app/admin/audit"
	"terse/app/blocks"
	"terse/app/destination"
	"terse/app/links/linkquery"
	"terse/internal/fault"
	"terse/models"
)

// Allow exempts a host or a URL prefix from every source and from the rule on shorteners, and
// releases the links to it that a source blocked. An admin's own blocks still hold.
func (g *Gate) Allow(ctx context.Context, actor access.Actor, pattern, reason string) (released int, err error) {
	if ctx, err = actor.AsWritingAdmin(ctx); err != nil {
		return released, err
	}
	scope, err := blocks.ParsePattern(pattern)
	if err != nil {
		return 0, err
	}
	allowance := models.Allowance{Pattern: scope.Pattern, Anchor: scope.Anchor, MatchKey: scope.MatchKey, Reason: strings.TrimSpace(reason)}
	err = g.db.Write(ctx, func(tx *models.Tx) error {
		if err := blocks.Settle(tx); err != nil {
			return err
		}
		again := clause.OnConflict{
			Columns: []clause.Column{{Name: "anchor"}, {Name: "match_key"}}, DoUpdates: clause.AssignmentColumns([]string{"reason"}),
		}
		if err := tx.Clauses(again).Create(&allowance).Error; err != nil {
			return err
		}
		if err := audit.Record(tx, "allow", allowance.Pattern, allowance.Reason); err != nil {
			return err
		}
		released, err = g.release(tx, &scope)
		return err
	})
	return released, err
}

func (g *Gate) release(tx *models.Tx, scope *models.Block) (released int, err error) {
	var held []models.Block
	err = blocks.Covered(tx.DB, scope).Joins("JOIN blocks b ON b.anchor = 'link:' || l.id AND b.expires_at IS NOT NULL").
		Select("b.*").Find(&held).Error
	if err != nil {
		return 0, err
	}
	for _, block := range held {
		var link models.Link
		if err := linkquery.ByID(tx.DB, block.SubjectID()).Take(&link).Error; err != nil {
			return 0, err
		}
		open, err := openToJudgement(tx.DB, &link)
		if err != nil {
			return 0, err
		}
		if len(open) > 0 { // One of these may be what was listed, so the source is asked again.
			if err := tx.Model(&block).Update("expires_at", g.db.Now()).Error; err != nil {
				return 0, err
			}
			continue
		}
		if err := g.blocks.Lift(tx, &block); err != nil {
			return 0, err
		}
		stops, err := blocks.Stopping(tx.DB, link.ID)
		if err != nil {
			return 0, err
		}
		if len(stops) == 0 {
			released++
		}
	}
	return released, nil
}

// Disallow takes a pattern off the allowlist. Its links are judged again at their next recheck.
func (g *Gate) Disallow(ctx context.Context, actor access.Actor, pattern string) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	scope, err := blocks.ParseStored(pattern)
	if err != nil {
		return err
	}
	return g.db.Write(ctx, func(tx *models.Tx) error {
		removed := tx.Where("anchor = ? AND match_key = ?", scope.Anchor, scope.MatchKey).Delete(&models.Allowance{})
		if removed.Error != nil {
			return removed.Error
		}
		if removed.RowsAffected == 0 {
			return fault.New(fault.NotFound, "%q is not on the allowlist.", scope.Pattern)
		}
		return audit.Record(tx, "disallow", scope.Pattern, "")
	})
}

// Allowlist returns every entry, in the order of their patterns.
func (g *Gate) Allowlist(ctx context.Context, actor access.Actor) (entries []models.Allowance, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return entries, err
	}
	err = g.db.Read(ctx).Order("pattern").Find(&entries).Error
	return entries, err
}

func allowanceFor(db *gorm.DB, url destination.URL) (*models.Allowance, error) {
	target := blocks.TargetOf(url)
	var found []models.Allowance
	err := db.Where("anchor = ? AND substr(?, 1, length(match_key)) = match_key", target.Site, target.Key).Limit(1).Find(&found).Error
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}
