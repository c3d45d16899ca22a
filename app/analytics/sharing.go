package analytics

import (
	"context"
	"crypto/rand"
	"regexp"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/models"
)

// paused is the SQL for a share whose maker is suspended. Like their keys, it works again once they are restored.
func paused(table string) string {
	return "EXISTS (SELECT 1 FROM users maker WHERE maker.id = " + table + ".created_by AND maker.suspended_at IS NOT NULL)"
}

var (
	tokenShape   = regexp.MustCompile(`^[A-Z2-7]+$`)
	errNotShared = fault.New(fault.NotFound, "These statistics are not shared, or their owner has stopped sharing them.")
)

// Share opens a link's statistics to anyone with the token, for as long as the actor is in the workspace.
// A link that is already shared keeps its token.
func (s *Service) Share(ctx context.Context, actor access.Actor, linkID int64) (token string, created bool, err error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return token, created, err
	}
	link := Scope{WorkspaceID: actor.WorkspaceID, LinkID: linkID}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		if err := holdMembership(tx, actor); err != nil {
			return err
		}
		err := link.selectLink(tx.DB).Take(&models.Link{}).Error
		if models.Missing(err) {
			return errNoSuchLink
		}
		if err != nil {
			return err
		}
		if err := shareOf(tx.DB, link).Where(paused("link_shares")).Delete(&models.LinkShare{}).Error; err != nil {
			return err
		}
		share := models.LinkShare{LinkID: link.LinkID, Token: rand.Text(), CreatedBy: &actor.UserID}
		insert := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&share)
		if created = insert.RowsAffected > 0; insert.Error != nil {
			return insert.Error
		}
		token, err = tokenOf(tx.DB, link)
		return err
	})
	return token, created, err
}

// holdMembership waits out a removal of the actor, which would not find a share made meanwhile.
func holdMembership(tx *models.Tx, actor access.Actor) error {
	plan, err := plans.Lock(tx, actor.WorkspaceID)
	if err != nil || plan.OwnerID == actor.UserID {
		return err
	}
	err = tx.Where("workspace_id = ? AND user_id = ?", actor.WorkspaceID, actor.UserID).Take(&models.Member{}).Error
	if models.Missing(err) {
		return fault.New(fault.NotFound, "You are no longer in this workspace.")
	}
	return err
}

// ShareToken returns a link's token, which is empty while its statistics are private.
func (s *Service) ShareToken(ctx context.Context, link Scope) (string, error) {
	return tokenOf(s.db.Read(ctx), link)
}

// Unshare ends a link's token for good.
func (s *Service) Unshare(ctx context.Context, actor access.Actor, linkID int64) error {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	link := Scope{WorkspaceID: actor.WorkspaceID, LinkID: linkID}
	return s.db.Write(ctx, func(tx *models.Tx) error { return shareOf(tx.DB, link).Delete(&models.LinkShare{}).Error })
}

// Shared returns the link or the group that a token opens.
func (s *Service) Shared(ctx context.Context, token string) (Scope, error) {
	if !tokenShape.MatchString(token) {
		return Scope{}, errNotShared
	}
	var row struct {
		WorkspaceID, LinkID int64
		Blocked, Paused     bool
	}
	err := linkquery.WithWorkspaces(s.db.Read(ctx)).Joins("JOIN link_shares ON link_id = l.id").
		Select("l.workspace_id, link_id, "+blocks.Stopped+" AS blocked, "+paused("link_shares")+" AS paused").
		Where("token = ?", token).Take(&row).Error
	switch {
	case models.Missing(err):
		return s.sharedGroup(ctx, token)
	case row.Blocked:
		return Scope{}, fault.New(fault.Blocked, "This link has been blocked, so its statistics are not shown.")
	case row.Paused:
		return Scope{}, errNotShared
	}
	return Scope{WorkspaceID: row.WorkspaceID, LinkID: row.LinkID}, err
}

func tokenOf(db *gorm.DB, link Scope) (string, error) {
	var share models.LinkShare
	err := shareOf(db, link).Where("NOT " + paused("link_shares")).Find(&share).Error
	return share.Token, err
}

func shareOf(db *gorm.DB, link Scope) *gorm.DB {
	return db.Where("link_id = (?)", link.selectLink(db))
}
