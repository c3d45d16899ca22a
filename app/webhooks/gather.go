package webhooks

import (
	"context"
	"errors"

	"terse/app/events"
	"terse/models"
)

const partsAtOnce = 200

var errGatheredElsewhere = errors.New("another worker has gathered these clicks")

// gather replaces the waiting parts of a batch of clicks with whole deliveries. The further a
// receiver falls behind, the more each batch holds.
func (c *Courier) gather(ctx context.Context, webhook *models.Webhook) error {
	now := c.DB.Now()
	var parts []models.WebhookDelivery
	err := c.DB.Read(ctx).Where("webhook_id = ? AND due_at <= ? AND message_id = ''", webhook.ID, now.Add(events.ClicksWait)).
		Order("due_at, id").Limit(partsAtOnce).Find(&parts).Error
	if err != nil || len(parts) == 0 {
		return err
	}
	gathered, err := events.Gather(webhook, parts, now)
	if err != nil {
		return err
	}
	return c.DB.Write(ctx, func(tx *models.Tx) error {
		if current, err := lockLeased(tx, webhook); current == nil || current.Off() {
			return err
		}
		deleted := tx.Delete(&parts)
		if deleted.Error != nil {
			return deleted.Error
		}
		if int(deleted.RowsAffected) != len(parts) {
			return errGatheredElsewhere
		}
		return tx.Insert(gathered)
	})
}
