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
const paused = "EXISTS (SELECT 1 FROM users maker WHERE maker.id = link_shares.created_by AND maker.suspended_at IS NOT NULL)"

var (
	tokenShape   = regexp.MustCompile(`^[A-Z2-7]+$`)
	errNotShared = fault.New(fault.NotFound, "These statistics are not shared, or their owner has stopped sharing them.")
)

// SharedLink is all that a token reveals of its link.
type SharedLink struct {
	Scope
	Code string
	// Host is the custom domain, or empty.
	Host string
}

// Share opens a link's statistics to anyone with the token, for as long as the actor is in the workspace.
// A link that is already shared keeps its token.
func (s *Service) Share(ctx context.Context, actor access.Actor, linkID int64) (token string, created bool, err error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return token, created, err
	}
	link := Scope{WorkspaceID: actor.WorkspaceID, LinkID: linkID}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		// This waits out a removal of the actor, which would not find a share made meanwhile.
		plan, err := plans.Lock(tx, link.WorkspaceID)
		if err != nil {
			return err
		}
		err = link.selectLink(tx.DB).
			Where("(? OR workspace_id IN (SELECT workspace_id FROM members WHERE user_id = ?))", plan.OwnerID == actor.UserID, actor.UserID).
			Take(&models.Link{}).Error
		if models.Missing(err) {
			return fault.New(fault.NotFound, "There is no such link.")
		}
		if err != nil {
			return err
		}
		if err := shareOf(tx.DB, link).Where(paused).Delete(&models.LinkShare{}).Error; err != nil {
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

// Shared returns the link that a token opens.
func (s *Service) Shared(ctx context.Context, token string) (SharedLink, error) {
	if !tokenShape.MatchString(token) {
		return SharedLink{}, errNotShared
	}
	var row struct {
		SharedLink
		Blocked, Paused bool
	}
	err := linkquery.WithWorkspaces(s.db.Read(ctx)).Joins("JOIN link_shares ON link_id = l.id").
		Select("l.workspace_id, link_id, l.code, "+linkquery.Host+" AS host, "+
			blocks.Stopped+" AS blocked, "+paused+" AS paused").Where("token = ?", token).Take(&row).Error
	switch {
	case models.Missing(err):
		return SharedLink{}, errNotShared
	case row.Blocked:
		return SharedLink{}, fault.New(fault.Blocked, "This link has been blocked, so its statistics are not shown.")
	case row.Paused:
		return SharedLink{}, errNotShared
	}
	return row.SharedLink, err
}

func tokenOf(db *gorm.DB, link Scope) (string, error) {
	var share models.LinkShare
	err := shareOf(db, link).Where("NOT " + paused).Find(&share).Error
	return share.Token, err
}

func shareOf(db *gorm.DB, link Scope) *gorm.DB {
	return db.Where("link_id = (?)", link.selectLink(db))
}
