package moderation

import (
	"context"
	"time"

	"terse/app/links/linkquery"
	"terse/internal/fault"
	"terse/models"
)

// Warning is what a visitor may be told of a link's blocks: an unexpired verdict that comes with an
// advisory, or nothing. Other reasons are for the owner, and may name the destination.
func (s *Service) Warning(ctx context.Context, linkID int64) (text string, advisory []fault.Citation, err error) {
	stops, err := s.stopping(s.db.Read(ctx), linkID)
	for _, block := range stops {
		if len(block.Advisory) > 0 {
			return block.Reason, block.Advisory, nil
		}
	}
	return "", nil, err
}

// LastCheck says when a link's destination was last judged, and whether outside sources take part in that.
func (s *Service) LastCheck(ctx context.Context, linkID int64) (at time.Time, outside bool, err error) {
	var link models.Link
	err = linkquery.ByID(s.db.Read(ctx), linkID).Select("checked_at").Take(&link).Error
	return link.CheckedAt, s.gate.ChecksReputation(), missingAs(err, errNoLink)
}
