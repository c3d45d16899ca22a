package slugs

import (
	"slices"

	"gorm.io/gorm"

	"terse/internal/fault"
	"terse/models"
)

// Name is a spelling, with the way in which it is matched.
type Name struct {
	Text string
	Kind models.SlugKind
}

// Clashes reports whether some visit would find both names.
func (n Name) Clashes(other Name) bool {
	return n.Text == other.Text || ((n.Kind == models.SlugAlias || other.Kind == models.SlugAlias) && Fold(n.Text) == Fold(other.Text))
}

func (n Name) taken() error { return fault.New(fault.AliasTaken, "The name %q is taken.", n.Text) }

// NameOf is the name that a slug holds.
func NameOf(slug models.Slug) Name { return Name{Text: slug.Name, Kind: slug.Kind} }

// CheckImported says whether a new link may have a name that it had elsewhere. Codes that differ only
// in case may stand side by side, but in one workspace: a stranger's could be taken for the other.
// If a link of the same workspace is in the way, rival points to its id, which a new link has only after it is saved.
func (c *Claims) CheckImported(link *models.Link, name Name) (rival *int64, err error) {
	key := KeyOf(link.DomainID, name.Text)
	if c.strangersSegment(key, link.WorkspaceID) {
		err = segmentTaken(name.Text)
	} else {
		err = c.checkAbove(key)
	}
	for _, holder := range c.holders[key] {
		switch {
		case holder.WorkspaceID != link.WorkspaceID:
			err = name.taken()
		case holder.LinkID != nil && name.Clashes(NameOf(holder)):
			return holder.LinkID, name.taken()
		}
	}
	return nil, err
}

// LinksOf lists the workspace's stored links that have a name under one of the keys.
func (c *Claims) LinksOf(workspaceID int64) (ids []int64) {
	for _, holders := range c.holders {
		for _, holder := range holders {
			if holder.WorkspaceID == workspaceID && holder.LinkID != nil {
				ids = append(ids, *holder.LinkID)
			}
		}
	}
	return ids
}

// ReadKeys is LockKeys for a rehearsal: it locks nothing, and its claims cannot be saved.
func ReadKeys(db *gorm.DB, keys ...Key) (*Claims, error) {
	const keysPerRead = 500
	holders, err := readHolders(keys, func(domainID int64, folded []string) (all []models.Slug, err error) {
		for some := range slices.Chunk(folded, keysPerRead) {
			var found []models.Slug
			if err := db.Where("domain_id = ? AND folded IN ?", domainID, some).Find(&found).Error; err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		return all, nil
	})
	return &Claims{db: db, holders: holders}, err
}
