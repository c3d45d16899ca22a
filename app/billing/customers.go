package billing

import (
	"context"
	"errors"

	"terse/app/accounts"
	"terse/internal/fault"
	"terse/models"
)

// errUnknownCustomer is for the operator. Stripe gives the same answer to a wrong key as after a sandbox is wiped.
var errUnknownCustomer = errors.New("the account and mode of TERSE_STRIPE_KEY have no such customer; " +
	"correct the key or, if it is right, run `terse user forget-subscription`")

// checkKnown gives errUnknownCustomer unless Stripe has the customer, or says that they were deleted.
func (s *Service) checkKnown(ctx context.Context, customer models.Customer) error {
	_, err := s.stripe.V1Customers.Retrieve(ctx, customer.StripeID, nil)
	if gone(err) {
		return errUnknownCustomer
	}
	return err
}

// Forget ends, on an admin's word, a subscription that Stripe does not know, such as one from test mode.
func (s *Service) Forget(ctx context.Context, userID int64) error {
	customer, err := s.customer(ctx, userID)
	switch {
	case err != nil:
		return err
	case customer.Status == "":
		return fault.New(fault.Conflict, "The user has no subscription.")
	case !s.Selling():
		return fault.New(fault.Conflict, "Stripe must be asked first, so set TERSE_STRIPE_KEY.")
	}
	if err := s.checkKnown(ctx, customer); err == nil {
		return fault.New(fault.Conflict, "Stripe knows this customer. Cancel the subscription there.")
	} else if !errors.Is(err, errUnknownCustomer) {
		return s.explain(err)
	}
	begun, err := s.beginFetch(ctx, userID)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		if err := s.save(tx, begun, subscriptions{}); err != nil {
			return err
		}
		return accounts.Audit(tx, "forget subscription", userID, customer.StripeID)
	})
}
