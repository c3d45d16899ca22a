package blocks

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"

	"terse/app/access"
	"terse/app/destination"
	"terse/app/invalidation"
	"terse/internal/fault"
	"terse/models"
)

// SourceAdmin is the source of a block that a person made.
const SourceAdmin = "admin"

// Service keeps the blocklist.
type Service struct {
	db   *models.DB
	feed *invalidation.Feed
}

// New returns the service.
func New(db *models.DB, feed *invalidation.Feed) *Service { return &Service{db: db, feed: feed} }

// Add blocks a host or a URL prefix, for new links and for those that exist. Adding it again changes its reason.
func (s *Service) Add(ctx context.Context, actor access.Actor, pattern, reason string) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	block, err := ParsePattern(pattern)
	if err != nil {
		return err
	}
	block.Source, block.Reason = SourceAdmin, cmp.Or(strings.TrimSpace(reason), "Blocked by an admin.")
	return s.db.Write(ctx, func(tx *models.Tx) error { return s.Put(tx, &block) })
}

// Remove lifts the block that Add made from the same pattern.
func (s *Service) Remove(ctx context.Context, actor access.Actor, pattern string) error {
	ctx, err := actor.AsWritingAdmin(ctx)
	if err != nil {
		return err
	}
	block, err := ParseStored(pattern)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		err := tx.Where("anchor = ? AND match_key = ? AND source = ?", block.Anchor, block.MatchKey, SourceAdmin).Take(&block).Error
		if models.Missing(err) {
			return fault.New(fault.NotFound, "%q is not on the blocklist.", block.Pattern)
		}
		if err != nil {
			return err
		}
		return s.Lift(tx, &block)
	})
}

// Match returns a block that refuses a destination, or nil. One of the scope BlockLink is on a link that leads there, or did.
func (s *Service) Match(ctx context.Context, url destination.URL) (*models.Block, error) {
	target := TargetOf(url)
	var found []models.Block
	err := s.db.Read(ctx).Raw(`SELECT scope, pattern, reason FROM blocks WHERE anchor = ? AND substr(?, 1, length(match_key)) = match_key
		UNION ALL SELECT 'link', ?, reason FROM refused_destinations WHERE site = ? AND match_key = ? LIMIT 1`,
		target.Site, target.Key, url.Host+url.Path, target.Site, target.Key).Scan(&found).Error
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

// Refusal is the answer to someone who asks for a destination that Match found a block for.
func Refusal(block *models.Block) *fault.Error {
	if block.Scope == models.BlockLink { // Its reason is about a link that may be someone else's.
		return fault.New(fault.UnsafeDestination, "An admin blocked a link to this destination, so it cannot be shortened again.")
	}
	return fault.New(fault.UnsafeDestination, "Links to %s are blocked here.", block.Pattern).Because(block.Reason)
}

// ClearSites returns those of the destinations' sites that have no block at all.
func (s *Service) ClearSites(ctx context.Context, urls []destination.URL) (map[string]bool, error) {
	sites := map[string]bool{}
	for _, url := range urls {
		sites[TargetOf(url).Site] = true
	}
	var anchored []string
	err := s.db.Read(ctx).Raw(`SELECT anchor FROM blocks WHERE anchor IN @sites
		UNION SELECT site FROM refused_destinations WHERE site IN @sites`,
		sql.Named("sites", slices.Collect(maps.Keys(sites)))).Scan(&anchored).Error
	for _, site := range anchored {
		delete(sites, site)
	}
	return sites, err
}
