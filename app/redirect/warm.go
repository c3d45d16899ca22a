package redirect

import (
	"context"
	"slices"

	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/models"
)

// Warm caches links before anyone has asked this node for them.
func (r *Resolver) Warm(ctx context.Context, linkIDs []int64) error {
	for ids := range slices.Chunk(linkIDs, keysPerLoad) {
		var links []models.Link
		if err := linkquery.ByIDs(r.db.Read(ctx), ids).Select("domain_id", "code").Find(&links).Error; err != nil {
			return err
		}
		byDomain := map[int64][]*miss{}
		for _, link := range links {
			byDomain[link.DomainID] = append(byDomain[link.DomainID], &miss{key: slugs.KeyOf(link.DomainID, link.Code), name: link.Code})
		}
		for domainID, misses := range byDomain {
			if err := r.misses.Do(domainID, misses...); err != nil {
				return err
			}
		}
	}
	return nil
}
