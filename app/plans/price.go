package plans

import (
	"regexp"
	"strings"

	"gorm.io/gorm"

	"terse/internal/fault"
	"terse/models"
)

var priceID = regexp.MustCompile(`^(price|plan)_\w{1,200}$`)

func withPrice(tier models.Tier, typed string) (models.Tier, error) {
	switch tier.StripePrice = strings.TrimSpace(typed); {
	case tier.StripePrice == "":
		return tier, nil
	case tier.Name == models.DefaultTier || tier.Name == models.AnonymousTier:
		return tier, fault.New(fault.Invalid, "The %s tier cannot have a price, since people get it without asking.", tier.Name).On("price")
	case !priceID.MatchString(tier.StripePrice):
		return tier, fault.New(fault.Invalid, "Give the id of a recurring price in Stripe, which begins with price_.").On("price")
	}
	return tier, nil
}

// checkPriceUnused keeps a price to one tier, since a subscription names only its price.
func checkPriceUnused(db *gorm.DB, tier models.Tier) error {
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
