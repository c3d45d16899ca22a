package moderation

import (
	"context"

	"terse/app/access"
	"terse/app/admin/audit"
	"terse/app/invalidation"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/models"
)

// Retired reports whether a name, or a short URL, is one that a link once had and nobody else may take.
func (s *Service) Retired(ctx context.Context, actor access.Actor, typed string) (bool, error) {
	ctx, err := actor.AsAdmin(ctx)
	if err != nil {
		return false, err
	}
	domainID, name := s.links.NameIn(typed)
	slug, err := slugs.Find(s.db.Read(ctx), domainID, name)
	return slug != nil && slug.LinkID == nil, err
}

// Release lets any workspace take a retired name.
func (s *Service) Release(ctx context.Context, actor access.Actor, typed string) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	domainID, name := s.links.NameIn(typed)
	unused := fault.New(fault.NotFound, "There is no retired name like that. It may have been released already.")
	if !slugs.Possible(name) {
		return unused
	}
	key := slugs.KeyOf(domainID, name)
	return s.db.Write(ctx, func(tx *models.Tx) error {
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
		if err := slugs.Release(tx.DB, slug); err != nil {
			return err
		}
		s.feed.Publish(tx, invalidation.Slugs(key)...)
		return audit.Record(tx, "release name", slug.Name, "")
	})
}
