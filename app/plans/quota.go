package plans

import (
	"context"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"

	"terse/app/links/linkquery"
	"terse/app/webhooks/events"
	"terse/internal/fault"
	"terse/models"
)

const releaseBatch = 500

// Plan is what a workspace's owner may have, and how much of it is in use.
type Plan struct {
	OwnerID int64
	Tier    models.Tier
	Used    int
	Limit   int
	// OwnLimit says that an admin set Limit for this owner, so that no upgrade lifts it.
	OwnLimit bool
	// TopTier says that no upgrade is on offer. Only Of and a refusal look that up.
	TopTier bool
	// Role is that of whoever a refusal is for. It starts as the owner's.
	Role models.Role
	// Suspended matters to the other members, who can still sign in.
	Suspended bool
	// swept is set once the transaction has released the owner's expired links.
	swept bool
	saved int
}

// Full reports whether another link would pass the quota.
func (p Plan) Full() bool { return p.Used >= p.Limit }

// Of returns a workspace's plan as its users see it: links that have expired are not counted,
// even before they are released.
func (s *Service) Of(ctx context.Context, workspaceID int64) (plan Plan, err error) {
	err = s.db.Snapshot(ctx, func(view *gorm.DB) error {
		if plan, err = loadPlan(view, view, ownerOf(workspaceID)); err != nil {
			return err
		}
		if plan.TopTier, err = IsTop(view, plan.Tier); err != nil {
			return err
		}
		var expired int64
		err := expiredHolders(linkquery.OwnedBy(view, plan.OwnerID), s.db.Now()).Count(&expired).Error
		plan.Used -= int(expired)
		return err
	})
	return plan, err
}

// TierOf returns the tier that governs a workspace.
func (s *Service) TierOf(ctx context.Context, workspaceID int64) (tier models.Tier, err error) {
	err = s.db.Read(ctx).Where("id = (SELECT tier_id FROM users WHERE id = ?)", ownerOf(workspaceID)).Take(&tier).Error
	return tier, err
}

// Lock holds the row of a workspace's owner until the commit. Every change to a link starts with it.
// The slots that are taken and returned through the plan are written with the commit.
func Lock(tx *models.Tx, workspaceID int64) (*Plan, error) {
	if tx.Postgres() {
		// Sharing the workspace's row waits out a change of owner, which would leave the wrong user locked.
		return lock(tx, gorm.Expr("(SELECT owner_id FROM workspaces WHERE id = ? FOR SHARE)", workspaceID))
	}
	return lock(tx, ownerOf(workspaceID))
}

func lock(tx *models.Tx, userID any) (*Plan, error) {
	plan, err := loadPlan(tx.Locking(), tx.DB, userID)
	plan.saved = plan.Used
	tx.BeforeCommit(func() error { return plan.Save(tx) })
	return &plan, err
}

// Save writes the count now, for a transaction that may lock the same owner again.
func (p *Plan) Save(tx *models.Tx) error {
	change := p.Used - p.saved
	if p.saved = p.Used; change == 0 {
		return nil
	}
	return tx.Exec("UPDATE users SET url_count = url_count + ? WHERE id = ?", change, p.OwnerID).Error
}

func ownerOf(workspaceID int64) any {
	return gorm.Expr("(SELECT owner_id FROM workspaces WHERE id = ?)", workspaceID)
}

// loadPlan reads the tier in a query of its own: joined to a locked row, it could be the tier from before the wait.
func loadPlan(users, tiers *gorm.DB, userID any) (Plan, error) {
	var owner models.User
	if err := users.Select("id", "tier_id", "url_count", "link_limit", "suspended_at").Where("id = ?", userID).Take(&owner).Error; err != nil {
		return Plan{}, err
	}
	plan := Plan{OwnerID: owner.ID, Role: models.RoleOwner, Used: owner.URLCount, Suspended: owner.SuspendedAt != nil}
	err := tiers.Where("id = ?", owner.TierID).Take(&plan.Tier).Error
	plan.Limit = plan.Tier.MaxLinks
	if owner.LinkLimit != nil {
		plan.Limit, plan.OwnLimit = *owner.LinkLimit, true
	}
	return plan, err
}

