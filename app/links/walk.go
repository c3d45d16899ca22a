package links

import (
	"context"

	"terse/app/access"
	"terse/app/slugs"
	"terse/models"
)

// Whole is a link with the earlier names that still lead to it.
type Whole struct {
	*Link
	// Earlier begins with the latest.
	Earlier []slugs.Name
}

// Walk hands over all of a workspace's links a page at a time, oldest first. It holds no connection
// while take waits for a slow reader, and so is no snapshot.
func (s *Service) Walk(ctx context.Context, workspaceID int64, pageSize int, take func([]*Whole) error) error {
	for after := int64(0); ; {
		all := s.inWorkspace(ctx, access.Actor{WorkspaceID: workspaceID})
		found, err := s.load(ctx, all.Where("l.id > ?", after).Order("l.id").Limit(pageSize))
		if err != nil || len(found) == 0 {
			return err
		}
		page, byID, ids := make([]*Whole, len(found)), map[int64]*Whole{}, make([]int64, len(found))
		for i, link := range found {
			page[i] = &Whole{Link: link}
			byID[link.ID], ids[i], after = page[i], link.ID, link.ID
		}
		var names []models.Slug
		if err := s.db.Read(ctx).Where("link_id IN ?", ids).Order("position DESC").Find(&names).Error; err != nil {
			return err
		}
		for _, slug := range names {
			if link := byID[*slug.LinkID]; slug.Name != link.Code {
				link.Earlier = append(link.Earlier, slugs.NameOf(slug))
			}
		}
		if err := take(page); err != nil {
			return err
		}
	}
}
