package reputation

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"terse/app/blocks"
	"terse/app/destination"
	"terse/app/links/linkquery"
	"terse/models"
)

// openToJudgement is the link's web destinations that are not on the allowlist.
func openToJudgement(db *gorm.DB, link *models.Link) ([]destination.URL, error) {
	var open []destination.URL
	for _, text := range link.Destinations() {
		if destination.ForApp(text) {
			continue
		}
		url, err := destination.Parse(text)
		if err != nil {
			return nil, err
		}
		allowance, err := allowanceFor(db, url)
		if err != nil {
			return nil, err
		}
		if allowance == nil {
			open = append(open, url)
		}
	}
	return open, nil
}

// settle makes a link's blocks agree with what the sources said of the judged destinations. It does
// nothing if an edit or the allowlist has changed those meanwhile. The link counts as checked when they were asked.
func (g *Gate) settle(
	ctx context.Context, linkID int64, asked time.Time, judged []destination.URL, sources []string, findings []Finding,
) error {
	return g.db.Write(ctx, func(tx *models.Tx) error {
		var link models.Link
		if found := linkquery.ByID(tx.Locking(), linkID).Find(&link); found.RowsAffected == 0 {
			return found.Error
		}
		// Without it, an allowance made after the allowlist is read would release the link, and this would block it again.
		if slices.ContainsFunc(findings, is(Refused)) {
			if err := blocks.Settle(tx); err != nil {
				return err
			}
		}
		if current, err := openToJudgement(tx.DB, &link); err != nil || !slices.Equal(current, judged) {
			return err
		}
		for _, source := range sources {
			own := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Source != source })
			if err := g.apply(tx, &link, source, own); err != nil {
				return err
			}
		}
		// A destination that no service can judge takes its turn like the rest, or it would use up the budget.
		postponed := unchecked(findings) && slices.ContainsFunc(findings, func(f Finding) bool { return f.outage })
		if postponed || slices.Contains(sources, SourceFeeds) {
			return nil
		}
		return tx.Model(&link).UpdateColumn("checked_at", asked).Error
	})
}

// apply blocks the link if the source lists any destination, and releases it if the source cleared them all.
func (g *Gate) apply(tx *models.Tx, link *models.Link, source string, findings []Finding) error {
	block := blocks.OnLink(link)
	if hit := slices.IndexFunc(findings, is(Refused)); hit >= 0 {
		listing := findings[hit]
		block.Source, block.Reason, block.Threat, block.ExpiresAt = source, listing.reason(), listing.Threat, &listing.ExpiresAt
		return g.blocks.Put(tx, &block)
	}
	if slices.ContainsFunc(findings, is(Unanswered)) {
		return nil
	}
	if held := tx.Where("anchor = ? AND source = ?", block.Anchor, source).Find(&block); held.RowsAffected == 0 {
		return held.Error
	}
	return g.blocks.Lift(tx, &block)
}

// expiredHolds returns the links whose block by one of the sources is due to be looked up again, longest due first.
func (g *Gate) expiredHolds(ctx context.Context, sources []string, limit int) ([]models.Link, error) {
	var expired []models.Block
	err := g.db.Read(ctx).Where("expires_at <= ? AND source IN ?", g.db.Now(), sources).Order("expires_at").Limit(limit).Find(&expired).Error
	if err != nil {
		return nil, err
	}
	var held []models.Link
	for _, block := range expired {
		var link models.Link
		switch err := linkquery.ByID(g.db.Read(ctx), block.SubjectID()).Take(&link).Error; {
		case models.Missing(err):
			if err := g.db.Write(ctx, func(tx *models.Tx) error { return tx.Delete(&block).Error }); err != nil {
				return nil, err
			}
		case err != nil:
			return nil, err
		default:
			held = append(held, link)
		}
	}
	return distinct(held), nil
}

func distinct(links []models.Link) []models.Link {
	seen := map[int64]bool{}
	return slices.DeleteFunc(links, func(link models.Link) bool {
		repeated := seen[link.ID]
		seen[link.ID] = true
		return repeated
	})
}
