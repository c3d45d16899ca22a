package billing

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terse/app/plans"
	"terse/models"
)

const (
	day = 24 * time.Hour
	// retryAfter is how long a customer whose fetch failed stays out of the others' way.
	retryAfter = 15 * time.Minute
	// A round of Reconcile stays far beneath Stripe's rate limit, and gives up if Stripe seems to be down.
	customersPerRound, failuresPerRound = 200, 3
)

// Sync fetches the user's subscription from Stripe, and puts them on the tier that it gives.
func (s *Service) Sync(ctx context.Context, userID int64) error {
	begun, err := s.beginFetch(ctx, userID)
	if err != nil || begun.StripeID == "" {
		return err
	}
	fetched, err := s.fetch(ctx, begun)
	if err != nil {
		return err
	}
	s.addCurrencies(ctx, fetched.running)
	return s.db.Write(ctx, func(tx *models.Tx) error { return s.save(tx, begun, fetched) })
}

func (s *Service) beginFetch(ctx context.Context, userID int64) (begun models.Customer, err error) {
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		if err := tx.Exec("UPDATE customers SET fetches_begun = fetches_begun + 1 WHERE user_id = ?", userID).Error; err != nil {
			return err
		}
		return tx.Where("user_id = ?", userID).Find(&begun).Error
	})
	return begun, err
}

func (s *Service) save(tx *models.Tx, begun models.Customer, fetched subscriptions) error {
	// Tiers are locked before users, and which tier is needed is not known yet. This also holds back an admin's grant.
	var tiers []models.Tier
	var user models.User
	var customer models.Customer
	err := errors.Join(
		tx.Locking().Order("id").Find(&tiers).Error,
		tx.Locking().Where("id = ?", begun.UserID).Find(&user).Error,
		tx.Where("stripe_id = ? AND fetch_saved < ?", begun.StripeID, begun.FetchesBegun).Find(&customer).Error,
	)
	if err != nil || customer.StripeID == "" {
		return err
	}
	r := reading{
		tiers: map[int64]models.Tier{}, before: customer.Subscription, now: s.db.Now(), grace: time.Duration(s.config.GraceDays) * day,
	}
	for _, tier := range tiers {
		r.tiers[tier.ID] = tier
	}
	after := r.best(fetched.running)
	if after.Status != "" && after.TierID == nil {
		s.log.Warn("a subscription's price is no tier's", "customer", customer.StripeID, "price", after.Price)
	}
	customer.Subscription, customer.FetchSaved, customer.CheckAt = after, begun.FetchesBegun, nextCheck(after, r.now)

	held, granted := r.tiers[user.TierID], r.tiers[customer.GrantedTierID]
	due := granted
	if Paying(after, r.now) && plans.Outranks(r.tiers[*after.TierID], due) {
		due = r.tiers[*after.TierID]
	}
	if due.ID != held.ID {
		if _, _, err := s.plans.Move(tx, user.ID, due.Name); err != nil {
			return err
		}
		if err := s.plans.Announce(tx, user.ID, held); err != nil {
			return err
		}
	}
	if err := warnOfLapse(tx, &customer, r.before, due, granted, r.now); err != nil {
		return err
	}
	if err := s.countCancellations(tx, fetched.cancelled...); err != nil {
		return err
	}
	return tx.Select("*").Omit("fetches_begun", "checkout_id", "checkout_tier_id", "checkout_ends_at").Updates(&customer).Error
}

func nextCheck(subscription models.Subscription, now time.Time) time.Time {
	next := now.Add(day)
	deadlines := []*time.Time{subscription.EndsAt, subscription.GraceEndsAt}
	if end := lapse(subscription, now); end != nil {
		deadlines = append(deadlines, new(end.Add(-remindAhead)))
	}
	for _, deadline := range deadlines {
		if deadline != nil && deadline.After(now) && deadline.Before(next) {
			next = *deadline
		}
	}
	return next
}

// Reconcile syncs the customers who were last fetched a day ago, or who are due a reminder or the end of their tier.
func (s *Service) Reconcile(ctx context.Context) error {
	var due []int64
	err := s.db.Read(ctx).Model(&models.Customer{}).Where("check_at <= ?", s.db.Now()).Order("check_at").
		Limit(customersPerRound).Pluck("user_id", &due).Error
	if err != nil {
		return err
	}
	var failures []error
	for _, userID := range due {
		if err := s.Sync(ctx, userID); err != nil {
			failures = append(failures, errors.Join(fmt.Errorf("user %d: %w", userID, err), s.postpone(ctx, userID)))
			if len(failures) == failuresPerRound {
				break
			}
		}
	}
	return errors.Join(failures...)
}

func (s *Service) postpone(ctx context.Context, userID int64) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Model(&models.Customer{}).Where("user_id = ?", userID).Update("check_at", s.db.Now().Add(retryAfter)).Error
	})
}
