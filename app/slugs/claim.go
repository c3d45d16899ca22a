package slugs

import (
	"errors"
	"fmt"

	"gorm.io/gorm"

	"terse/app/fault"
	"terse/models"
)

// keptNames is a link's current name and the five before it.
const keptNames = 6

// ErrCodeTaken means that a generated code must be skipped.
var ErrCodeTaken = errors.New("the generated code is taken")

// Claim gives a link its Code as a name. It reports whether that replaced an earlier slug, which
// caches may still hold.
func Claim(tx *models.Tx, link *models.Link, position int) (replaced bool, err error) {
	key := KeyOf(link.DomainID, link.Code)
	if err := tx.Lock(models.LockSlug, fmt.Sprint(key.DomainID, "/", key.Folded)); err != nil {
		return false, err
	}
	rivals, err := spellings(tx.DB, key)
	if err != nil {
		return false, err
	}
	if link.Aliased {
		err = refuseAlias(link, rivals)
		replaced = len(rivals) > 0
	} else {
		err = refuseCode(link.Code, rivals)
	}
	if err != nil {
		return false, err
	}
	if replaced {
		if err := withKey(tx.DB, key).Delete(&models.Slug{}).Error; err != nil {
			return false, err
		}
	}
	return replaced, tx.Create(&models.Slug{
		DomainID: key.DomainID, Folded: key.Folded, Name: link.Code, Kind: link.SlugKind(),
		LinkID: &link.ID, WorkspaceID: link.WorkspaceID, Position: position,
	}).Error
}

// CheckAlias says, without claiming it, whether a link could have its Code as an alias.
func CheckAlias(db *gorm.DB, link *models.Link) error {
	rivals, err := spellings(db, KeyOf(link.DomainID, link.Code))
	if err != nil {
		return err
	}
	return refuseAlias(link, rivals)
}

// Rename gives a link its new Code as a name, and retires all but its latest earlier names.
func Rename(tx *models.Tx, link *models.Link) error {
	var last int
	if err := ofLink(tx.DB, link.ID).Select("coalesce(max(position), 0)").Scan(&last).Error; err != nil {
		return err
	}
	if _, err := Claim(tx, link, last+1); err != nil {
		return err
	}
	kept := ofLink(tx.DB, link.ID).Select("position").Order("position DESC").Limit(keptNames)
	return ofLink(tx.DB, link.ID).Where("position NOT IN (?)", kept).Update("link_id", nil).Error
}

// Retire turns all of a link's names into tombstones.
func Retire(tx *models.Tx, linkID int64) error {
	return ofLink(tx.DB, linkID).Update("link_id", nil).Error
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

func refuseCode(code string, rivals []models.Slug) error {
	for _, rival := range rivals {
		if rival.Kind == models.SlugAlias || rival.Name == code {
			return ErrCodeTaken
		}
	}
	return nil
}

// refuseAlias lets a workspace take back its own tombstones, and a link its own earlier names.
func refuseAlias(link *models.Link, rivals []models.Slug) error {
	for _, rival := range rivals {
		switch {
		case rival.WorkspaceID != link.WorkspaceID:
			return fault.New(fault.AliasTaken, "The alias %q is taken. Choose another.", link.Code)
		case rival.LinkID != nil && *rival.LinkID != link.ID:
			return fault.New(fault.AliasTaken, "The alias %q is taken by your link %q. Choose another, or delete that link first.", link.Code, rival.Name)
		}
	}
	return nil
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
