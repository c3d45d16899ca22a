package billing

import (
	"context"
	"errors"
	"fmt"

	"github.com/stripe/stripe-go/v86"
)

// Check asks Stripe whether a subscription can be started at each tier's price.
func (s *Service) Check(ctx context.Context) error {
	tiers, err := s.plans.Tiers(ctx)
	if err != nil {
		return err
	}
	for _, tier := range tiers {
		if !s.ForSale(tier) {
			continue
		}
		price, err := s.stripe.V1Prices.Retrieve(ctx, tier.StripePrice, nil)
		if refusal, ok := errors.AsType[*stripe.Error](err); ok {
			err = errors.New(refusal.Msg) // Its Error method gives the whole reply as JSON.
		}
		if err != nil {
			return fmt.Errorf("the %s tier: %w", tier.Name, err)
		}
		if !price.Active || price.Type != stripe.PriceTypeRecurring {
			return fmt.Errorf("the %s tier: %s is archived or does not recur", tier.Name, price.ID)
		}
	}
	return nil
}
