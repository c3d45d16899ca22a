package plans

import (
	"cmp"
	"regexp"
	"strings"

	"gorm.io/gorm"

	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// MaxPriceText is the most characters in a tier's price text.
const MaxPriceText = 40

var priceID = regexp.MustCompile(`^(price|plan)_\w{1,200}$`)

// Unpriced reports whether people get the tier without asking, so that it can have no price.
func Unpriced(tierName string) bool {
	return tierName == models.DefaultTier || tierName == models.AnonymousTier
}

func (c TierChanges) priced(tier models.Tier) (_ models.Tier, err error) {
	if c.Price != nil {
		tier.StripePrice = strings.TrimSpace(*c.Price)
	}
	if c.PriceText != nil {
		if tier.PriceText, err = text.Line("price_text", "A price text", strings.TrimSpace(*c.PriceText), MaxPriceText); err != nil {
			return tier, err
		}
	}
	const unpriced = "The %s tier cannot have a price, since people get it without asking."
	switch {
	case tier.StripePrice != "" && Unpriced(tier.Name):
		return tier, fault.New(fault.Invalid, unpriced, tier.Name).On("price")
	case tier.PriceText != "" && Unpriced(tier.Name):
		return tier, fault.New(fault.Invalid, unpriced, tier.Name).On("price_text")
	case tier.StripePrice != "" && !priceID.MatchString(tier.StripePrice):
		return tier, fault.New(fault.Invalid, "Give the id of a recurring price in Stripe, which begins with price_.").On("price")
	}
	return tier, nil
}

func priceDifferences(before, after models.Tier) (lines []string) {
	if before.StripePrice != after.StripePrice {
		lines = append(lines, "Price: "+cmp.Or(before.StripePrice, "none")+" → "+cmp.Or(after.StripePrice, "none"))
	}
	if before.PriceText != after.PriceText {
		lines = append(lines, "Price text: "+cmp.Or(before.PriceText, "none")+" → "+cmp.Or(after.PriceText, "none"))
	}
	return lines
}

func givenToNewAccounts(db *gorm.DB, tier models.Tier) (bool, error) {
	id, err := models.DefaultTierID(db)
	return id == tier.ID, err
}

// checkSaleable keeps a price to one tier, since a subscription names only its price, and off the tier that every new account gets.
func checkSaleable(db *gorm.DB, tier models.Tier) error {
	if given, err := givenToNewAccounts(db, tier); err != nil {
		return err
	} else if given && tier.StripePrice != "" {
		return fault.New(fault.Invalid, "New accounts get the %s tier without paying. Choose another for them under Site first.", tier.Name).
			On("price")
	}
	var others []string
	err := db.Model(&models.Tier{}).Where("stripe_price <> '' AND stripe_price = ? AND id <> ?", tier.StripePrice, tier.ID).
		Pluck("name", &others).Error
	if err != nil || len(others) == 0 {
		return err
	}
	return fault.New(fault.Conflict, "The %s tier already has that price.", others[0]).On("price")
}

// Grant is Move on an admin's word. The user comes back to this tier when a subscription ends.
func (s *Service) Grant(tx *models.Tx, userID int64, tierName string) (from, to models.Tier, err error) {
	if from, to, err = s.Move(tx, userID, tierName); err != nil {
		return from, to, err
	}
	return from, to, tx.Model(&models.Customer{}).Where("user_id = ?", userID).Update("granted_tier_id", to.ID).Error
}
