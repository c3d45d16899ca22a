package webhooks

import (
	"context"

	"terse/app/accounts"
	"terse/app/fault"
	"terse/models"
)

// Patch lists what to change. A nil field keeps its value.
type Patch struct {
	URL     *string
	Events  *[]string
	Enabled *bool
}

// Update changes a webhook, which keeps its secret. What is waiting goes to the new address.
func (s *Service) Update(ctx context.Context, actor accounts.Actor, id int64, patch Patch) (webhook *models.Webhook, err error) {
	err = s.DB.Write(ctx, func(tx *models.Tx) error {
		if webhook, err = find(tx.Locking(), actor, id); err != nil {
			return err
		}
		before := *webhook
		if err := s.apply(webhook, patch); err != nil {
			return err
		}
		if webhook.URL != before.URL || webhook.Off() != before.Off() {
			webhook.FailingSince, webhook.RestsUntil = nil, s.DB.Now()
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

func failWaiting(tx *models.Tx, webhookID int64) error {
	return tx.Model(&models.WebhookDelivery{}).Where("webhook_id = ? AND due_at IS NOT NULL", webhookID).Update("due_at", nil).Error
}
