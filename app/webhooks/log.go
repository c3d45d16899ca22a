package webhooks

import (
	"context"
	"encoding/json"
	"time"

	"terse/app/access"
	"terse/app/webhooks/events"
	"terse/internal/fault"
	"terse/internal/paging"
	"terse/models"
)

const (
	// KeptDays is how long a finished delivery stays in the log.
	KeptDays   = 14
	pruneBatch = 1000
)

// Status is how far a delivery has got, as the API names it.
type Status string

// The statuses of a delivery.
const (
	Pending   Status = "pending"
	Delivered Status = "delivered"
	Failed    Status = "failed"
)

// Delivery is a line of the log.
type Delivery struct {
	models.WebhookDelivery
	Status Status
	// Body is what the receiver gets.
	Body []byte
}

// Log returns a page of a webhook's deliveries, newest first.
func (s *Service) Log(ctx context.Context, actor access.Actor, id int64, window paging.Window) (page paging.Page[Delivery], err error) {
	if _, err := s.Get(ctx, actor, id); err != nil {
		return page, err
	}
	sent := s.db.Read(ctx).Where("webhook_id = ? AND message_id <> ''", id)
	rows, err := paging.Read(sent, "id", window, func(row models.WebhookDelivery) int64 { return row.ID })
	if err != nil {
		return page, err
	}
	page.NextCursor = rows.NextCursor
	for _, row := range rows.Items {
		line := Delivery{WebhookDelivery: row, Status: Failed}
		if row.Delivered {
			line.Status = Delivered
		} else if row.DueAt != nil {
			line.Status = Pending
		}
		if line.Body, err = s.body(&row); err != nil {
			return page, err
		}
		page.Items = append(page.Items, line)
	}
	return page, nil
}

func (s *Service) body(delivery *models.WebhookDelivery) ([]byte, error) {
	message := struct {
		Type      string      `json:"type"`
		Timestamp time.Time   `json:"timestamp"`
		Data      events.Data `json:"data"`
	}{Type: delivery.Event, Timestamp: delivery.CreatedAt.UTC()}
	data := &message.Data
	if err := json.Unmarshal([]byte(delivery.Data), data); err != nil {
		return nil, err
	}
	if data.Link != nil {
		data.ShortURL = s.hosts.ShortURL(data.Domain, data.Code)
	}
	for i, link := range data.Links {
		data.Links[i].ShortURL = s.hosts.ShortURL(link.Domain, link.Code)
	}
	return json.Marshal(message)
}

// Test queues a test event, which is tried once.
func (s *Service) Test(ctx context.Context, actor access.Actor, id int64) error {
	return s.sendNow(ctx, actor, id, func(tx *models.Tx, now time.Time) error {
		delivery, err := events.NewDelivery(id, events.Test, events.Data{WorkspaceID: actor.WorkspaceID}, now)
		if err != nil {
			return err
		}
		return tx.Create(&delivery).Error
	})
}

// Resend starts a delivery afresh, under the same message id. One that has arrived keeps its line in the log, and is sent as a new one.
func (s *Service) Resend(ctx context.Context, actor access.Actor, id, deliveryID int64) error {
	return s.sendNow(ctx, actor, id, func(tx *models.Tx, now time.Time) error {
		var sent models.WebhookDelivery
		err := tx.Locking().Where("id = ? AND webhook_id = ? AND message_id <> ''", deliveryID, id).Take(&sent).Error
		switch {
		case models.Missing(err):
			return fault.New(fault.NotFound, "There is no such delivery.")
		case err != nil:
			return err
		case sent.Delivered:
			// CreatedAt is the timestamp in the body, which must not change.
			return tx.Create(&models.WebhookDelivery{
				WebhookID: id, MessageID: sent.MessageID, Event: sent.Event, Data: sent.Data, CreatedAt: sent.CreatedAt, DueAt: &now,
			}).Error
		}
		return tx.Model(&sent).Updates(map[string]any{"due_at": now, "attempts": 0, "attempted_at": nil, "outcome": ""}).Error
	})
}

// sendNow ends any pause that the receiver asked for, since its owner is now asking for a delivery.
func (s *Service) sendNow(ctx context.Context, actor access.Actor, id int64, queue func(*models.Tx, time.Time) error) error {
	if err := actor.RequireWrite(access.ManageWorkspace); err != nil {
		return err
	}
	if err := s.limits.Deliver(ctx, actor); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		webhook, err := find(tx.DB, actor, id)
		if err != nil {
			return err
		}
		if webhook.Off() {
			return fault.New(fault.Conflict, "This webhook is off. Turn it on first.")
		}
		if _, err := lockAllowing(tx, actor.WorkspaceID); err != nil {
			return err
		}
		now := s.db.Now()
		if err := tx.Model(webhook).Update("rests_until", now).Error; err != nil {
			return err
		}
		return queue(tx, now)
	})
}

// Prune deletes old finished deliveries, in short transactions.
func (s *Service) Prune(ctx context.Context) (err error) {
	cutoff := s.db.Now().AddDate(0, 0, -KeptDays)
	for deleted := int64(pruneBatch); err == nil && deleted == pruneBatch; {
		err = s.db.Write(ctx, func(tx *models.Tx) error {
			result := tx.Exec(`DELETE FROM webhook_deliveries WHERE due_at IS NULL AND id IN
				(SELECT id FROM webhook_deliveries WHERE due_at IS NULL AND created_at < ? LIMIT ?)`, cutoff, pruneBatch)
			deleted = result.RowsAffected
			return result.Error
		})
	}
	return err
}
