package slugs

import (
	"strconv"

	"gorm.io/gorm"

	"terse/app/links/linkquery"
	"terse/internal/fault"
	"terse/models"
)

// ErrCodeTaken means that a generated code must be skipped.
var ErrCodeTaken = fault.New(fault.Conflict, "The generated code is taken.")

// Claims gives names to links within one transaction.
type Claims struct {
	db *gorm.DB
	// tx is nil in a rehearsal.
	tx       *models.Tx
	holders  map[Key][]models.Slug
	added    []models.Slug
	replaced []models.Slug
}

// LockKeys locks the keys under which names will be claimed, and reads who holds them.
func LockKeys(tx *models.Tx, keys ...Key) (*Claims, error) {
	locks := make([]string, len(keys))
	for i, key := range keys {
		locks[i] = key.first().String()
	}
	if err := tx.Lock(models.LockSlug, locks...); err != nil {
		return nil, err
	}
	holders, err := readHolders(keys, tx.Slugs)
	return &Claims{db: tx.DB, tx: tx, holders: holders}, err
}

func readHolders(keys []Key, read func(domainID int64, folded []string) ([]models.Slug, error)) (map[Key][]models.Slug, error) {
	holders, byDomain := map[Key][]models.Slug{}, map[int64][]string{}
	for _, key := range withSegments(keys) {
		if _, listed := holders[key]; !listed {
			holders[key], byDomain[key.DomainID] = nil, append(byDomain[key.DomainID], key.Folded)
		}
	}
	for domainID, folded := range byDomain {
		found, err := read(domainID, folded)
		if err != nil {
			return nil, err
		}
		for _, slug := range found {
			key := Key{DomainID: domainID, Folded: slug.Folded}
			holders[key] = append(holders[key], slug)
		}
	}
	return holders, nil
}

func (k Key) String() string { return strconv.FormatInt(k.DomainID, 10) + "/" + k.Folded }

// Check says whether a link may have its Code as a name.
func (c *Claims) Check(link *models.Link) error {
	key := KeyOf(link.DomainID, link.Code)
	switch err := refuse(c.db, link, c.holders[key]); {
	case err != nil:
		return err
	case !c.strangersSegment(key, link.WorkspaceID):
		return c.checkAbove(key)
	case link.Aliased:
		return segmentTaken(link.Code)
	}
	return ErrCodeTaken
}

// Add gives a link the name that Check allowed. The link needs its id only by the time of Save.
func (c *Claims) Add(link *models.Link, position int) {
	c.AddName(link, Name{Text: link.Code, Kind: link.SlugKind()}, position)
}

// AddName is Add for any of a link's names.
func (c *Claims) AddName(link *models.Link, name Name, position int) {
	key := KeyOf(link.DomainID, name.Text)
	slug := models.Slug{
		DomainID: key.DomainID, Folded: key.Folded, Name: name.Text, Kind: name.Kind,
		LinkID: &link.ID, WorkspaceID: link.WorkspaceID, Position: position,
	}
	holders := []models.Slug{slug}
	for _, holder := range c.holders[key] {
		if name.Clashes(NameOf(holder)) {
			c.replaced = append(c.replaced, holder)
		} else {
			holders = append(holders, holder)
		}
	}
	c.added, c.holders[key] = append(c.added, slug), holders
	c.addFolder(key, link.WorkspaceID)
}

// Save stores the names. It returns the keys whose earlier slugs they replaced, which caches may still hold.
func (c *Claims) Save() (replaced []Key, err error) {
	for _, slug := range c.replaced {
		key := Key{DomainID: slug.DomainID, Folded: slug.Folded}
		if err := withKey(c.tx.DB, key).Where("name = ?", slug.Name).Delete(&models.Slug{}).Error; err != nil {
			return nil, err
		}
		replaced = append(replaced, key)
	}
	return replaced, c.tx.Insert(c.added)
}

// CheckAlias says, without claiming it, whether a link could have its Code as a name.
func CheckAlias(db *gorm.DB, link *models.Link) error {
	claims, err := ReadKeys(db, KeyOf(link.DomainID, link.Code))
	if err != nil {
		return err
	}
	return claims.checkChosen(link)
}

// checkChosen is Check for a name that no other code may replace. That includes the code of a link which moves to another domain.
func (c *Claims) checkChosen(link *models.Link) error {
	if link.Aliased {
		return c.Check(link)
	}
	switch rival, err := c.CheckImported(link, Name{Text: link.Code, Kind: models.SlugCode}); {
	case rival != nil && *rival == link.ID:
		return nil
	case fault.Is(err, fault.AliasTaken):
		return fault.New(fault.AliasTaken, "The name %q is taken on that domain. Give the link another alias as it moves.", link.Code)
	default:
		return err
	}
}

// refuse lets an alias take over its workspace's tombstones, and its own link's earlier names.
func refuse(db *gorm.DB, link *models.Link, holders []models.Slug) error {
	for _, holder := range holders {
		switch {
		case !link.Aliased:
			if holder.Kind == models.SlugAlias || holder.Name == link.Code {
				return ErrCodeTaken
			}
		case holder.WorkspaceID != link.WorkspaceID:
			return fault.New(fault.AliasTaken, "The alias %q is taken. Choose another.", link.Code)
		case holder.LinkID != nil && (link.ID == 0 || *holder.LinkID != link.ID):
			return takenByOwnLink(db, link.Code, holder)
		}
	}
	return nil
}

// takenByOwnLink calls the holder's link by its current name. A link that is not saved yet has only the holder's.
func takenByOwnLink(db *gorm.DB, alias string, holder models.Slug) error {
	var rival models.Link
	if err := linkquery.ByID(db, *holder.LinkID).Select("code").Find(&rival).Error; err != nil {
		return err
	}
	if rival.Code == "" || rival.Code == holder.Name {
		return fault.New(fault.AliasTaken,
			"The alias %q is taken by your link %q. Choose another, or delete that link first.", alias, holder.Name)
	}
	return fault.New(fault.AliasTaken, "The alias %q is an earlier name of your link %q, and still leads there. "+
		"Choose another, or first remove it from that link’s names.", alias, rival.Code)
}
