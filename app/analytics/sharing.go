package analytics

import (
	"context"
	"crypto/rand"
	"regexp"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/blocks"
	"terse/app/fault"
	"terse/models"
)

// SharedPath is what comes before the token in the address of a link's shared statistics.
const SharedPath = "/app/shared/"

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

// Share opens a link's statistics to anyone with the token. A link that is already shared keeps its token.
func (s *Service) Share(ctx context.Context, link Scope) (token string, created bool, err error) {
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		err := tx.Locking().Select("id").Where("id = ? AND workspace_id = ?", link.LinkID, link.WorkspaceID).Take(&models.Link{}).Error
		if models.Missing(err) {
			return fault.New(fault.NotFound, "There is no such link.")
		}
		if err != nil {
			return err
		}
		insert := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&models.LinkShare{LinkID: link.LinkID, Token: rand.Text()})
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
func (s *Service) Unshare(ctx context.Context, link Scope) error {
	return s.db.Write(ctx, func(tx *models.Tx) error { return shareOf(tx.DB, link).Delete(&models.LinkShare{}).Error })
}

// Shared returns the link that a token opens.
func (s *Service) Shared(ctx context.Context, token string) (SharedLink, error) {
	if !tokenShape.MatchString(token) {
		return SharedLink{}, errNotShared
	}
	var row struct {
		SharedLink
		Blocked bool
	}
	err := s.db.Read(ctx).Table("link_shares s").Joins("JOIN links l ON l.id = s.link_id JOIN workspaces w ON w.id = l.workspace_id").
		Select("l.workspace_id, s.link_id, l.code, coalesce((SELECT name FROM hosts WHERE id = l.domain_id), '') AS host, "+blocks.Stopped+" AS blocked").Where("s.token = ?", token).Take(&row).Error
	switch {
	case models.Missing(err):
		return SharedLink{}, errNotShared
	case row.Blocked:
		return SharedLink{}, fault.New(fault.Blocked, "This link has been blocked, so its statistics are not shown.")
	}
	return row.SharedLink, err
}

func tokenOf(db *gorm.DB, link Scope) (string, error) {
	var share models.LinkShare
	err := shareOf(db, link).Find(&share).Error
	return share.Token, err
}

func shareOf(db *gorm.DB, link Scope) *gorm.DB {
	return db.Where("link_id = (SELECT id FROM links WHERE id = ? AND workspace_id = ?)", link.LinkID, link.WorkspaceID)
}
