package workspaces

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/notices"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
)

const (
	// InvitationDays is how long an invitation works.
	InvitationDays = 7
)

// Issued is an invitation that has just been made. Its URL cannot be read again, and is not the one in its mail.
type Issued struct {
	models.Invitation
	URL    string
	Mailed bool
}

// Invite holds a place in the workspace until it is taken or expires. The address is optional, and a
// new invitation to it ends the earlier one. If mailing fails, the URL can still be passed on by hand.
func (s *Service) Invite(ctx context.Context, actor access.Actor, email string, role models.Role) (issued Issued, err error) {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return issued, err
	}
	if email = strings.TrimSpace(email); email != "" {
		if _, err := accounts.ParseEmail(email); err != nil {
			return issued, err
		}
	}
	if err := checkRole(role); err != nil {
		return issued, err
	}
	if err := s.limits.Invite(ctx, actor); err != nil {
		return issued, err
	}
	token, now := rand.Text(), s.db.Now()
	issued = Issued{URL: s.baseURL + paths.Invitation(token), Invitation: models.Invitation{
		WorkspaceID: actor.WorkspaceID, TokenHash: models.HashToken(token), Email: email,
		Role: role, ExpiresAt: now.AddDate(0, 0, InvitationDays),
	}}
	mailedToken := rand.Text()
	if s.Mails() && email != "" {
		issued.MailedHash = models.HashToken(mailedToken)
	}
	var inviter Person
	err = s.asOwner(ctx, actor, func(tx *models.Tx, workspace models.Workspace) error {
		if err := clearFor(tx, workspace.ID, email); err != nil {
			return err
		}
		var invited int64
		if err := pending(tx.DB, now).Where("workspace_id = ?", workspace.ID).Count(&invited).Error; err != nil {
			return err
		}
		tier, free, err := freePlaces(tx, workspace.ID)
		if err != nil {
			return err
		}
		if invited >= free {
			return plans.OverLimit(tx.DB, tier, "The %s tier allows %s in a workspace, counting you and open invitations. Free a place",
				tier.Name, english.Plural(tier.MaxMembers, "person", "people"))
		}
		if err := people(tx.DB, workspace.ID).Where("u.id = ?", actor.UserID).Take(&inviter).Error; err != nil {
			return err
		}
		return tx.Create(&issued.Invitation).Error
	})
	if err != nil {
		return Issued{}, err
	}
	if issued.MailedHash != nil {
		failure := s.outbox.Send(ctx, notices.InvitationMail, s.letter(inviter, actor.WorkspaceName, issued.Invitation, mailedToken))
		if issued.Mailed = failure == nil; !issued.Mailed {
			s.log.Warn("an invitation could not be mailed", "invitation", issued.ID, "error", failure)
		}
	}
	return issued, nil
}

// clearFor refuses an address that is already in the workspace, and ends any invitation to it.
func clearFor(tx *models.Tx, workspaceID int64, email string) error {
	if email == "" {
		return nil
	}
	err := people(tx.DB, workspaceID).Where("lower(u.email_key) = lower(?)", email).Take(&Person{}).Error
	if err == nil {
		return fault.New(fault.Conflict, "%s is already in this workspace.", email).On("email")
	}
	if !models.Missing(err) {
		return err
	}
	return tx.Where("workspace_id = ? AND lower(email) = lower(?)", workspaceID, email).Delete(&models.Invitation{}).Error
}

// freePlaces is how many more people the owner's tier allows. It stays true until the commit.
func freePlaces(tx *models.Tx, workspaceID int64) (models.Tier, int64, error) {
	plan, err := plans.Lock(tx, workspaceID)
	if err != nil {
		return models.Tier{}, 0, err
	}
	var members int64
	err = tx.Model(&models.Member{}).Where("workspace_id = ?", workspaceID).Count(&members).Error
	return plan.Tier, int64(plan.Tier.MaxMembers) - 1 - members, err
}

func (s *Service) letter(inviter Person, workspace string, invitation models.Invitation, token string) notices.Email {
	url, siteName := s.baseURL+paths.Invitation(token), s.site.Current().Name
	return notices.Email{
		To: invitation.Email, Subject: fmt.Sprintf("%s invites you to “%s” on %s", inviter.Label(), workspace, siteName),
		Button: notices.Button{Label: "Open the invitation", URL: url},
		Body: fmt.Sprintf("%s invites you to the workspace “%s” on %s, with the role of %s.\n\n%s\n\n"+
			"The link works once, for %d days. It stands for your address, so do not pass it on. "+
			"If you did not expect it, ignore this message.\n",
			inviter.Label(), workspace, siteName, invitation.Role, url, InvitationDays),
	}
}

// Invitations lists those that can still be accepted, newest first.
func (s *Service) Invitations(ctx context.Context, actor access.Actor) (open []models.Invitation, err error) {
	if err := actor.Require(access.ManageWorkspace); err != nil {
		return open, err
	}
	err = pending(s.db.Read(ctx), s.db.Now()).Where("workspace_id = ?", actor.WorkspaceID).
		Omit("token_hash", "mailed_hash").Order("id DESC").Find(&open).Error
	return open, err
}

var errNoInvitation = fault.New(fault.NotFound, "There is no such invitation. It may have been accepted.")

// Invitation returns one of the workspace's invitations.
func (s *Service) Invitation(ctx context.Context, actor access.Actor, id int64) (found models.Invitation, err error) {
	if err := actor.Require(access.ManageWorkspace); err != nil {
		return found, err
	}
	err = s.db.Read(ctx).Where("workspace_id = ? AND id = ?", actor.WorkspaceID, id).Omit("token_hash", "mailed_hash").Take(&found).Error
	if models.Missing(err) {
		err = errNoInvitation
	}
	return found, err
}

// Revoke ends an invitation, and frees its place.
func (s *Service) Revoke(ctx context.Context, actor access.Actor, id int64) error {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return err
	}
	return s.asOwner(ctx, actor, func(tx *models.Tx, workspace models.Workspace) error {
		deleted := tx.Where("workspace_id = ? AND id = ?", workspace.ID, id).Delete(&models.Invitation{})
		if deleted.Error == nil && deleted.RowsAffected == 0 {
			return errNoInvitation
		}
		return deleted.Error
	})
}

// DeleteExpired forgets the invitations that have run out, and with them their addresses.
func (s *Service) DeleteExpired(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("expires_at <= ?", s.db.Now()).Delete(&models.Invitation{}).Error
	})
}

func pending(db *gorm.DB, now time.Time) *gorm.DB {
	return db.Model(&models.Invitation{}).Where("expires_at > ?", now)
}
