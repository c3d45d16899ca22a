// Package anonymous lets callers with no account shorten URLs, into one pool that they all share.
package anonymous

import (
	"context"

	"gorm.io/gorm/clause"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/links"
	"terse/app/plans"
	"terse/app/ratelimit"
	"terse/models"
)

// Service runs the pool.
type Service struct {
	db     *models.DB
	links  *links.Service
	blocks *blocks.Service
	limits *ratelimit.Service
	pool   access.Actor
	key    []byte
}

// Open makes the pool and its tier on first use, so an installation that never turns it on has neither.
func Open(ctx context.Context, db *models.DB, links *links.Service, blocks *blocks.Service, limits *ratelimit.Service) (*Service, error) {
	key, err := db.Secret(ctx, "anonymous sources")
	if err != nil {
		return nil, err
	}
	pool := access.Actor{UserID: models.PoolOwnerID, Role: access.NoAccount, Unmetered: true}
	s := &Service{db: db, links: links, blocks: blocks, limits: limits, pool: pool, key: key}
	return s, db.Write(ctx, func(tx *models.Tx) (err error) {
		s.pool.WorkspaceID, err = ensurePool(tx)
		return err
	})
}

func ensurePool(tx *models.Tx) (workspaceID int64, err error) {
	once := clause.OnConflict{DoNothing: true}
	if err := tx.Clauses(once).Create(new(models.NewAnonymousTier())).Error; err != nil {
		return 0, err
	}
	tier, err := plans.FindTier(tx.Locking(), models.AnonymousTier)
	if err != nil {
		return 0, err
	}
	// The tier's quota is for each address, so the owner has none.
	owner := models.User{ID: models.PoolOwnerID, Email: models.AnonymousTier, TierID: tier.ID, LinkLimit: new(plans.Unlimited)}
	if err := tx.Clauses(once).Create(&owner).Error; err != nil {
		return 0, err
	}
	workspace := models.Workspace{OwnerID: models.PoolOwnerID, Name: "Anonymous"}
	err = tx.Where("owner_id = ?", models.PoolOwnerID).FirstOrCreate(&workspace).Error
	return workspace.ID, err
}

// Tier returns the limits of a caller with no account.
func (s *Service) Tier(ctx context.Context) (models.Tier, error) {
	return plans.FindTier(s.db.Read(ctx), models.AnonymousTier)
}
