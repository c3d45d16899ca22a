package workspaces

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/notices"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
)

var errNoMember = fault.New(fault.NotFound, "There is no such member.")

// Person is a workspace's owner, or one of its members.
type Person struct {
	UserID   int64
	Email    string
	EmailKey *string
	Name     string
	Role     models.Role
	// JoinedAt is nil for the owner.
	JoinedAt *time.Time
}

// Label names the person in a way that an unverified address cannot imitate.
func (p Person) Label() string {
	return accounts.Label(&models.User{ID: p.UserID, Email: p.Email, EmailKey: p.EmailKey})
}

func people(db *gorm.DB, workspaceID int64) *gorm.DB {
	return db.Table("users u").
		Select("u.id AS user_id, u.email, u.email_key, u.name, coalesce(m.role, 'owner') AS role, m.created_at AS joined_at").
		Joins("LEFT JOIN members m ON m.user_id = u.id AND m.workspace_id = ?", workspaceID).
		Where("u.id IN (SELECT owner_id FROM workspaces WHERE id = ? UNION ALL SELECT user_id FROM members WHERE workspace_id = ?)",
			workspaceID, workspaceID)
}

// People lists the owner, and then the members as they joined.
func (s *Service) People(ctx context.Context, actor access.Actor) (all []Person, err error) {
	err = people(s.db.Read(ctx), actor.WorkspaceID).Order("m.role IS NOT NULL, m.created_at, u.id").Find(&all).Error
	return all, err
}

// Member returns someone in the actor's workspace other than its owner.
func (s *Service) Member(ctx context.Context, actor access.Actor, userID int64) (Person, error) {
	return member(s.db.Read(ctx), actor.WorkspaceID, userID)
}

func member(db *gorm.DB, workspaceID, userID int64) (person Person, err error) {
	err = people(db, workspaceID).Where("u.id = ?", userID).Take(&person).Error
	switch {
	case models.Missing(err):
		return person, errNoMember
	case person.Role == models.RoleOwner:
		return person, fault.New(fault.Conflict, "A workspace cannot be without its owner. Pass ownership to a member first.")
	}
	return person, err
}

// SetRole holds from the member's next request, in the dashboard and through their keys.
func (s *Service) SetRole(ctx context.Context, actor access.Actor, userID int64, role models.Role) (person Person, err error) {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return person, err
	}
	err = s.asOwner(ctx, actor, func(tx *models.Tx, workspace models.Workspace) error {
		if person, err = member(tx.DB, workspace.ID, userID); err != nil {
			return err
		}
		if err := checkRole(role); err != nil {
			return err
		}
		person.Role = role
		return heldBy(tx, workspace.ID, userID).Model(&models.Member{}).Update("role", role).Error
	})
	return person, err
}

func checkRole(role models.Role) error {
	if role != models.RoleEditor && role != models.RoleViewer {
		return fault.New(fault.Invalid, "A member's role is editor or viewer.").On("role")
	}
	return nil
}

// Remove ends a member's access, and tells them. The links that they made stay.
func (s *Service) Remove(ctx context.Context, actor access.Actor, userID int64) error {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return err
	}
	return s.asOwner(ctx, actor, func(tx *models.Tx, workspace models.Workspace) error {
		if err := expel(tx, workspace.ID, userID); err != nil {
			return err
		}
		return notices.Send(tx, models.Notice{
			UserID: userID, Title: fmt.Sprintf("You are no longer in “%s”", workspace.Name), Path: paths.Workspaces,
			Body: "Its owner removed you. Your API keys and shared statistics for it have ended, and the links that you made stay with it.",
		})
	})
}

// Leave is Remove at the member's own wish.
func (s *Service) Leave(ctx context.Context, actor access.Actor, workspaceID int64) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		if _, err := lock(tx, workspaceID); err != nil {
			return err
		}
		return expel(tx, workspaceID, actor.UserID)
	})
}

// expel also deletes the member's keys, digest and shared statistics in the workspace, and sends their browsers home.
func expel(tx *models.Tx, workspaceID, userID int64) error {
	if _, err := member(tx.DB, workspaceID, userID); err != nil {
		return err
	}
	for _, record := range []any{&models.Member{}, &models.APIKey{}, &models.Digest{}} {
		if err := heldBy(tx, workspaceID, userID).Delete(record).Error; err != nil {
			return err
		}
	}
	if err := accounts.EndShares(tx, workspaceID, userID); err != nil {
		return err
	}
	home := gorm.Expr("(SELECT min(id) FROM workspaces WHERE owner_id = ?)", userID)
	return heldBy(tx, workspaceID, userID).Model(&models.Session{}).Update("workspace_id", home).Error
}

func heldBy(tx *models.Tx, workspaceID, userID int64) *gorm.DB {
	return tx.Where("workspace_id = ? AND user_id = ?", workspaceID, userID)
}
