package webhooks

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"terse/app/notices"
	"terse/app/plans"
	"terse/app/webhooks/events"
	"terse/internal/lease"
	"terse/models"
	"terse/paths"
)

// patience is how long a webhook may fail without a success. One delivery's retries outlast it.
const patience = 72 * time.Hour

// waits is the schedule that Standard Webhooks suggests.
var waits = []time.Duration{
	5 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour,
	14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}

// record stores how an attempt ended, renews the lease, and reports whether the turn may go on.
func record(
	tx *models.Tx, leased *models.Webhook, held *lease.Lease, delivery *models.WebhookDelivery, r result, now time.Time,
) (more bool, err error) {
	var plan *plans.Plan
	if !r.delivered() { // The owner may have to be told, and users come first in the order of locks.
		if plan, err = plans.Lock(tx, leased.WorkspaceID); models.Missing(err) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	webhook, err := lockLeased(tx, held)
	if webhook == nil {
		return false, err
	}
	next := nextAttempt(delivery, r, now)
	if webhook.Off() {
		next = nil
	}
	err = tx.Model(delivery).Updates(map[string]any{
		"attempts": delivery.Attempts + 1, "attempted_at": now, "outcome": r.outcome, "delivered": r.delivered(), "due_at": next,
	}).Error
	// If the owner has turned it off or moved it during the attempt, the answer says nothing of its health.
	if err != nil || webhook.Off() || webhook.URL != leased.URL {
		return false, err
	}
	webhook.RestsUntil = now.Add(r.rest)
	judge(webhook, delivery, r, now)
	if err := tx.Select("rests_until", "failing_since", "disabled_reason").Updates(webhook).Error; err != nil {
		return false, err
	}
	if err := held.Renew(tx); err != nil {
		return false, err
	}
	if plan != nil && webhook.Off() {
		return false, giveUp(tx, webhook, plan.OwnerID)
	}
	return r.delivered(), nil
}

// lockLeased returns the webhook as it now stands, or nil if it is gone or its lease has passed to another worker.
func lockLeased(tx *models.Tx, held *lease.Lease) (*models.Webhook, error) {
	var webhook models.Webhook
	if found := held.Row(tx.Locking()).Find(&webhook); found.Error != nil || found.RowsAffected == 0 {
		return nil, found.Error
	}
	return &webhook, nil
}

func nextAttempt(delivery *models.WebhookDelivery, r result, now time.Time) *time.Time {
	if r.delivered() || delivery.Event == events.Test || delivery.Attempts >= len(waits) {
		return nil
	}
	wait := max(waits[delivery.Attempts], r.rest)
	return new(now.Add(wait + rand.N(wait/10)).Truncate(time.Microsecond))
}

// judge sets the webhook's health. A failed test starts no countdown, since no retry would follow to end it.
func judge(webhook *models.Webhook, delivery *models.WebhookDelivery, r result, now time.Time) {
	switch {
	case r.delivered():
		webhook.FailingSince = nil
	case r.status == http.StatusGone:
		webhook.DisabledReason = "The receiver answered 410 Gone."
	case delivery.Event == events.Test:
	case webhook.FailingSince == nil:
		webhook.FailingSince = &now
	case now.Sub(*webhook.FailingSince) >= patience:
		webhook.DisabledReason = fmt.Sprintf("Every delivery has failed for three days. The last attempt: %s.", r.outcome)
	}
}

// giveUp fails what was waiting for a disabled webhook, and tells its owner.
func giveUp(tx *models.Tx, webhook *models.Webhook, ownerID int64) error {
	if err := failWaiting(tx, webhook.ID); err != nil {
		return err
	}
	// The notice may be mailed, so it leaves out the path, which is often a secret of its own.
	return notices.Send(tx, models.Notice{
		UserID: ownerID, Title: fmt.Sprintf("Your webhook to %s was turned off", webhook.Host()), Path: paths.Webhook(webhook.ID),
		Body: webhook.DisabledReason + " Nothing is sent to it until you turn it on again.",
	})
}
