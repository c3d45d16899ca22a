package events

import (
	"slices"

	"terse/models"
)

// Outbox queues the events of some workspaces. It looks for their webhooks once, at the first
// event, and does nothing more if there are none.
type Outbox struct {
	tx         *models.Tx
	workspaces any
	looked     bool
	webhooks   []models.Webhook
}

// For returns the outbox of the workspaces, given as a slice of ids or a query for them.
func For(tx *models.Tx, workspaces any) *Outbox { return &Outbox{tx: tx, workspaces: workspaces} }

// listeners returns, by workspace, the ids of the webhooks that listen for an event.
func (o *Outbox) listeners(event string) (map[int64][]int64, error) {
	if !o.looked {
		if err := o.look(); err != nil {
			return nil, err
		}
		o.looked = true
	}
	found := map[int64][]int64{}
	for _, webhook := range o.webhooks {
		if slices.Contains(webhook.EventNames(), event) {
			found[webhook.WorkspaceID] = append(found[webhook.WorkspaceID], webhook.ID)
		}
	}
	return found, nil
}

func (o *Outbox) look() error {
	query := "SELECT id FROM webhooks WHERE workspace_id IN (?) AND disabled_reason = ''"
	if o.tx.Postgres() {
		// Otherwise deleting a webhook at this moment would fail the change, on the deliveries' foreign key.
		query += " FOR KEY SHARE"
	}
	var ids []int64
	if err := o.tx.Raw(query, o.workspaces).Scan(&ids).Error; err != nil || len(ids) == 0 {
		return err
	}
	return o.tx.Raw(`SELECT h.id, h.workspace_id, h.events FROM webhooks h JOIN workspaces w ON w.id = h.workspace_id
		JOIN users u ON u.id = w.owner_id JOIN tiers t ON t.id = u.tier_id WHERE h.id IN ? AND t.max_webhooks > 0`, ids).Scan(&o.webhooks).Error
}

func (o *Outbox) queue(event string, listeners map[int64][]int64, news []Data) error {
	var deliveries []models.WebhookDelivery
	now := o.tx.NowFunc()
	for _, data := range news {
		for _, webhookID := range listeners[data.WorkspaceID] {
			delivery, err := NewDelivery(webhookID, event, data, now)
			if err != nil {
				return err
			}
			deliveries = append(deliveries, delivery)
		}
	}
	return o.tx.Insert(deliveries)
}
