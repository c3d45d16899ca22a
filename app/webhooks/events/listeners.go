package events

import (
	"slices"

	"terse/models"
)

// listeners holds, by workspace, the ids of the webhooks that listen for an event.
type listeners map[int64][]int64

// findListeners takes workspaces as a slice of ids or a query for them. If they have no webhook, it costs one probe of an index.
func findListeners(tx *models.Tx, event string, workspaces any) (listeners, error) {
	query := "SELECT id FROM webhooks WHERE workspace_id IN (?) AND disabled_reason = ''"
	if tx.Postgres() {
		// Otherwise deleting a webhook at this moment would fail the change, on the deliveries' foreign key.
		query += " FOR KEY SHARE"
	}
	var ids []int64
	if err := tx.Raw(query, workspaces).Scan(&ids).Error; err != nil || len(ids) == 0 {
		return nil, err
	}
	var webhooks []models.Webhook
	err := tx.Raw(`SELECT h.id, h.workspace_id, h.events FROM webhooks h JOIN workspaces w ON w.id = h.workspace_id
		JOIN users u ON u.id = w.owner_id JOIN tiers t ON t.id = u.tier_id WHERE h.id IN ? AND t.max_webhooks > 0`, ids).Scan(&webhooks).Error
	found := listeners{}
	for _, webhook := range webhooks {
		if slices.Contains(webhook.EventNames(), event) {
			found[webhook.WorkspaceID] = append(found[webhook.WorkspaceID], webhook.ID)
		}
	}
	return found, err
}

func (l listeners) deliveries(tx *models.Tx, event string, news ...Data) (deliveries []models.WebhookDelivery, err error) {
	for _, data := range news {
		for _, webhookID := range l[data.WorkspaceID] {
			delivery, err := NewDelivery(webhookID, event, data, tx.NowFunc())
			if err != nil {
				return nil, err
			}
			deliveries = append(deliveries, delivery)
		}
	}
	return deliveries, nil
}
