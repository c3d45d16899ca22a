package billing

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/stripe/stripe-go/v86"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/access"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
)

const checkoutTries = 4

// errOvertaken means that the customer's record changed meanwhile, so the attempt should start again.
var errOvertaken = fault.New(fault.Conflict, "Another upgrade of yours is under way. Try again in a moment.")

// Checkout returns the address at which the user pays for a tier. A user has one open session at
// a time, and none while a subscription runs, so no number of clicks or tabs can buy two.
func (s *Service) Checkout(ctx context.Context, actor access.Actor, tierName string) (address string, err error) {
	if err := actor.RequireOwnWrite(); err != nil {
		return address, err
	}
	tier, err := s.upgradeTo(ctx, actor.UserID, tierName)
	if err != nil {
		return "", err
	}
	if !s.ForSale(tier) {
		return "", fault.New(fault.Conflict, "The %s tier is not for sale. Ask an admin for it.", tier.Name)
	}
	// A second click hangs up on the first, which must still record what it has made.
	ctx = context.WithoutCancel(ctx)
	for range checkoutTries {
		if address, err = s.tryCheckout(ctx, actor.UserID, tier); !errors.Is(err, errOvertaken) {
			break
		}
	}
	return address, err
}

func (s *Service) tryCheckout(ctx context.Context, userID int64, tier models.Tier) (string, error) {
	customer, err := s.enrol(ctx, userID)
	if err != nil {
		return "", err
	}
	// The earlier session is settled first, so that a payment made in it shows in the fetch that follows.
	open, err := s.keepOpenOnly(ctx, customer.CheckoutID, tier.StripePrice)
	if err != nil {
		return "", err
	}
	if err := s.Sync(ctx, userID); err != nil {
		return "", err
	}
	synced, err := s.customer(ctx, userID)
	switch {
	case err != nil:
		return "", err
	case synced.Status != "":
		return "", fault.New(fault.Conflict, "You already have a subscription. Use Manage billing to change it.")
	case open != "":
		return open, nil
	}
	return s.openSession(ctx, customer, tier)
}

// enrol returns the user's customer, and makes one if need be.
func (s *Service) enrol(ctx context.Context, userID int64) (models.Customer, error) {
	customer, err := s.customer(ctx, userID)
	if err != nil || customer.StripeID != "" {
		return customer, err
	}
	var user models.User
	if err := s.db.Read(ctx).Take(&user, userID).Error; err != nil {
		return customer, err
	}
	// With no address that identifies the account, Checkout asks for one.
	made, err := s.stripe.V1Customers.Create(ctx, &stripe.CustomerCreateParams{
		Email: user.EmailKey, Metadata: map[string]string{userKey: strconv.FormatInt(userID, 10)},
	})
	if err != nil {
		return customer, s.explain(err)
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		if err := tx.Locking().Take(&user).Error; err != nil {
			return err
		}
		customer = models.Customer{UserID: userID, StripeID: made.ID, GrantedTierID: user.TierID, CheckAt: s.db.Now().Add(day)}
		return won(tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&customer))
	})
	if errors.Is(err, errOvertaken) {
		if _, err := s.stripe.V1Customers.Delete(ctx, made.ID, nil); err != nil {
			return customer, s.explain(err)
		}
	}
	return customer, err
}

// keepOpenOnly returns a session's address if it is open at this price, and expires it if it is open at another.
func (s *Service) keepOpenOnly(ctx context.Context, sessionID, price string) (string, error) {
	if sessionID == "" {
		return "", nil
	}
	session, err := s.stripe.V1CheckoutSessions.Retrieve(ctx, sessionID, nil)
	switch {
	case gone(err):
		return "", nil
	case err != nil:
		return "", s.explain(err)
	case session.Status != stripe.CheckoutSessionStatusOpen:
		return "", nil
	case price != "" && session.Metadata[priceKey] == price:
		return session.URL, nil
	}
	_, err = s.stripe.V1CheckoutSessions.Expire(ctx, sessionID, nil)
	return "", s.explain(err)
}

// openSession gives out a session's address only once it is the one on record.
func (s *Service) openSession(ctx context.Context, customer models.Customer, tier models.Tier) (string, error) {
	metadata := map[string]string{
		userKey: strconv.FormatInt(customer.UserID, 10), tierKey: strconv.FormatInt(tier.ID, 10), priceKey: tier.StripePrice,
	}
	session, err := s.stripe.V1CheckoutSessions.Create(ctx, &stripe.CheckoutSessionCreateParams{
		Mode: stripe.String(stripe.CheckoutSessionModeSubscription), Customer: &customer.StripeID, ClientReferenceID: new(metadata[userKey]),
		LineItems:  []*stripe.CheckoutSessionCreateLineItemParams{{Price: &tier.StripePrice, Quantity: new(int64(1))}},
		SuccessURL: new(s.config.BaseURL + paths.CheckoutReturn), CancelURL: new(s.config.BaseURL + paths.Upgrade),
		Metadata: metadata, SubscriptionData: &stripe.CheckoutSessionCreateSubscriptionDataParams{Metadata: metadata},
	})
	if refusal, ok := errors.AsType[*stripe.Error](err); ok && gone(err) && refusal.Param == "customer" {
		return "", cmp.Or[error](s.forget(ctx, customer), errOvertaken)
	}
	if err != nil {
		return "", s.explain(err)
	}
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		if err := holdTier(tx, tier.ID); err != nil {
			return err
		}
		return won(tx.Model(&models.Customer{}).Where("stripe_id = ? AND checkout_id = ?", customer.StripeID, customer.CheckoutID).
			Updates(models.Customer{CheckoutID: session.ID, CheckoutTierID: &tier.ID, CheckoutEndsAt: instant(session.ExpiresAt)}))
	})
	if err != nil {
		return "", err
	}
	return session.URL, nil
}

func (s *Service) forget(ctx context.Context, customer models.Customer) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("stripe_id = ?", customer.StripeID).Delete(&models.Customer{}).Error
	})
}

func won(result *gorm.DB) error {
	if result.Error == nil && result.RowsAffected == 0 {
		return errOvertaken
	}
	return result.Error
}
