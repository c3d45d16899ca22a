package slugs

import (
	"gorm.io/gorm"

	"terse/models"
)

// KeptNames is a link's current name and the five before it.
const KeptNames = 6

// Rename gives a link its new Code as a name, and retires all but its latest earlier names.
func Rename(tx *models.Tx, link *models.Link) error {
	claims, err := LockKeys(tx, KeyOf(link.DomainID, link.Code))
	if err != nil {
		return err
	}
	if err := claims.Check(link); err != nil {
		return err
	}
	var last int
	if err := ofLink(tx.DB, link.ID).Select("coalesce(max(position), 0)").Scan(&last).Error; err != nil {
		return err
	}
	claims.Add(link, last+1)
	if _, err := claims.Save(); err != nil {
		return err
	}
	kept := ofLink(tx.DB, link.ID).Select("position").Order("position DESC").Limit(KeptNames)
	return retire(ofLink(tx.DB, link.ID).Where("position NOT IN (?)", kept), link.ID)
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
	found, err := spellings(db, KeyOf(domainID, name))
	for _, slug := range found {
		if slug.Kind == models.SlugAlias || slug.Name == name {
			return &slug, nil
		}
	}
	return nil, err
}

func spellings(db *gorm.DB, key Key) (found []models.Slug, err error) {
	err = withKey(db, key).Find(&found).Error
	return found, err
}

func withKey(db *gorm.DB, key Key) *gorm.DB {
	return db.Where("domain_id = ? AND folded = ?", key.DomainID, key.Folded)
}

func ofLink(db *gorm.DB, linkID int64) *gorm.DB {
	return db.Model(&models.Slug{}).Where("link_id = ?", linkID)
}
