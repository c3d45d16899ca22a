package billing

import (
	"context"
	"strconv"
	"time"

	"github.com/stripe/stripe-go/v86"

	"terse/models"
)

// A subscription's metadata says what was bought, for when the tier has since been given another price.
const (
	userKey  = "terse_user"
	tierKey  = "terse_tier"
	priceKey = "terse_price"
)

// subscriptions are a customer's, newest first. One whose first payment never went through is neither running nor cancelled.
type subscriptions struct{ running, cancelled []*stripe.Subscription }

func (s *Service) fetch(ctx context.Context, customer models.Customer) (found subscriptions, err error) {
	all := &stripe.SubscriptionListParams{Customer: &customer.StripeID, Status: new("all")}
	for subscription, err := range s.stripe.V1Subscriptions.List(ctx, all).All(ctx) {
		switch {
		case gone(err):
			return endedWith(customer), s.explain(s.confirmDeleted(ctx, customer))
		case err != nil:
			return found, s.explain(err)
		case subscription.Status == stripe.SubscriptionStatusCanceled:
			found.cancelled = append(found.cancelled, subscription)
		case subscription.Status != stripe.SubscriptionStatusIncompleteExpired:
			found.running = append(found.running, subscription)
		}
	}
	return found, nil
}

// endedWith is what deleting a customer in Stripe has cancelled, and can no longer be listed.
func endedWith(customer models.Customer) subscriptions {
	if customer.SubscriptionID == "" || customer.Status == string(stripe.SubscriptionStatusIncomplete) {
		return subscriptions{}
	}
	return subscriptions{cancelled: []*stripe.Subscription{{ID: customer.SubscriptionID}}}
}

// confirmDeleted keeps a wrong key from ending a subscription. A customer with none has nothing to lose.
func (s *Service) confirmDeleted(ctx context.Context, customer models.Customer) error {
	if customer.Status == "" {
		return nil
	}
	return s.checkKnown(ctx, customer)
}

// Paying reports whether the subscription gives its tier at this time.
func Paying(subscription models.Subscription, now time.Time) bool {
	if subscription.TierID == nil || (subscription.EndsAt != nil && !now.Before(*subscription.EndsAt)) {
		return false
	}
	if subscription.GraceEndsAt != nil {
		return now.Before(*subscription.GraceEndsAt)
	}
	status := stripe.SubscriptionStatus(subscription.Status)
	return status == stripe.SubscriptionStatusActive || status == stripe.SubscriptionStatusTrialing
}

// reading turns Stripe's subscriptions into the one that counts.
type reading struct {
	tiers  map[int64]models.Tier
	before models.Subscription
	now    time.Time
	grace  time.Duration
}

// best is the subscription that gives the largest tier, or else the newest. Only an operator can make a second one.
func (r reading) best(fetched []*stripe.Subscription) (best models.Subscription) {
	worth := func(subscription models.Subscription) int {
		if !Paying(subscription, r.now) {
			return -1
		}
		return r.tiers[*subscription.TierID].MaxLinks
	}
	for _, subscription := range fetched {
		for _, item := range subscription.Items.Data {
			if next := r.read(subscription, item); next.TierID != nil && best.TierID == nil || best.Status == "" || worth(next) > worth(best) {
				best = next
			}
		}
	}
	return best
}

func (r reading) read(from *stripe.Subscription, item *stripe.SubscriptionItem) models.Subscription {
	read := models.Subscription{
		SubscriptionID: from.ID, Status: string(from.Status), Price: item.Price.ID, TierID: r.tierOf(item.Price.ID, from.Metadata),
		RenewsAt: instant(item.CurrentPeriodEnd), EndsAt: instant(from.CancelAt), Monthly: monthly(from), Currency: string(from.Currency),
	}
	if read.EndsAt == nil && from.CancelAtPeriodEnd {
		read.EndsAt = read.RenewsAt
	}
	if from.Status == stripe.SubscriptionStatusPastDue || from.Status == stripe.SubscriptionStatusUnpaid {
		if read.GraceEndsAt = r.before.GraceEndsAt; read.GraceEndsAt == nil {
			read.GraceEndsAt = new(r.now.Add(r.grace).Truncate(time.Second))
		}
	}
	return read
}

// tierOf lets subscribers keep their tier at a price that it no longer has.
func (r reading) tierOf(price string, metadata map[string]string) *int64 {
	var bought *int64
	for id, tier := range r.tiers {
		if tier.StripePrice == price {
			return &id
		}
		if metadata[priceKey] == price && metadata[tierKey] == strconv.FormatInt(id, 10) {
			bought = &id
		}
	}
	if bought == nil && r.before.Price == price {
		return r.before.TierID
	}
	return bought
}

func instant(seconds int64) *time.Time {
	if seconds == 0 {
		return nil
	}
	return new(time.Unix(seconds, 0).UTC())
}
