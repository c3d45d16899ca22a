// Package billing sells tiers through Stripe, and lets users ask an admin for one that is not for sale.
package billing

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/stripe/stripe-go/v86"

	"terse/app/config"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/models"
)

const (
	stripeTimeout = 10 * time.Second
)

var errNotOnOffer = fault.New(fault.Invalid, "That tier is not on offer. Choose one from this page.")

// Service keeps each user's tier in step with their subscription.
type Service struct {
	db     *models.DB
	plans  *plans.Service
	config *config.Config
	log    *slog.Logger
	// stripe is nil unless the settings give a key.
	stripe *stripe.Client
}

// New returns the service.
func New(db *models.DB, tiers *plans.Service, cfg *config.Config, log *slog.Logger) *Service {
	s := &Service{db: db, plans: tiers, config: cfg, log: log}
	if cfg.StripeKey != "" {
		s.stripe = stripe.NewClient(cfg.StripeKey, stripe.WithBackends(stripe.NewBackendsWithConfig(&stripe.BackendConfig{
			URL: &cfg.StripeURL, HTTPClient: &http.Client{Timeout: stripeTimeout}, MaxNetworkRetries: new(int64(1)),
			EnableTelemetry: new(false), LeveledLogger: &stripe.LeveledLogger{Level: stripe.LevelNull},
		})))
	}
	return s
}

// Selling reports whether Stripe is configured.
func (s *Service) Selling() bool { return s.stripe != nil }

// ForSale reports whether a user gets the tier by paying, and not by asking.
func (s *Service) ForSale(tier models.Tier) bool { return s.Selling() && tier.StripePrice != "" }

// Status is one user's tier, and what they pay for or have asked for.
type Status struct {
	Tier models.Tier
	// Customer and Request are zero if the user has none.
	Customer models.Customer
	Request  models.UpgradeRequest
}

// CanUpgradeTo reports whether the tier is public and a step up. Anything is a step up from the default tier.
func (s Status) CanUpgradeTo(tier models.Tier) bool { return plans.Offered(tier, s.Tier) }

// Status reads what is stored, and never calls Stripe.
func (s *Service) Status(ctx context.Context, userID int64) (status Status, err error) {
	err = errors.Join(
		s.db.Read(ctx).Where("id = (SELECT tier_id FROM users WHERE id = ?)", userID).Take(&status.Tier).Error,
		s.db.Read(ctx).Where("user_id = ?", userID).Find(&status.Customer).Error,
		s.db.Read(ctx).Where("user_id = ?", userID).Find(&status.Request).Error,
	)
	return status, err
}

// customer is zero for a user whom Stripe does not know.
func (s *Service) customer(ctx context.Context, userID int64) (customer models.Customer, err error) {
	err = s.db.Read(ctx).Where("user_id = ?", userID).Find(&customer).Error
	return customer, err
}

// upgradeTo finds a tier that the user may buy or ask for. A hidden tier is refused as an unknown one is.
func (s *Service) upgradeTo(ctx context.Context, userID int64, name string) (models.Tier, error) {
	status, err := s.Status(ctx, userID)
	if err != nil {
		return models.Tier{}, err
	}
	tier, err := plans.FindTier(s.db.Read(ctx), name)
	switch {
	case fault.Is(err, fault.Invalid) || (err == nil && !tier.Listed):
		return tier, errNotOnOffer
	case err == nil && !status.CanUpgradeTo(tier):
		return tier, fault.New(fault.Conflict, "You are already on the %s tier.", status.Tier.Name)
	}
	return tier, err
}

// holdTier keeps a tier from being deleted until the commit, and refuses one that has been.
func holdTier(tx *models.Tx, id int64) error {
	err := tx.Locking().Take(&models.Tier{}, id).Error
	if models.Missing(err) {
		return errNotOnOffer
	}
	return err
}

// explain keeps Stripe's own words for the operator, who alone can act on them.
func (s *Service) explain(err error) error {
	if err == nil {
		return nil
	}
	s.log.Error("a call to Stripe failed", "error", err)
	return fault.New(fault.Unavailable, "Stripe, which handles payments, could not do that just now. Try again in a few minutes.")
}

// gone reports whether Stripe has no such object for this key. It may have one for the other mode's key, or another account's.
func gone(err error) bool {
	refusal, ok := errors.AsType[*stripe.Error](err)
	return ok && refusal.Code == stripe.ErrorCodeResourceMissing
}
