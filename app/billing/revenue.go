package billing

import (
	"context"
	"math"
	"time"

	"github.com/stripe/stripe-go/v86"

	"terse/app/access"
	"terse/models"
)

// charged leaves out trials. A subscription with a failed payment counts until its grace ends.
var charged = []stripe.SubscriptionStatus{
	stripe.SubscriptionStatusActive, stripe.SubscriptionStatusPastDue, stripe.SubscriptionStatusUnpaid,
}

// Revenue is who pays now and how much, and how many subscriptions have ended lately.
type Revenue struct {
	// Of those Paying, Ending are set to end, and Unknown pay an amount that Monthly leaves out.
	Paying, Ending, Unknown int64
	// Monthly has an amount for each currency, before discounts and tax.
	Monthly       []Money
	Cancellations int64
}

// Revenue counts cancellations since that time, and is nil without Stripe. It reads what is stored.
func (s *Service) Revenue(ctx context.Context, actor access.Actor, since time.Time) (*Revenue, error) {
	ctx, err := actor.AsAdmin(ctx)
	if err != nil || !s.Selling() {
		return nil, err
	}
	var currencies []struct {
		Currency              string
		Paying, Ending, Known int64
		Monthly               float64
	}
	now := s.db.Now()
	err = s.db.Read(ctx).Model(&models.Customer{}).
		Select("currency, count(*) AS paying, count(ends_at) AS ending, count(monthly) AS known, coalesce(sum(monthly), 0) AS monthly").
		Where("status IN ? AND (monthly IS NULL OR monthly > 0)", charged).
		Where("(ends_at IS NULL OR ends_at > ?) AND (grace_ends_at IS NULL OR grace_ends_at > ?)", now, now).
		Group("currency").Order("paying DESC, currency").Scan(&currencies).Error
	if err != nil {
		return nil, err
	}
	var revenue Revenue
	for _, sum := range currencies {
		revenue.Paying += sum.Paying
		revenue.Ending += sum.Ending
		revenue.Unknown += sum.Paying - sum.Known
		if sum.Known > 0 {
			revenue.Monthly = append(revenue.Monthly, Money{Amount: int64(math.Round(sum.Monthly)), Currency: sum.Currency})
		}
	}
	return &revenue, s.db.Read(ctx).Model(&models.Cancellation{}).Where("ended_at >= ?", since).Count(&revenue.Cancellations).Error
}
