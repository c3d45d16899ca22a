package moderation

import (
	"context"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/reputation"
	"terse/internal/fault"
	"terse/internal/paging"
	"terse/models"
)

// BlockEntry is a block as people are shown it.
type BlockEntry struct {
	ID        int64             `json:"id"`
	Scope     models.BlockScope `json:"scope" enum:"link,host,prefix,owner"`
	Pattern   string            `json:"pattern"`
	Source    string            `json:"source"`
	Reason    string            `json:"reason"`
	Advisory  []fault.Citation  `json:"advisory,omitempty" doc:"Links that must be shown with the reason."`
	CreatedAt time.Time         `json:"created_at"`
}

// Subject names what is blocked, in words that fit a sentence.
func (b BlockEntry) Subject() string {
	switch b.Scope {
	case models.BlockLink:
		return "this link"
	case models.BlockOwner:
		return "the owner’s account"
	default:
		return b.Pattern
	}
}

func (s *Service) entry(block models.Block) BlockEntry {
	entry := BlockEntry{ID: block.ID, Scope: block.Scope, Pattern: block.Pattern, Source: block.Source, CreatedAt: block.CreatedAt.UTC()}
	entry.Reason, entry.Advisory = reputation.Warning(&block, s.db.Now())
	return entry
}

func (s *Service) entries(stored []models.Block) []BlockEntry {
	entries := make([]BlockEntry, len(stored))
	for i, block := range stored {
		entries[i] = s.entry(block)
	}
	return entries
}

func (s *Service) stopping(db *gorm.DB, linkID int64) ([]BlockEntry, error) {
	stored, err := blocks.Stopping(db, linkID)
	return s.entries(stored), err
}

// Blocklist searches the blocks on hosts and URL prefixes, newest first.
func (s *Service) Blocklist(
	ctx context.Context, actor access.Actor, text string, window paging.Window,
) (page paging.Page[BlockEntry], err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return page, err
	}
	query, err := s.searchEntries(ctx, text, "pattern", "reason")
	if err != nil {
		return page, err
	}
	found, err := paging.Read(query.Where("scope IN ('host', 'prefix')"), "id", window, func(b models.Block) int64 { return b.ID })
	page.Items, page.NextCursor = s.entries(found.Items), found.NextCursor
	return page, err
}

// searchEntries keeps the rows that hold the text in one of the columns, or whose match_key
// lies beneath the host or URL prefix that it spells.
func (s *Service) searchEntries(ctx context.Context, text string, columns ...string) (*gorm.DB, error) {
	if err := paging.CheckText("q", text); err != nil {
		return nil, err
	}
	db := s.db.Read(ctx)
	found := paging.Containing(db, text, columns...)
	if scope, err := blocks.ParseStored(text); err == nil {
		found = db.Where(found.Or("substr(match_key, 1, ?) = ?", len(scope.MatchKey), scope.MatchKey))
	}
	return found, nil
}

// Allow puts a host or a URL prefix on the allowlist, and returns how many links that released.
func (s *Service) Allow(ctx context.Context, actor access.Actor, pattern, reason string) (int, error) {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return 0, err
	}
	reason, err = parseReason(reason)
	if err != nil {
		return 0, err
	}
	return s.gate.Allow(ctx, actor, pattern, reason)
}
