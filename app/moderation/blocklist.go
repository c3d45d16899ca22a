package moderation

import (
	"cmp"
	"context"
	"slices"

	"terse/app/access"
	"terse/app/blocks"
	"terse/models"
)

// ListEntry is one block that a list asks for.
type ListEntry struct {
	Pattern string `json:"pattern"`
	Links   int64  `json:"links" doc:"How many links it covers."`
	Listed  bool   `json:"already_listed" doc:"If so, it keeps its reason."`
	block   models.Block
}

// ListEffect is what adding a list does. The entries that stop the most links come first.
type ListEffect struct {
	Entries []ListEntry   `json:"entries"`
	Skipped []SkippedLine `json:"skipped,omitempty"`
}

// Weigh says what AddList would do, and changes nothing.
func (s *Service) Weigh(ctx context.Context, actor access.Actor, list, reason string) (effect ListEffect, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return effect, err
	}
	found, skipped, err := readList(list)
	if err != nil {
		return effect, err
	}
	if reason, err = parseReason(reason); err != nil {
		return effect, err
	}
	effect.Skipped = skipped
	for _, block := range found {
		block.Source, block.Reason = blocks.SourceAdmin, reason
		entry := ListEntry{Pattern: block.Pattern, block: block}
		if err := blocks.Covered(s.db.Read(ctx), &block).Count(&entry.Links).Error; err != nil {
			return effect, err
		}
		var same int64
		err := s.db.Read(ctx).Model(&models.Block{}).
			Where("anchor = ? AND match_key = ? AND source = ?", block.Anchor, block.MatchKey, block.Source).Count(&same).Error
		if err != nil {
			return effect, err
		}
		entry.Listed = same > 0
		effect.Entries = append(effect.Entries, entry)
	}
	slices.SortStableFunc(effect.Entries, func(a, b ListEntry) int { return cmp.Compare(b.Links, a.Links) })
	return effect, nil
}

// AddList blocks all of a list's new entries, or none.
func (s *Service) AddList(ctx context.Context, actor access.Actor, list, reason string) (ListEffect, error) {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return ListEffect{}, err
	}
	effect, err := s.Weigh(ctx, actor, list, reason)
	if err != nil {
		return effect, err
	}
	return effect, s.db.Write(ctx, func(tx *models.Tx) error {
		for _, entry := range effect.Fresh() {
			if err := s.blocks.Put(tx, &entry.block); err != nil {
				return err
			}
		}
		return nil
	})
}

// Fresh is the entries that were not yet on the blocklist.
func (e ListEffect) Fresh() []ListEntry {
	return slices.DeleteFunc(slices.Clone(e.Entries), func(entry ListEntry) bool { return entry.Listed })
}
