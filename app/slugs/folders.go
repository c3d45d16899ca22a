package slugs

import (
	"slices"
	"strings"

	"gorm.io/gorm"

	"terse/internal/fault"
	"terse/internal/paging"
	"terse/models"
)

// On the shared domain a first segment belongs to one workspace, or acme/offer could pass for the work of whoever has acme.
// A row of the kind models.SlugFolder stands for all the names beneath a segment, so that a claim needs no scan.

func (k Key) first() Key { return Key{DomainID: k.DomainID, Folded: FirstSegment(k.Folded)} }

func (k Key) folder() Key { return Key{DomainID: k.DomainID, Folded: FirstSegment(k.Folded) + "/"} }

func (k Key) shared() bool { return k.DomainID == models.DefaultDomain }

func (k Key) nested() bool { return strings.Contains(k.Folded, "/") }

// withSegments adds the keys that say whose the names' first segments are, and those of the names above them.
func withSegments(keys []Key) []Key {
	all := slices.Clone(keys)
	for _, key := range keys {
		if key.shared() {
			all = append(all, key.folder())
		}
		for _, parent := range Parents(key.Folded) {
			all = append(all, Key{DomainID: key.DomainID, Folded: parent})
		}
	}
	return all
}

// strangersSegment reports whether the first segment of a name is another workspace's.
func (c *Claims) strangersSegment(key Key, workspaceID int64) bool {
	stranger := func(slug models.Slug) bool { return slug.WorkspaceID != workspaceID }
	if folder := c.holders[key.folder()]; len(folder) > 0 {
		return stranger(folder[0])
	}
	return key.shared() && key.nested() && slices.ContainsFunc(c.holders[key.first()], stranger)
}

// checkAbove refuses a name beneath that of a blocked link, which may have forwarded it: its owner could bring the address back.
func (c *Claims) checkAbove(key Key) error {
	for _, parent := range Parents(key.Folded) {
		for _, holder := range c.holders[Key{DomainID: key.DomainID, Folded: parent}] {
			var blocks int64
			if holder.LinkID != nil {
				if err := c.db.Model(&models.Block{}).Where("anchor = ?", models.LinkAnchor(*holder.LinkID)).Count(&blocks).Error; err != nil {
					return err
				}
			}
			if blocks > 0 || holder.WorkspaceID == 0 {
				return fault.New(fault.AliasTaken, "The link %q was blocked, so no name beneath it can be used. Choose another.", holder.Name)
			}
		}
	}
	return nil
}

func segmentTaken(name string) error {
	return fault.New(fault.AliasTaken, "The name %q, with every name beneath it, is taken. Choose another.", FirstSegment(name))
}

func (c *Claims) addFolder(key Key, workspaceID int64) {
	if folder := key.folder(); key.shared() && key.nested() && len(c.holders[folder]) == 0 {
		slug := models.Slug{DomainID: key.DomainID, Folded: folder.Folded, Name: folder.Folded, Kind: models.SlugFolder, WorkspaceID: workspaceID}
		c.added, c.holders[folder] = append(c.added, slug), []models.Slug{slug}
	}
}

// Release deletes a tombstone whose key is locked, and frees its first segment if no other name lies beneath that.
func Release(db *gorm.DB, slug *models.Slug) error {
	key := Key{DomainID: slug.DomainID, Folded: slug.Folded}
	if err := withKey(db, key).Where("name = ?", slug.Name).Delete(&models.Slug{}).Error; err != nil || !key.nested() {
		return err
	}
	return withKey(db, key.folder()).
		Where(`NOT EXISTS (SELECT 1 FROM slugs s WHERE s.domain_id = ? AND s.folded LIKE ? ESCAPE '\' AND s.kind <> ?)`,
			key.DomainID, paging.Prefix(key.folder().Folded), models.SlugFolder).
		Delete(&models.Slug{}).Error
}
