package slugs

import (
	"slices"

	"gorm.io/gorm"

	"terse/app/links/linkquery"
	"terse/models"
)

const (
	// latestNames is a link's current name and the five before it.
	latestNames = 6
	// KeptNames is a link's latest names and its first, which may be in print.
	KeptNames = latestNames + 1
)

// Names is the slugs that lead to one link, from its latest to its first.
type Names []models.Slug

// namesOf reads a link's names.
func namesOf(db *gorm.DB, linkID int64) (names Names, err error) {
	err = ofLink(db, linkID).Order("position DESC").Find(&names).Error
	return names, err
}

// Displaced returns the slugs that stop leading to the link when it is given a name on a domain. The zero Name stands for a new one.
func (n Names) Displaced(domainID int64, by Name) Names {
	if len(n) == 0 {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(n[:len(n)-1]), func(slug models.Slug) bool { return replaces(domainID, by, slug) })
	room := latestNames - 1
	if n.beganAs(domainID, by) {
		room = latestNames
	}
	return others[min(room, len(others)):]
}

func (n Names) beganAs(domainID int64, name Name) bool {
	return len(n) > 0 && replaces(domainID, name, n[len(n)-1])
}

func replaces(domainID int64, name Name, slug models.Slug) bool {
	return slug.DomainID == domainID && name.Clashes(NameOf(slug))
}

// Rename gives a link its Code as a new name on its domain, and retires the names that this displaces.
// A generated code that is taken gives ErrCodeTaken.
func Rename(tx *models.Tx, link *models.Link, generated bool) error {
	claims, err := LockKeys(tx, KeyOf(link.DomainID, link.Code))
	if err != nil {
		return err
	}
	check := claims.checkChosen
	if generated {
		check = claims.Check
	}
	if err := check(link); err != nil {
		return err
	}
	names, err := namesOf(tx.DB, link.ID)
	if err != nil {
		return err
	}
	name, position := Name{Text: link.Code, Kind: link.SlugKind()}, 0
	if names.beganAs(link.DomainID, name) { // A first name that is taken back is still the first.
		position = names[len(names)-1].Position
	} else if len(names) > 0 {
		position = names[0].Position + 1
	}
	claims.AddName(link, name, position)
	if _, err := claims.Save(); err != nil {
		return err
	}
	for _, slug := range names.Displaced(link.DomainID, name) {
		if err := RetireOne(tx, slug); err != nil {
			return err
		}
	}
	return nil
}

// RetireOne turns one of a link's names into a tombstone.
func RetireOne(tx *models.Tx, slug models.Slug) error {
	return retire(ofLink(tx.DB, *slug.LinkID).Where("domain_id = ? AND name = ?", slug.DomainID, slug.Name), *slug.LinkID)
}

// Retire turns all of a link's names into tombstones.
func Retire(tx *models.Tx, linkID int64) error {
	return retire(ofLink(tx.DB, linkID), linkID)
}

// retire leaves a blocked link's names to no workspace, or its owner could give them to a new link.
func retire(names *gorm.DB, linkID int64) error {
	keeper := gorm.Expr("CASE WHEN EXISTS (SELECT 1 FROM blocks WHERE anchor = ?) THEN 0 ELSE workspace_id END", models.LinkAnchor(linkID))
	return names.Updates(map[string]any{"link_id": nil, "workspace_id": keeper}).Error
}

// Keys lists the keys of the names that lead to a link.
func Keys(db *gorm.DB, linkID int64) (keys []Key, err error) {
	err = ofLink(db, linkID).Select("domain_id", "folded").Scan(&keys).Error
	return keys, err
}

// Find returns the slug that a typed name leads to, or nil.
func Find(db *gorm.DB, domainID int64, name string) (*models.Slug, error) {
	if !Possible(name) {
		return nil, nil
	}
	var found []models.Slug
	err := withKey(db, KeyOf(domainID, name)).Find(&found).Error
	return spelt(found, name), err
}

// Find is the function of that name, for one of the keys that were read.
func (c *Claims) Find(domainID int64, name string) *models.Slug {
	return spelt(c.holders[KeyOf(domainID, name)], name)
}

// Reached is Find for any path that a visitor may have opened, including one that a link forwards.
func Reached(db *gorm.DB, domainID int64, path string) (*models.Slug, error) {
	if slug, err := Find(db, domainID, path); slug != nil || err != nil {
		return slug, err
	}
	parents := Parents(path)
	keys := make([]Key, len(parents))
	for i, name := range parents {
		keys[i] = KeyOf(domainID, name)
	}
	claims, err := ReadKeys(db, keys...)
	if err != nil {
		return nil, err
	}
	for _, name := range parents {
		if slug := claims.Find(domainID, name); slug != nil && slug.LinkID != nil {
			var link models.Link
			if err := linkquery.ByID(db, *slug.LinkID).Select("control").Find(&link).Error; err != nil || link.Controls().ForwardPath {
				return slug, err
			}
		}
	}
	return nil, nil
}

// spelt picks, of the slugs under a name's key, the one that it finds.
func spelt(found []models.Slug, name string) *models.Slug {
	for _, slug := range found {
		if slug.Kind == models.SlugAlias || slug.Name == name {
			return &slug
		}
	}
	return nil
}

func withKey(db *gorm.DB, key Key) *gorm.DB {
	return db.Where("domain_id = ? AND folded = ?", key.DomainID, key.Folded)
}

func ofLink(db *gorm.DB, linkID int64) *gorm.DB {
	return db.Model(&models.Slug{}).Where("link_id = ?", linkID)
}
