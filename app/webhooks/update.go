package webhooks

import (
	"context"

	"terse/app/access"
	"terse/internal/fault"
	"terse/models"
)

// Patch lists what to change. A nil field keeps its value.
type Patch struct {
	URL     *string
	Events  *[]string
	Enabled *bool
	// Check, if set, may refuse the patch. It sees the webhook under its lock.
	Check func(current *models.Webhook) error
}

// Update changes a webhook, which keeps its secret. What is waiting goes to the new address.
func (s *Service) Update(ctx context.Context, actor access.Actor, id int64, patch Patch) (webhook *models.Webhook, err error) {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return webhook, err
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		if err := lockAsOwner(tx, actor); err != nil {
			return err
		}
		if webhook, err = find(tx.Locking(), actor, id); err != nil {
			return err
		}
		if patch.Check != nil {
			if err := patch.Check(webhook); err != nil {
				return err
			}
		}
		before := *webhook
		if err := s.apply(webhook, patch); err != nil {
			return err
		}
		if webhook.URL != before.URL || webhook.Off() != before.Off() {
			webhook.FailingSince, webhook.RestsUntil = nil, s.db.Now()
		}
		err := tx.Select("url", "events", "disabled_reason", "failing_since", "rests_until").Updates(webhook).Error
		if err != nil || !webhook.Off() {
			return err
		}
		return failWaiting(tx, id)
	})
	return webhook, err
}

func (s *Service) apply(webhook *models.Webhook, patch Patch) (err error) {
	if patch.URL != nil {
		if webhook.URL, err = s.parseURL(*patch.URL); err != nil {
			return fault.Blame(FieldURL, err)
		}
	}
	if patch.Events != nil {
		if webhook.Events, err = parseEvents(*patch.Events); err != nil {
			return fault.Blame(FieldEvents, err)
		}
	}
	switch {
	case patch.Enabled == nil:
	case *patch.Enabled:
		webhook.DisabledReason = ""
	case !webhook.Off():
		webhook.DisabledReason = "The workspace's owner turned it off."
	}
	return nil
}

// Disown turns off the webhooks of a workspace that has a new owner, and counts them.
// They lead where the former owner chose, and would go on telling them of its links.
func Disown(tx *models.Tx, workspaceID int64) (int, error) {
	const reason = "The workspace's former owner set it up, and knows its secret. Check where it leads before you turn it on."
	var all []models.Webhook
	if err := tx.Locking().Select("id").Where("workspace_id = ?", workspaceID).Order("id").Find(&all).Error; err != nil {
		return 0, err
	}
	for _, webhook := range all {
		if err := tx.Model(&webhook).Updates(map[string]any{"disabled_reason": reason, "failing_since": nil}).Error; err != nil {
			return 0, err
		}
		if err := failWaiting(tx, webhook.ID); err != nil {
			return 0, err
		}
	}
	return len(all), nil
}

func failWaiting(tx *models.Tx, webhookID int64) error {
	return tx.Model(&models.WebhookDelivery{}).Where("webhook_id = ? AND due_at IS NOT NULL", webhookID).Update("due_at", nil).Error
}
