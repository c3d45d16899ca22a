package links

import (
	"cmp"
	"context"

	"terse/app/slugs"
)

// Whole is a link with the earlier names that still lead to it.
type Whole struct {
	*Link
	// Earlier begins with the latest.
	Earlier []slugs.Name
	// Elsewhere holds the short links that it has on other domains.
	Elsewhere []string
}

// Walk hands over all of a workspace's links that match a query, a page at a time, oldest first. It holds no
// connection while take waits for a slow reader, and so is no snapshot.
func (s *Service) Walk(ctx context.Context, workspaceID int64, query Query, take func([]*Whole) error) error {
	f, err := s.newFilter(ctx, workspaceID, query)
	if err != nil {
		return err
	}
	for after := int64(0); ; {
		found, err := s.load(f.byRows(s.db.Read(ctx)).Where("l.id > ?", after).Order("l.id").Limit(cmp.Or(query.Limit, MaxPageSize)))
		if err != nil || len(found) == 0 {
			return err
		}
		page, byID, ids := make([]*Whole, len(found)), map[int64]*Whole{}, make([]int64, len(found))
		for i, link := range found {
			page[i] = &Whole{Link: link}
			byID[link.ID], ids[i], after = page[i], link.ID, link.ID
		}
		names, err := s.addressesOf(ctx, ids...)
		if err != nil {
			return err
		}
		for _, name := range names {
			if link := byID[*name.LinkID]; name.DomainID != link.DomainID {
				link.Elsewhere = append(link.Elsewhere, name.ShortURL)
			} else if name.Name != link.Code {
				link.Earlier = append(link.Earlier, slugs.NameOf(name.Slug))
			}
		}
		if err := take(page); err != nil {
			return err
		}
	}
}
