package webhooks

import (
	"context"
	"errors"

	"terse/app/webhooks/events"
	"terse/internal/lease"
	"terse/models"
)

const partsAtOnce = 200

var errGatheredElsewhere = errors.New("another worker has gathered these clicks")

// gather replaces the waiting parts of a batch of clicks with whole deliveries. The further a
// receiver falls behind, the more each batch holds.
func (c *Courier) gather(ctx context.Context, webhook *models.Webhook, held *lease.Lease) error {
	now := c.db.Now()
	var parts []models.WebhookDelivery
	err := c.db.Read(ctx).Where("webhook_id = ? AND due_at <= ? AND message_id = ''", webhook.ID, now.Add(events.ClicksWait)).
		Order("due_at, id").Limit(partsAtOnce).Find(&parts).Error
	if err != nil || len(parts) == 0 {
		return err
	}
	gathered, err := events.Gather(webhook, parts, now)
	if err != nil {
		return err
	}
	return c.db.Write(ctx, func(tx *models.Tx) error {
		if current, err := lockLeased(tx, held); current == nil || current.Off() {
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
