package workspaces

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/notices"
	"terse/app/plans"
	"terse/app/webhooks"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
)

// PassOwnership makes a member the owner, and the owner an editor.
func (s *Service) PassOwnership(ctx context.Context, actor access.Actor, heirID int64) error {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return err
	}
	return s.asOwner(ctx, actor, func(tx *models.Tx, workspace models.Workspace) error {
		heir, err := member(tx.DB, workspace.ID, heirID)
		if err != nil {
			return err
		}
		change, err := s.plans.Hand(tx, workspace, heirID)
		switch {
		case models.Missing(err): // The heir has just deleted their account.
			return errNoMember
		case err != nil:
			return err
		}
		// Both users' rows are held by now, so a suspension cannot slip in between.
		var suspended int64
		err = tx.Model(&models.User{}).Where("id IN (?, ?) AND suspended_at IS NOT NULL", actor.UserID, heirID).Count(&suspended).Error
		if err != nil {
			return err
		}
		if suspended > 0 {
			return fault.New(fault.Conflict, "Ownership cannot pass to or from a suspended account. Choose someone other than %s.", heir.Label())
		}
		if owned, err := countOwned(tx, heirID); err != nil || owned > maxOwned {
			return cmp.Or[error](err,
				fault.New(fault.QuotaExceeded, "%s already owns %d workspaces, which is the most for one account.", heir.Label(), maxOwned))
		}
		// The former owner holds their links, and could use one to come back after being removed.
		if err := tx.Where("workspace_id = ?", workspace.ID).Delete(&models.Invitation{}).Error; err != nil {
			return err
		}
		// An heir whose account was closed meanwhile would take the workspace with it.
		if promoted := heldBy(tx, workspace.ID, heirID).Delete(&models.Member{}); promoted.RowsAffected == 0 {
			return cmp.Or[error](promoted.Error, errNoMember)
		}
		if err := tx.Create(&models.Member{WorkspaceID: workspace.ID, UserID: actor.UserID, Role: models.RoleEditor}).Error; err != nil {
			return err
		}
		if err := keepAWorkspace(tx, actor.UserID); err != nil {
			return err
		}
		turnedOff, err := webhooks.Disown(tx, workspace.ID)
		if err != nil {
			return err
		}
		renamed, err := accounts.RenameAfterHeir(tx, &workspace, actor.UserID, heirID)
		if err != nil {
			return err
		}
		return tellHeir(tx, workspace, change, turnedOff, renamed)
	})
}

func tellHeir(tx *models.Tx, workspace models.Workspace, change plans.Change, webhooksOff int, renamed bool) error {
	sentences, err := change.Consequences(tx.DB)
	if err != nil {
		return err
	}
	if webhooksOff > 0 {
		sentences = append(sentences, fmt.Sprintf("Turned off: %s that the former owner set up. Look them over under Webhooks.",
			english.Plural(webhooksOff, "webhook", "")))
	}
	if renamed {
		sentences = append(sentences, "It was named after its former owner, and so has a new name. Change that under Members.")
	}
	const always = "Its links count against your quota and have your tier's lifetime. Its former owner is now an editor. "
	return notices.Send(tx, models.Notice{
		UserID: change.OwnerID, Title: fmt.Sprintf("You now own “%s”", workspace.Name), Path: paths.Workspaces,
		Body: strings.TrimSpace(always + strings.Join(sentences, " ")),
	})
}

// keepAWorkspace leaves a user somewhere to sign in to.
func keepAWorkspace(tx *models.Tx, userID int64) error {
	if owned, err := countOwned(tx, userID); err != nil || owned > 0 {
		return err
	}
	var user models.User
	if err := tx.Where("id = ?", userID).Take(&user).Error; err != nil {
		return err
	}
	return accounts.GiveWorkspace(tx, &user)
}
