package links

import (
	"context"

	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/app/webhooks/events"
	"terse/internal/text"
	"terse/models"
)

// TitleFrom makes a link's title from a page's, which may be any length and span lines.
func TitleFrom(typed string) string {
	title := []rune(text.Flatten(typed))
	if len(title) > MaxTitle {
		title = append(title[:MaxTitle-1], '…')
	}
	return string(title)
}

// FillTitle gives a link its page's title, unless it has been given a title or another destination since it was read.
// Visits do not see titles, so no cache is outdated, and shortening the same URL again still returns the link.
func (s *Service) FillTitle(ctx context.Context, read *Link, pageTitle string) error {
	title := TitleFrom(pageTitle)
	if title == "" {
		return nil
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		plan, err := plans.Lock(tx, read.WorkspaceID)
		if err != nil {
			return err
		}
		var link models.Link
		found := linkquery.ByID(tx.DB, read.ID).Where("title = '' AND destination = ?", read.Destination).Find(&link)
		if found.Error != nil || found.RowsAffected == 0 {
			return found.Error
		}
		if err := tx.Model(&link).Update("title", title).Error; err != nil {
			return err
		}
		if err := relabel(tx, link.ID); err != nil {
			return err
		}
		return queueEvent(tx, events.LinkUpdated, &link, plan)
	})
}
