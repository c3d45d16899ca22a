package accounts

import (
	"cmp"
	"context"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/internal/dates"
	"terse/internal/fault"
	"terse/models"
)

// Actor returns the user as a member of the workspace, unless they are not one or are suspended.
func (s *Service) Actor(ctx context.Context, userID, workspaceID int64) (access.Actor, error) {
	return actor(s.db.Read(ctx).Joins("JOIN workspaces w ON w.id = ?", workspaceID), userID)
}

// Home returns the user in their own first workspace.
func (s *Service) Home(ctx context.Context, userID int64) (access.Actor, error) {
	return actor(s.db.Read(ctx).Joins("JOIN workspaces w ON w.owner_id = u.id").Order("w.id"), userID)
}

func actor(workspaces *gorm.DB, userID int64) (access.Actor, error) {
	var row struct {
		access.Actor
		SuspendedAt      *time.Time
		SuspensionReason string
	}
	err := workspaces.Table("users u").Joins("LEFT JOIN members m ON m.workspace_id = w.id AND m.user_id = u.id").
		Where("u.id = ? AND u.id <> ? AND (w.owner_id = u.id OR m.role IS NOT NULL)", userID, models.PoolOwnerID).
		Select(`u.id AS user_id, w.id AS workspace_id, w.name AS workspace_name, coalesce(m.role, 'owner') AS role,
			u.email, u.name, u.admin, u.time_zone, u.suspended_at, ` + suspensionReason).
		Take(&row).Error
	switch {
	case models.Missing(err):
		return access.Actor{}, fault.New(fault.Unauthorized, "This account no longer has access to that workspace.")
	case row.SuspendedAt != nil:
		return access.Actor{}, fault.New(fault.Forbidden, "This account is suspended. Reason: %s",
			cmp.Or(row.SuspensionReason, "none was given."))
	}
	return row.Actor, err
}

// SetTimeZone stores the zone in which the user reads times. An empty name follows the browser.
// Check sees the zone that they have under their lock, and may refuse.
func (s *Service) SetTimeZone(ctx context.Context, actor access.Actor, name string, check func(current string) error) error {
	if err := actor.RequireOwnWrite(); err != nil {
		return err
	}
	if _, err := dates.Zone(name); err != nil {
		return fault.Blame("time_zone", err)
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		user := models.User{ID: actor.UserID}
		if err := tx.Locking().Take(&user).Error; err != nil {
			return err
		}
		if err := check(user.TimeZone); err != nil {
			return err
		}
		// Their digests come in the morning, so a worker must look again at when that is.
		digests := tx.Model(&models.Digest{}).Where("user_id = ? AND due_at IS NOT NULL", user.ID)
		if err := digests.Update("due_at", s.db.Now()).Error; err != nil {
			return err
		}
		return tx.Model(&user).Update("time_zone", name).Error
	})
}

// Importer is the Actor of whoever started an import, if their account is still there. Workers ask at every turn, so an import
// ends soon after its user loses the right to make links.
func (s *Service) Importer(ctx context.Context, userID *int64, workspaceID int64) (actor access.Actor, err error) {
	if userID != nil {
		if actor, err = s.Actor(ctx, *userID, workspaceID); err != nil {
			if _, refused := fault.As(err); !refused {
				return actor, err
			}
		}
	}
	if !actor.Can(access.EditLinks) {
		return actor, fault.New(fault.Forbidden, "The person who started it may no longer make links in this workspace.")
	}
	return actor, nil
}
