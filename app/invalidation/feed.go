// Package invalidation is the change feed: how every node learns that a cached answer is out of date.
// Unlike pub/sub it cannot lose a message, and it carries changes made from the command line too.
package invalidation

import (
	"context"
	"hash/crc32"
	"maps"
	"sync"
	"time"

	"gorm.io/gorm"

	"terse/app/slugs"
	"terse/models"
)

const (
	// Counter is the row that gives changes their positions.
	Counter = "changes"
	// PollInterval bounds how long another node's change goes unseen.
	PollInterval = 200 * time.Millisecond
	// retention is longer than a cached answer goes without being read again.
	retention = 3 * time.Hour
	// remembered bounds the memory that a burst of changes can take.
	remembered = 100_000
	pageSize   = 5000
)

// Slugs names changes to what these names lead to.
func Slugs(keys ...slugs.Key) []models.Change {
	changes := make([]models.Change, len(keys))
	for i, key := range keys {
		changes[i] = models.Change{Kind: models.ChangeSlug, DomainID: key.DomainID, Folded: key.Folded}
	}
	return changes
}

// Owner names a change to all of one user's links.
func Owner(userID int64) models.Change {
	return models.Change{Kind: models.ChangeOwner, OwnerID: userID}
}

// Site names a change to the links that lead to a site, as the blocklist spells it.
func Site(site string) models.Change { return models.Change{Kind: models.ChangeSite, Folded: site} }

// SiteHash stands for a site in a cached answer. Sites that share one are only read again more often.
type SiteHash uint32

// AnySite is for an answer that a change to any site outdates.
const AnySite SiteHash = 0

// HashSite never returns AnySite.
func HashSite(site string) SiteHash { return SiteHash(crc32.ChecksumIEEE([]byte(site)) | 1) }

// Everything names a change that could touch any link.
func Everything() models.Change { return models.Change{Kind: models.ChangeEverything} }

// Feed publishes changes, and remembers the latest position at which each thing changed.
type Feed struct {
	db *models.DB

	mu         sync.RWMutex
	readAt     time.Time
	position   int64
	everything int64
	slugs      map[slugs.Key]int64
	owners     map[int64]int64
	sites      map[SiteHash]int64
}

// Open starts at the feed's present position, and distrusts any answer read before it.
func Open(ctx context.Context, db *models.DB) (*Feed, error) {
	position, err := Latest(db.Read(ctx))
	if err != nil {
		return nil, err
	}
	return &Feed{
		db: db, readAt: time.Now(), position: position, everything: position,
		slugs: map[slugs.Key]int64{}, owners: map[int64]int64{}, sites: map[SiteHash]int64{},
	}, nil
}

// Latest is the position of the last change that the database has.
func Latest(db *gorm.DB) (int64, error) {
	var counter models.Counter
	err := db.Where("name = ?", Counter).Take(&counter).Error
	return counter.Value, err
}

// Replay reads the rows that are kept, so that older answers in Redis can be judged one by one. Call it before serving.
func (f *Feed) Replay(ctx context.Context) error {
	var oldest *int64
	if err := f.db.Read(ctx).Model(&models.Change{}).Select("min(position)").Scan(&oldest).Error; err != nil || oldest == nil {
		return err
	}
	f.mu.Lock()
	f.position = max(*oldest-1, f.position-remembered/2)
	f.everything = f.position
	f.mu.Unlock()
	return f.CatchUp(ctx)
}

// Publish writes changes with the transaction that makes them. This node sees them before Write returns.
func (f *Feed) Publish(tx *models.Tx, changes ...models.Change) {
	if len(changes) == 0 {
		return
	}
	// Taking the counter last keeps its lock short, and makes the order of positions the order of commits.
	tx.BeforeCommit(func() error {
		last, err := tx.Advance(Counter, int64(len(changes)))
		if err != nil {
			return err
		}
		for i := range changes {
			changes[i].Position = last - int64(len(changes)-1-i)
		}
		return tx.Insert(changes)
	})
	tx.AfterCommit(func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		for _, change := range changes {
			if change.Position == f.position+1 {
				f.position++
			}
			f.remember(change)
		}
	})
}

// Position is a point up to which every change is known to have been committed.
func (f *Feed) Position() int64 {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.position
}

// Age is how long this node may have been unaware of others' changes.
func (f *Feed) Age() time.Duration {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return time.Since(f.readAt)
}

// Outdates reports whether a name or its owner has changed since the position at which it was read.
func (f *Feed) Outdates(key slugs.Key, ownerID, readAt int64) bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.outdates(key, ownerID, readAt)
}

// OutdatesLink is Outdates for a link, which a change to its destination's site concerns too.
func (f *Feed) OutdatesLink(key slugs.Key, ownerID int64, site SiteHash, readAt int64) bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.outdates(key, ownerID, readAt) || readAt < f.sites[site]
}

func (f *Feed) outdates(key slugs.Key, ownerID, readAt int64) bool {
	return readAt < f.everything || readAt < f.slugs[key] || readAt < f.owners[ownerID]
}

// CatchUp reads the changes that other processes have made.
func (f *Feed) CatchUp(ctx context.Context) error {
	for {
		var page []models.Change
		err := f.db.Poll(ctx, func(db *gorm.DB) error {
			return db.Where("position > ?", f.Position()).Order("position").Limit(pageSize).Find(&page).Error
		})
		if err != nil {
			return err
		}
		f.advance(page)
		if len(page) < pageSize {
			return nil
		}
	}
}

func (f *Feed) advance(page []models.Change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.readAt = time.Now()
	for _, change := range page {
		// A gap means that rows were pruned before this node read them.
		if change.Position > f.position+1 {
			f.everything = max(f.everything, change.Position-1)
		}
		f.position = max(f.position, change.Position)
		f.remember(change)
	}
}

func (f *Feed) remember(change models.Change) {
	switch change.Kind {
	case models.ChangeSlug:
		key := slugs.Key{DomainID: change.DomainID, Folded: change.Folded}
		f.slugs[key] = max(f.slugs[key], change.Position)
	case models.ChangeOwner:
		f.owners[change.OwnerID] = max(f.owners[change.OwnerID], change.Position)
	case models.ChangeSite:
		for _, site := range []SiteHash{HashSite(change.Folded), AnySite} {
			f.sites[site] = max(f.sites[site], change.Position)
		}
	default:
		f.everything = max(f.everything, change.Position)
	}
	if len(f.slugs)+len(f.owners)+len(f.sites) > remembered {
		// Forgetting the older half is safe once everything read that long ago is refused.
		f.everything = max(f.everything, change.Position-remembered/2)
		maps.DeleteFunc(f.slugs, func(_ slugs.Key, position int64) bool { return position <= f.everything })
		maps.DeleteFunc(f.owners, func(_, position int64) bool { return position <= f.everything })
		maps.DeleteFunc(f.sites, func(_ SiteHash, position int64) bool { return position <= f.everything })
	}
}

// Prune deletes old rows. It keeps the newest, so that a node that has fallen behind sees the gap.
func (f *Feed) Prune(ctx context.Context) error {
	return f.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("created_at < ? AND position < (SELECT max(position) FROM changes)", f.db.Now().Add(-retention)).
			Delete(&models.Change{}).Error
	})
}
