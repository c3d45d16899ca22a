package webhooks

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/ratelimit"
	"terse/internal/lease"
	"terse/internal/panics"
	"terse/internal/safehttp"
	"terse/models"
)

const (
	// PollEvery is how often a node looks for deliveries that are due.
	PollEvery = 250 * time.Millisecond
	timeout   = 15 * time.Second
	// maxTurns bounds the requests that one node has in flight.
	maxTurns = 512
	// turnLength sends a webhook with a long backlog to the end of the line.
	turnLength   = 10 * time.Second
	maxBodyBytes = 4 << 10
)

// A lease outlasts one attempt.
var webhookLease = lease.Kind{Table: "webhooks", Key: "id", Until: "leased_until", Length: 4 * timeout}

// Courier sends deliveries. It leases a whole webhook at a time, so across all nodes a receiver has
// one request in flight, and a slow one holds up only its own.
type Courier struct {
	*Service
	log    *slog.Logger
	client *safehttp.Client
	turns  sync.WaitGroup
	lane   *ratelimit.Lane
}

// NewCourier returns this node's courier.
func NewCourier(s *Service, log *slog.Logger) *Courier {
	options := safehttp.Options{AllowPrivate: s.allowPrivate, Timeout: timeout, MaxBytes: maxBodyBytes, Resolver: net.DefaultResolver}
	return &Courier{Service: s, log: log, client: safehttp.New(options), lane: ratelimit.NewLane(maxTurns)}
}

func ready(now time.Time) clause.Expr {
	return gorm.Expr("disabled_reason = '' AND rests_until <= ?", now)
}

// Dispatch starts a turn for each webhook that has something due, and does not wait for them.
func (c *Courier) Dispatch(ctx context.Context) error {
	now := c.db.Now()
	var due []models.Webhook
	// Every workspace's first comes before anyone's second.
	err := c.db.Read(ctx).Where(ready(now)).Where("leased_until <= ?", now).
		Where("EXISTS (SELECT 1 FROM webhook_deliveries d WHERE d.webhook_id = webhooks.id AND d.due_at <= ?)", now).
		Order("row_number() OVER (PARTITION BY workspace_id ORDER BY leased_until), leased_until").Limit(maxTurns).Find(&due).Error
	if err != nil {
		return err
	}
	for _, webhook := range due {
		if c.lane.Enter(webhook.WorkspaceID) != nil {
			continue
		}
		// Naming the address keeps a turn from starting on one that the owner has just replaced.
		held, err := lease.Take(ctx, c.db, webhookLease, webhook.ID, ready(c.db.Now()), gorm.Expr("url = ?", webhook.URL))
		if held == nil {
			if c.lane.Leave(webhook.WorkspaceID); err != nil {
				return err
			}
			continue
		}
		c.turns.Go(func() {
			defer c.lane.Leave(webhook.WorkspaceID)
			ctx := models.ForWorkspace(ctx, webhook.WorkspaceID)
			err := panics.Catch(func() error { return c.takeTurn(ctx, &webhook, held) })
			if err := errors.Join(err, held.Release(ctx)); err != nil && ctx.Err() == nil {
				c.log.Error("sending to a webhook failed", "webhook", webhook.ID, "error", err)
			}
		})
	}
	return nil
}

// Close waits for the turns, which end with Dispatch's context.
func (c *Courier) Close() {
	c.turns.Wait()
	c.client.Close()
}

func (c *Courier) takeTurn(ctx context.Context, webhook *models.Webhook, held *lease.Lease) error {
	for end, more := time.Now().Add(turnLength), true; more && time.Now().Before(end); {
		var delivery models.WebhookDelivery
		next := c.db.Read(ctx).Where("webhook_id = ? AND due_at <= ?", webhook.ID, c.db.Now()).Order("due_at, id").Limit(1).Find(&delivery)
		if next.Error != nil || next.RowsAffected == 0 {
			return next.Error
		}
		if delivery.MessageID == "" {
			return c.gather(ctx, webhook, held)
		}
		result, err := c.attempt(ctx, webhook, &delivery)
		if err != nil {
			return err
		}
		err = c.db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) (err error) {
			more, err = record(tx, webhook, held, &delivery, result, c.db.Now())
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
