package moderation

import (
	"context"
	"time"

	"terse/app/access"
	"terse/app/admin/audit"
	"terse/app/blocks"
	"terse/internal/paging"
	"terse/models"
)

// RefusedDestination is an address that no link may be given, because an admin blocked a link to it.
type RefusedDestination struct {
	ID        int64     `json:"id"`
	Address   string    `json:"address"`
	Reason    string    `json:"reason"`
	CreatedAt time.Time `json:"created_at"`
}

// RefusedDestinations searches them by host, URL prefix or reason, newest first.
func (s *Service) RefusedDestinations(ctx context.Context, actor access.Actor, text string, window paging.Window) (
	page paging.Page[RefusedDestination], err error,
) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return page, err
	}
	query, err := s.searchEntries(ctx, text, "reason")
	if err != nil {
		return page, err
	}
	found, err := paging.Read(query, "id", window, func(r models.RefusedDestination) int64 { return r.ID })
	page.NextCursor = found.NextCursor
	for _, stored := range found.Items {
		page.Items = append(page.Items, RefusedDestination{
			ID: stored.ID, Address: blocks.AddressOf(stored.MatchKey), Reason: stored.Reason, CreatedAt: stored.CreatedAt.UTC(),
		})
	}
	return page, err
}

// LiftRefusal lets links be given an address again, however many blocked links led there. Those stay blocked.
func (s *Service) LiftRefusal(ctx context.Context, actor access.Actor, id int64) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		var refused models.RefusedDestination
		if err := tx.Where("id = ?", id).Take(&refused).Error; err != nil {
			return missingAs(err, errNoBlock)
		}
		if err := tx.Where("site = ? AND match_key = ?", refused.Site, refused.MatchKey).Delete(&models.RefusedDestination{}).Error; err != nil {
			return err
		}
		return audit.Record(tx, "unblock destination", blocks.AddressOf(refused.MatchKey), "")
	})
}
