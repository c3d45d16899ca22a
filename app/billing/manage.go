package billing

import (
	"context"

	"github.com/stripe/stripe-go/v86"

	"terse/app/access"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
)

// Portal returns a short-lived address at which the user manages their subscription and sees their invoices.
func (s *Service) Portal(ctx context.Context, actor access.Actor) (string, error) {
	if err := actor.RequireOwnWrite(); err != nil {
		return "", err
	}
	customer, err := s.customer(ctx, actor.UserID)
	if err != nil {
		return "", err
	}
	if customer.StripeID == "" {
		return "", fault.New(fault.Conflict, "You have no subscription to manage.")
	}
	session, err := s.stripe.V1BillingPortalSessions.Create(ctx, &stripe.BillingPortalSessionCreateParams{
		Customer: &customer.StripeID, ReturnURL: new(s.config.BaseURL + paths.CheckoutReturn),
	})
	if err != nil {
		return "", s.explain(err)
	}
	return session.URL, nil
}

// Cancel ends the user's subscription at once, and closes their Checkout, ahead of deleting the account.
// It does nothing for a user who is no customer. Call it outside any transaction.
func (s *Service) Cancel(ctx context.Context, userID int64) error {
	customer, err := s.customer(ctx, userID)
	switch {
	case err != nil || customer.StripeID == "" || (!s.Selling() && customer.Status == ""):
		return err
	case !s.Selling():
		return fault.New(fault.Unavailable, "The subscription cannot be cancelled while this site's billing is switched off. Ask an admin.")
	}
	if _, err := s.keepOpenOnly(ctx, customer.CheckoutID, ""); err != nil {
		return err
	}
	found, err := s.fetch(ctx, customer)
	if err != nil {
		return err
	}
	for _, subscription := range found.running {
		ended, err := s.stripe.V1Subscriptions.Cancel(ctx, subscription.ID, nil)
		if err != nil && !gone(err) {
			return s.explain(err)
		}
		if err == nil && ended.Status == stripe.SubscriptionStatusCanceled {
			found.cancelled = append(found.cancelled, ended)
		}
	}
	// Stripe's events will find no customer here.
	return s.db.Write(ctx, func(tx *models.Tx) error { return s.countCancellations(tx, found.cancelled...) })
}