// TakeSlot raises the count for a link that the caller marks as holding a slot.
func (p *Plan) TakeSlot(tx *models.Tx, now time.Time) error {
	if err := p.makeRoom(tx, 1, now); err != nil {
		return err
	}
	p.Used++
	return nil
}

// CheckWithinQuota refuses to lengthen a link's life while its owner has more links than the limit.
func (p *Plan) CheckWithinQuota(tx *models.Tx, now time.Time) error { return p.makeRoom(tx, 0, now) }

// ReturnSlot lowers the count for a link that the caller deletes or stops marking.
func (p *Plan) ReturnSlot() { p.Used-- }

// Release frees the slot of an expired link, if it still holds one.
func (p *Plan) Release(tx *models.Tx, linkID int64, now time.Time) error {
	return p.release(tx, linkquery.ByID(tx.DB, linkID), now)
}

// makeRoom releases the owner's expired links at the limit, so that nobody waits for a job.
func (p *Plan) makeRoom(tx *models.Tx, wanted int, now time.Time) (err error) {
	if p.Used+wanted > p.Limit && !p.swept {
		p.swept = true
		if p.TopTier, err = IsTop(tx.DB, p.Tier); err != nil {
			return err
		}
		if err := p.release(tx, linkquery.OwnedBy(tx.DB, p.OwnerID), now); err != nil {
			return err
		}
	}
	if p.Used+wanted <= p.Limit {
		return nil
	}
	excess := p.Used + wanted - p.Limit
	account, has := "Your account", "you have"
	if p.Role != models.RoleOwner {
		account, has = "The owner's account", "the owner has"
	}
	holder := "The " + p.Tier.Name + " tier"
	if p.OwnLimit {
		holder = account
	}
	return fault.New(fault.QuotaExceeded, "%s allows %s live %s, and %s %s. Delete %s, or %s.",
		holder, humanize.Comma(int64(p.Limit)), english.PluralWord(p.Limit, "link", ""),
		has, humanize.Comma(int64(p.Used)), english.Plural(excess, "live link", ""), MoreAdvice(p.Role, p.OwnLimit || p.TopTier))
}

// release happens once for each expiry, by whichever path comes first, so it is where webhooks hear of it.
func (p *Plan) release(tx *models.Tx, links *gorm.DB, now time.Time) error {
	expired := expiredHolders(links, now).Session(&gorm.Session{})
	if err := p.QueueEvent(tx, events.LinkExpired, expired.Select("workspace_id"), expired.Select("id")); err != nil {
		return err
	}
	released := expired.UpdateColumns(map[string]any{"holds_slot": false, "repeat_key": nil})
	p.Used -= int(released.RowsAffected)
	return released.Error
}

func expiredHolders(links *gorm.DB, now time.Time) *gorm.DB {
	return links.Where("holds_slot = TRUE").Where(linkquery.Expired(now))
}

// ReleaseExpired frees the slots of all expired links, in short transactions.
func (s *Service) ReleaseExpired(ctx context.Context) error {
	now := s.db.Now()
	for {
		var due []models.Link
		err := expiredHolders(linkquery.All(s.db.Read(ctx)), now).Select("id", "workspace_id").Limit(releaseBatch).Find(&due).Error
		if err != nil || len(due) == 0 {
			return err
		}
		byWorkspace := map[int64][]int64{}
		for _, link := range due {
			byWorkspace[link.WorkspaceID] = append(byWorkspace[link.WorkspaceID], link.ID)
		}
		for workspaceID, ids := range byWorkspace {
			err := s.db.Write(ctx, func(tx *models.Tx) error {
				plan, err := Lock(tx, workspaceID)
				if err != nil {
					return err
				}
				return plan.release(tx, linkquery.ByIDs(tx.DB, ids), now)
			})
			if err != nil {
				return err
			}
		}
	}
}
