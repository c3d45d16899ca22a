package billing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/stripe/stripe-go/v86"
	"gorm.io/gorm/clause"

	"terse/app/plans"
	"terse/models"
)

const (
	// PricesEvery is how often RefreshPrices should run, and so how soon a new price shows.
	PricesEvery = 2 * time.Second
	// A price is fetched again after priceKept, or after priceRetry if Stripe did not give it.
	priceKept, priceRetry = time.Hour, time.Minute
)

// Quote is what the public is told that a tier costs, such as "$9" and "a month". Period is empty unless Price is Stripe's amount.
type Quote struct{ Price, Period string }

// Quotes has one for each of the tiers. It reads what is stored, and never calls Stripe.
func (s *Service) Quotes(ctx context.Context, tiers []models.Tier) ([]Quote, error) {
	var stored []models.Price
	if s.Selling() {
		if err := s.db.Read(ctx).Find(&stored).Error; err != nil {
			return nil, err
		}
	}
	prices := map[string]models.Price{}
	for _, price := range stored {
		prices[price.StripeID] = price
	}
	defaultTierID, err := models.DefaultTierID(s.db.Read(ctx))
	if err != nil {
		return nil, err
	}
	quotes := make([]Quote, len(tiers))
	for i, tier := range tiers {
		quotes[i] = s.quote(tier, prices[tier.StripePrice], tier.ID == defaultTierID)
	}
	return quotes, nil
}

func (s *Service) quote(tier models.Tier, price models.Price, givenToAll bool) Quote {
	switch {
	case plans.Unpriced(tier.Name) || givenToAll:
		return Quote{Price: "No charge"}
	case !s.ForSale(tier):
		return Quote{Price: cmp.Or(tier.PriceText, "On request")}
	case price.Amount == nil: // The tier's own text could differ from what Stripe charges.
		return Quote{Price: "Price shown at checkout"}
	}
	period := "a " + price.IntervalUnit
	if price.IntervalCount > 1 {
		period = fmt.Sprintf("every %d %ss", price.IntervalCount, price.IntervalUnit)
	}
	return Quote{Price: Money{Amount: *price.Amount, Currency: price.Currency}.String(), Period: period}
}

// RefreshPrices fetches those of the tiers' prices that are new or due.
func (s *Service) RefreshPrices(ctx context.Context) error {
	var due []string
	err := s.db.Read(ctx).Table("tiers t").Joins("LEFT JOIN prices p ON p.stripe_id = t.stripe_price").
		Where("t.stripe_price <> '' AND (p.check_at IS NULL OR p.check_at <= ?)", s.db.Now()).Pluck("t.stripe_price", &due).Error
	for _, id := range due {
		err = errors.Join(err, s.refreshPrice(ctx, id))
	}
	return err
}

// refreshPrice keeps what is known of a price that Stripe does not give.
func (s *Service) refreshPrice(ctx context.Context, id string) error {
	price := models.Price{StripeID: id, CheckAt: s.db.Now().Add(priceRetry)}
	saved := clause.OnConflict{Columns: []clause.Column{{Name: "stripe_id"}}, DoUpdates: clause.AssignmentColumns([]string{"check_at"})}
	fetched, failure := s.stripe.V1Prices.Retrieve(ctx, id, nil)
	if failure != nil {
		failure = fmt.Errorf("%s: %w", id, plainly(failure))
	} else {
		price = priceOf(fetched, s.db.Now().Add(priceKept))
		saved.DoUpdates = clause.AssignmentColumns([]string{"currency", "amount", "interval_unit", "interval_count", "check_at"})
	}
	return errors.Join(failure, s.db.Write(ctx, func(tx *models.Tx) error {
		if err := tx.Where("stripe_id NOT IN (SELECT stripe_price FROM tiers)").Delete(&models.Price{}).Error; err != nil {
			return err
		}
		return tx.Clauses(saved).Create(&price).Error
	}))
}

func priceOf(fetched *stripe.Price, checkAt time.Time) models.Price {
	price := models.Price{StripeID: fetched.ID, Currency: string(fetched.Currency), CheckAt: checkAt}
	if amount, known := charge(fetched, fetched.Currency, 1); known && fetched.Active {
		price.Amount, price.IntervalUnit, price.IntervalCount = &amount, string(fetched.Recurring.Interval), fetched.Recurring.IntervalCount
	}
	return price
}
