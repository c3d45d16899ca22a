package moderation

import (
	"context"

	"terse/app/audit"
	"terse/app/changes"
	"terse/app/fault"
	"terse/app/slugs"
	"terse/models"
)

// Retired reports whether a name, or a short URL, is one that a link once had and nobody else may take.
func (s *Service) Retired(ctx context.Context, typed string) (bool, error) {
	domainID, name := s.Links.NameIn(typed)
	slug, err := slugs.Find(s.DB.Read(ctx), domainID, name)
	return slug != nil && slug.LinkID == nil, err
}

// Release lets any workspace take a retired name.
func (s *Service) Release(ctx context.Context, typed string) error {
	domainID, name := s.Links.NameIn(typed)
	unused := fault.New(fault.NotFound, "There is no retired name like that. It may have been released already.")
	if !slugs.Possible(name) {
		return unused
	}
	key := slugs.KeyOf(domainID, name)
	return s.DB.Write(ctx, func(tx *models.Tx) error {
		if _, err := slugs.LockKeys(tx, key); err != nil {
			return err
		}
		slug, err := slugs.Find(tx.DB, key.DomainID, name)
		switch {
		case err != nil:
			return err
		case slug == nil:
			return unused
		case slug.LinkID != nil:
			return fault.New(fault.Conflict, "The name %q still leads to a link, so it cannot be released.", slug.Name).On("name")
		}
		if err := tx.Where("domain_id = ? AND folded = ? AND name = ?", slug.DomainID, slug.Folded, slug.Name).Delete(&models.Slug{}).Error; err != nil {
			return err
		}
		s.Feed.Publish(tx, changes.Slugs(key)...)
		return audit.Record(tx, "release name", slug.Name, "")
	})
}
