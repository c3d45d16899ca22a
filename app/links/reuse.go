package links

import (
	"context"
	"slices"

	"terse/app/access"
	"terse/app/blocks"
)

// reusable returns the newest link that an Input's Reuse accepts, or nil. An input that is not valid has none, and is refused later.
func (s *Service) reusable(ctx context.Context, actor access.Actor, input Input) (*Link, error) {
	url, invalid := s.ParseDestination(input.LongURL)
	domainID, unknown := s.domainNamed(ctx, input.Domain)
	if invalid != nil || unknown != nil {
		return nil, nil // newDraft meets the same errors, and words them.
	}
	var ids []int64
	err := s.inWorkspace(ctx, actor).
		Where("l.site = ? AND l.destination = ? AND l.domain_id = ?", blocks.TargetOf(url).Site, url.Text, domainID).
		Order("l.id DESC").Pluck("l.id", &ids).Error
	if err != nil {
		return nil, err
	}
	for ids := range slices.Chunk(ids, MaxPageSize) {
		candidates, err := s.GetMany(ctx, actor, ids)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(candidates, func(link *Link) bool { return !link.Status.Stopped() && input.Reuse(link) }); i >= 0 {
			return candidates[i], nil
		}
	}
	return nil, nil
}
