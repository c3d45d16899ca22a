package links

import (
	"context"

	"terse/app/access"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/models"
)

// FieldEarlierName is what a link's history calls a name that was removed.
const FieldEarlierName = "earlier_name"

var errNoSuchName = fault.New(fault.NotFound, "This link has no such name.")

// Names is what leads to a link beside its Code.
type Names struct {
	// First is kept through every rename, and may be the current name.
	First string
	// Earlier begins with the latest.
	Earlier []string
	// DroppedNext stops working when the link gets a new name. It is empty while there is room.
	DroppedNext string
}

// NamesOf returns a link's names.
func (s *Service) NamesOf(ctx context.Context, link *Link) (names Names, err error) {
	stored, err := slugs.NamesOf(s.db.Read(ctx), link.ID)
	for _, slug := range stored {
		if names.First = slug.Name; slug.Name != link.Code {
			names.Earlier = append(names.Earlier, slug.Name)
		}
	}
	names.DroppedNext = latest(stored.Displaced(slugs.Name{}))
	return names, err
}

// DroppedBy returns the name that would stop working if a link were given an alias, as Patch takes it.
// It refuses an alias that the link cannot have.
func (s *Service) DroppedBy(ctx context.Context, actor access.Actor, link *Link, alias string) (string, error) {
	if alias == link.Code || (alias == "" && !link.Aliased) {
		return "", nil
	}
	if alias != "" {
		if err := s.CheckAlias(ctx, actor, link.ID, link.Host, alias); err != nil {
			return "", err
		}
	}
	stored, err := slugs.NamesOf(s.db.Read(ctx), link.ID)
	return latest(stored.Displaced(slugs.Name{Text: alias, Kind: models.SlugAlias})), err
}

func latest(names slugs.Names) string {
	if len(names) == 0 {
		return ""
	}
	return names[0].Name
}

// RemoveName stops an earlier name from leading to a link, so that its workspace can give it to another.
func (s *Service) RemoveName(ctx context.Context, actor access.Actor, link *Link, name string) error {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	if link.Status == Blocked {
		return fault.New(fault.Blocked, "This link is blocked, so its names cannot pass to another.")
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return s.change(tx, actor.WorkspaceID, link.ID, func(link *models.Link, _ *plans.Plan) error {
			slug, err := slugs.Find(tx.DB, link.DomainID, name)
			switch {
			case err != nil:
				return err
			case slug == nil || valueOf(slug.LinkID) != link.ID:
				return errNoSuchName
			case slug.Name == link.Code:
				return fault.New(fault.Conflict, "%q is this link’s current name. Give it another first.", slug.Name)
			}
			if err := slugs.RetireOne(tx, link.ID, slug.Name); err != nil {
				return err
			}
			return recordEdit(tx, link.ID, actor.UserID, []reading{{field: FieldEarlierName, text: slug.Name}}, []reading{{field: FieldEarlierName}})
		})
	})
}
