// Package site holds what admins set for the whole installation: its name and look, its terms, and who may sign up.
// Each node keeps the values in memory, so that no visit reads them from the database.
package site

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gorm.io/gorm"

	"terse/app/config"
	"terse/app/invalidation"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/models"
)

// DefaultName is the site's until an admin gives it another.
const DefaultName = "Terse"

// feedKey stands for the site in the change feed. No link can have this name.
var feedKey = slugs.Key{Folded: "/site"}

// Site is the values at one moment. It is shared, and never changed.
type Site struct {
	models.Site
	DefaultTier string
	// Look changes whenever the accent or the logo does.
	Look string

	reserved map[string]bool
	position int64
}

// Lines reads one of the site's lists.
func Lines(list string) []string { return strings.Fields(list) }

// Reserves reports whether admins have kept a name on the main domain for themselves.
func (s *Site) Reserves(name string) bool {
	return len(s.reserved) > 0 && (s.reserved[slugs.Fold(name)] || s.reserved[slugs.Fold(slugs.FirstSegment(name))])
}

// Read returns the values as the database has them.
func Read(db *gorm.DB) (*Site, error) {
	var row struct {
		models.Site
		DefaultTier string
	}
	err := db.Table("site s").Select("s.*, t.name AS default_tier").Joins("JOIN tiers t ON t.id = s.default_tier_id").Take(&row).Error
	if err != nil {
		return nil, err
	}
	look := sha256.Sum256(slices.Concat([]byte(row.Accent), row.Logo))
	read := &Site{Site: row.Site, DefaultTier: row.DefaultTier, Look: hex.EncodeToString(look[:6]), reserved: map[string]bool{}}
	for _, name := range Lines(row.ReservedNames) {
		read.reserved[slugs.Fold(name)] = true
	}
	return read, nil
}

// Service changes the values, and keeps this node's copy of them.
type Service struct {
	db     *models.DB
	feed   *invalidation.Feed
	plans  *plans.Service
	config *config.Config

	loading sync.Mutex
	current atomic.Pointer[Site]
}

// Open reads the values.
func Open(ctx context.Context, db *models.DB, feed *invalidation.Feed, plans *plans.Service, cfg *config.Config) (*Service, error) {
	s := &Service{db: db, feed: feed, plans: plans, config: cfg}
	return s, s.load(ctx)
}

// Current costs no query. It has this node's changes at once, and another's within two polls of the feed.
func (s *Service) Current() *Site { return s.current.Load() }

// Refresh reads the values again if the change feed has outdated them.
func (s *Service) Refresh(ctx context.Context) error {
	if !s.feed.Outdates(feedKey, 0, s.Current().position) {
		return nil
	}
	return s.load(ctx)
}

func (s *Service) load(ctx context.Context) error {
	s.loading.Lock()
	defer s.loading.Unlock()
	return s.db.Poll(ctx, func(db *gorm.DB) error {
		// The position comes first, so that the values are at least as new as it is.
		position, err := invalidation.Latest(db)
		if err != nil {
			return err
		}
		read, err := Read(db)
		// A replica that lags must not put back a rule that this node has seen replaced.
		if held := s.Current(); err == nil && (held == nil || position >= held.position) {
			read.position = position
			s.current.Store(read)
		}
		return err
	})
}
