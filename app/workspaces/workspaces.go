// Package workspaces makes workspaces, and says who belongs to each and in what role.
package workspaces

import (
	"context"
	"log/slog"
	"strings"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/links/linkquery"
	"terse/app/notices"
	"terse/app/plans"
	"terse/app/ratelimit"
	"terse/app/site"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

const (
	maxName  = 60
	maxOwned = 20
)

var errNoWorkspace = fault.New(fault.NotFound, "There is no such workspace.")

// Service manages workspaces and their members.
type Service struct {
	db       *models.DB
	accounts *accounts.Service
	plans    *plans.Service
	site     *site.Service
	limits   *ratelimit.Service
	// outbox is nil if there is no SMTP server.
	outbox  *notices.Outbox
	baseURL string
	log     *slog.Logger
}

// New returns the service.
func New(
	db *models.DB, accounts *accounts.Service, plans *plans.Service, site *site.Service, limits *ratelimit.Service,
	outbox *notices.Outbox, baseURL string, log *slog.Logger,
) *Service {
	return &Service{db: db, accounts: accounts, plans: plans, site: site, limits: limits, outbox: outbox, baseURL: baseURL, log: log}
}

// Mails reports whether an invitation with an address is sent to it.
func (s *Service) Mails() bool { return s.outbox != nil }

// Membership is a workspace, with one user's role in it.
type Membership struct {
	ID    int64
	Name  string
	Role  models.Role
	Owner Person `gorm:"embedded;embeddedPrefix:owner_"`
}

func memberships(db *gorm.DB, userID int64) *gorm.DB {
	return db.Table("workspaces w").Joins("JOIN users o ON o.id = w.owner_id").
		Select(`w.id, w.name, coalesce(m.role, 'owner') AS role, o.id AS owner_user_id, o.email AS owner_email, o.email_key AS owner_email_key`).
		Joins("LEFT JOIN members m ON m.workspace_id = w.id AND m.user_id = ?", userID).
		Where("w.id IN (SELECT id FROM workspaces WHERE owner_id = ? UNION ALL SELECT workspace_id FROM members WHERE user_id = ?)",
			userID, userID)
}

// Of lists a user's workspaces, their own first.
func (s *Service) Of(ctx context.Context, userID int64) (all []Membership, err error) {
	err = memberships(s.db.Read(ctx), userID).Order("m.role IS NOT NULL, w.id").Find(&all).Error
	return all, err
}

// Find returns one of a user's workspaces.
func (s *Service) Find(ctx context.Context, userID, workspaceID int64) (Membership, error) {
	return one(memberships(s.db.Read(ctx), userID).Where("w.id = ?", workspaceID))
}

// Holding returns the one of a user's workspaces that has a link.
func (s *Service) Holding(ctx context.Context, userID, linkID int64) (Membership, error) {
	db := s.db.Read(ctx)
	return one(memberships(db, userID).Where("w.id = (?)", linkquery.ByID(db, linkID).Select("workspace_id")))
}

func one(query *gorm.DB) (found Membership, err error) {
	if err = query.Take(&found).Error; models.Missing(err) {
		return found, errNoWorkspace
	}
	return found, err
}

// Contents says what a workspace has, which may be more than its tier allows.
type Contents struct{ Members, Webhooks bool }

// Contents is for the pages that an owner must still reach after a downgrade or a handover.
func (s *Service) Contents(ctx context.Context, workspaceID int64) (has Contents, err error) {
	err = s.db.Read(ctx).Raw(`SELECT EXISTS (SELECT 1 FROM members WHERE workspace_id = ?) AS members,
		EXISTS (SELECT 1 FROM webhooks WHERE workspace_id = ?) AS webhooks`, workspaceID, workspaceID).Scan(&has).Error
	return has, err
}

// Create gives a user another workspace. It shares their quota with the rest.
func (s *Service) Create(ctx context.Context, actor access.Actor, name string) (workspace models.Workspace, err error) {
	if err := actor.RequireOwnWrite(); err != nil {
		return workspace, err
	}
	if name, err = parseName(name); err != nil {
		return workspace, err
	}
	workspace = models.Workspace{OwnerID: actor.UserID, Name: name}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		if err := tx.LockUser(actor.UserID); err != nil {
			return err
		}
		owned, err := countOwned(tx, actor.UserID)
		if err != nil {
			return err
		}
		if owned >= maxOwned {
			return fault.New(fault.QuotaExceeded, "One account may make %d workspaces. Rename one that you no longer use.", maxOwned).On("name")
		}
		return tx.Create(&workspace).Error
	})
	return workspace, err
}

func countOwned(tx *models.Tx, userID int64) (owned int64, err error) {
	err = tx.Model(&models.Workspace{}).Where("owner_id = ?", userID).Count(&owned).Error
	return owned, err
}

// Rename names the actor's workspace anew.
// A check, if given, sees the name that it has under its lock, and may refuse.
func (s *Service) Rename(ctx context.Context, actor access.Actor, name string, check func(current string) error) error {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return err
	}
	name, err := parseName(name)
	if err != nil {
		return err
	}
	return s.asOwner(ctx, actor, func(tx *models.Tx, workspace models.Workspace) error {
		if check != nil {
			if err := check(workspace.Name); err != nil {
				return err
			}
		}
		return tx.Model(&workspace).Update("name", name).Error
	})
}

// asOwner runs work under the workspace's lock, unless ownership has passed since the request began.
func (s *Service) asOwner(ctx context.Context, actor access.Actor, work func(*models.Tx, models.Workspace) error) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		workspace, err := lock(tx, actor.WorkspaceID)
		if err != nil {
			return err
		}
		if workspace.OwnerID != actor.UserID {
			return fault.New(fault.Forbidden, "Only the workspace's owner can do this.")
		}
		return work(tx, workspace)
	})
}

// lock holds a workspace's row until the commit. Every change to its people starts with it.
func lock(tx *models.Tx, id int64) (workspace models.Workspace, err error) {
	if err = tx.Locking().Where("id = ?", id).Take(&workspace).Error; models.Missing(err) {
		return workspace, errNoWorkspace
	}
	return workspace, err
}

func parseName(typed string) (string, error) {
	name := strings.Join(strings.Fields(typed), " ")
	if name == "" {
		return "", fault.New(fault.Invalid, "Give the workspace a name.").On("name")
	}
	return text.Line("name", "A workspace's name", name, maxName)
}
