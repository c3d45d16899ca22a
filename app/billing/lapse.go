package billing

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"terse/app/notices"
	"terse/app/plans"
	"terse/internal/dates"
	"terse/models"
	"terse/paths"
)

const remindAhead = 3 * day

// lapse is when a subscription that still gives its tier is set to stop, by a cancellation or a failed payment.
func lapse(subscription models.Subscription, now time.Time) *time.Time {
	if !Paying(subscription, now) {
		return nil
	}
	end, grace := subscription.EndsAt, subscription.GraceEndsAt
	if end == nil || (grace != nil && grace.Before(*end)) {
		return grace
	}
	return end
}

// Outlook words what the lapse of the user's subscription will do. It is empty if none is ahead.
func (s *Service) Outlook(ctx context.Context, status Status) ([]string, error) {
	end := lapse(status.Customer.Subscription, s.db.Now())
	if end == nil {
		return nil, nil
	}
	var granted models.Tier
	if err := s.db.Read(ctx).Take(&granted, status.Customer.GrantedTierID).Error; err != nil {
		return nil, err
	}
	return outlook(s.db.Read(ctx), plans.Change{OwnerID: status.Customer.UserID, From: status.Tier, To: granted, At: *end})
}

func outlook(db *gorm.DB, change plans.Change) ([]string, error) {
	if change.From.ID == change.To.ID {
		return []string{"You stay on the " + change.To.Name + " tier, which an admin gave you."}, nil
	}
	sentences, err := change.Consequences(db)
	return append([]string{"When it ends, you move to the " + change.To.Name + " tier."}, sentences...), err
}

// warnOfLapse tells the user as soon as a lapse is ahead, again shortly before it, and if it is called off.
// It sets the customer's WarnedAt, for the caller to save.
func warnOfLapse(tx *models.Tx, customer *models.Customer, before models.Subscription, held, granted models.Tier, now time.Time) error {
	end, warned := lapse(customer.Subscription, now), customer.WarnedAt
	if end == nil {
		if customer.WarnedAt = nil; lapse(before, now) == nil || !Paying(customer.Subscription, now) {
			return nil
		}
		return tell(tx, customer.UserID, "Your subscription goes on", "It is no longer set to end, and you keep the "+held.Name+" tier.")
	}
	when := end.UTC().Format(dates.LongTime)
	title, lead := "Your subscription is cancelled", "It runs until "+when+", and you can resume it under Manage billing."
	if end == customer.GraceEndsAt {
		title, lead = "A payment failed", "Update your payment method by "+when+" to keep your subscription."
	}
	if known := lapse(before, now); warned != nil && known != nil && known.Equal(*end) {
		if reminder := end.Add(-remindAhead); now.Before(reminder) || !warned.Before(reminder) {
			return nil
		}
		title = "Your subscription ends soon"
	}
	sentences, err := outlook(tx.DB, plans.Change{OwnerID: customer.UserID, From: held, To: granted, At: *end})
	if err != nil {
		return err
	}
	customer.WarnedAt = &now
	return tell(tx, customer.UserID, title, lead+" "+strings.Join(sentences, " "))
}

func tell(tx *models.Tx, userID int64, title, body string) error {
	return notices.Send(tx, models.Notice{UserID: userID, Title: title, Body: body, Path: paths.Upgrade})
}
