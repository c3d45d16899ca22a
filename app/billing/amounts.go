package billing

import (
	"cmp"
	"context"
	"math"

	"github.com/stripe/stripe-go/v86"
)

var intervalsInAYear = map[stripe.PriceRecurringInterval]float64{
	stripe.PriceRecurringIntervalDay: 365, stripe.PriceRecurringIntervalWeek: 52,
	stripe.PriceRecurringIntervalMonth: 12, stripe.PriceRecurringIntervalYear: 1,
}

// charge is what a quantity costs in each period. It is not known for a price that is tiered, or depends on usage.
func charge(price *stripe.Price, currency stripe.Currency, quantity int64) (amount int64, known bool) {
	if price.Recurring == nil || price.Recurring.UsageType == stripe.PriceRecurringUsageTypeMetered ||
		price.BillingScheme != stripe.PriceBillingSchemePerUnit {
		return 0, false
	}
	each := cmp.Or(price.UnitAmountDecimal, float64(price.UnitAmount))
	if currency != price.Currency {
		option := price.CurrencyOptions[string(currency)]
		if option == nil {
			return 0, false
		}
		each = cmp.Or(option.UnitAmountDecimal, float64(option.UnitAmount))
	}
	if pack := price.TransformQuantity; pack != nil && pack.DivideBy > 0 {
		if pack.Round == stripe.PriceTransformQuantityRoundUp {
			quantity += pack.DivideBy - 1
		}
		quantity /= pack.DivideBy
	}
	return int64(math.Round(each * float64(quantity))), true
}

// monthly is what all of a subscription's items come to in a month, or nil if that is not known of one of them.
func monthly(subscription *stripe.Subscription) *float64 {
	var sum float64
	if subscription.PauseCollection != nil {
		return &sum
	}
	for _, item := range subscription.Items.Data {
		amount, known := charge(item.Price, subscription.Currency, item.Quantity)
		if !known {
			return nil
		}
		every := item.Price.Recurring
		sum += float64(amount) * intervalsInAYear[every.Interval] / float64(12*max(every.IntervalCount, 1))
	}
	return &sum
}

// addCurrencies fetches the prices that are paid in another currency than their own, whose amounts a subscription leaves out.
// A failure costs only the figure until the next fetch, and must not keep anyone from their tier.
func (s *Service) addCurrencies(ctx context.Context, running []*stripe.Subscription) {
	for _, subscription := range running {
		for _, item := range subscription.Items.Data {
			if item.Price.Currency == subscription.Currency {
				continue
			}
			price, err := s.stripe.V1Prices.Retrieve(ctx, item.Price.ID, &stripe.PriceRetrieveParams{Expand: []*string{new("currency_options")}})
			if err != nil {
				s.log.Warn("a price's other currencies could not be fetched", "price", item.Price.ID, "error", plainly(err))
				continue
			}
			item.Price = price
		}
	}
}
