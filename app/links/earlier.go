package links

import (
	"context"
	"slices"

	"terse/app/access"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/models"
)

// FieldEarlierName is what a link's history calls a name that was removed.
const FieldEarlierName = "earlier_name"

var errNoSuchName = fault.New(fault.NotFound, "This link has no such name.")

// Address is one of a link's names, on the domain where it answers.
type Address struct {
	models.Slug
	// Host is the custom domain, or empty for Terse's own.
	Host     string
	ShortURL string `gorm:"-"`
}

// Names is what leads to a link beside its Code.
type Names struct {
	// First is kept through every rename, and may be the current name.
	First Address
	// Earlier begins with the latest.
	Earlier []Address
	// DroppedNext stops working when the link gets a new name. It is nil while there is room.
	DroppedNext *Address
}

// addressesOf lists the links' names, from the latest to the first.
func (s *Service) addressesOf(ctx context.Context, linkIDs ...int64) (found []Address, err error) {
	err = s.db.Read(ctx).Table("slugs s").Select("s.*, coalesce((SELECT name FROM hosts WHERE id = s.domain_id), '') AS host").
		Where("link_id IN ?", linkIDs).Order("position DESC").Find(&found).Error
	for i := range found {
		found[i].ShortURL = s.hosts.ShortURL(found[i].Host, found[i].Name)
	}
	return found, err
}

// NamesOf returns a link's names.
func (s *Service) NamesOf(ctx context.Context, link *Link) (names Names, err error) {
	stored, err := s.addressesOf(ctx, link.ID)
	for _, address := range stored {
		moved := address.DomainID != link.DomainID
		if moved && address.Host != "" && !slices.Contains(s.hosts.Of(link.WorkspaceID), address.Host) {
			continue // It answers again only if the domain comes back.
		}
		if names.First = address; moved || address.Name != link.Code {
			names.Earlier = append(names.Earlier, address)
		}
	}
	names.DroppedNext = displaced(stored, link.DomainID, slugs.Name{})
	return names, err
}

// DroppedBy returns the name that a patch's alias and domain would stop, if any. It refuses those that the link cannot have.
func (s *Service) DroppedBy(ctx context.Context, actor access.Actor, link *Link, patch Patch) (*Address, error) {
	name, err := s.parseNaming(ctx, actor, link, patch)
	if name == nil {
		return nil, err
	}
	if !name.generated {
		renamed := link.Link
		name.giveTo(&renamed)
		if err := slugs.CheckAlias(s.db.Read(ctx), &renamed); err != nil {
			return nil, blameAlias(err)
		}
	}
	stored, err := s.addressesOf(ctx, link.ID)
	return displaced(stored, name.domainID, name.Name), err
}

func displaced(addresses []Address, domainID int64, by slugs.Name) *Address {
	names := make(slugs.Names, len(addresses))
	for i, address := range addresses {
		names[i] = address.Slug
	}
	if dropped := names.Displaced(domainID, by); len(dropped) > 0 {
		return &addresses[slices.Index(names, dropped[0])]
	}
	return nil
}

// RemoveName stops an earlier name on a domain from leading to a link, so that its workspace can give it to another.
func (s *Service) RemoveName(ctx context.Context, actor access.Actor, link *Link, domain, name string) error {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	if link.Status == Blocked {
		return fault.New(fault.Blocked, "This link is blocked, so its names cannot pass to another.")
	}
	domainID, err := s.domainNamed(ctx, domain)
	if models.Missing(err) {
		return errNoSuchName
	} else if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return s.change(tx, actor.WorkspaceID, link.ID, func(link *models.Link, _ *plans.Plan) error {
			slug, err := slugs.Find(tx.DB, domainID, name)
			switch {
			case err != nil:
				return err
			case slug == nil || nullable.Value(slug.LinkID) != link.ID:
				return errNoSuchName
			case slug.Name == link.Code && domainID == link.DomainID:
				return fault.New(fault.Conflict, "%q is this link’s current name. Give it another first.", slug.Name)
			}
			if err := slugs.RetireOne(tx, *slug); err != nil {
				return err
			}
			if err := relabel(tx, link.ID); err != nil {
				return err
			}
			return recordEdit(tx, link.ID, actor.UserID, []reading{{field: FieldEarlierName, text: slug.Name}}, []reading{{field: FieldEarlierName}})
		})
	})
}
