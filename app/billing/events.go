package billing

import (
	"context"
	"encoding/json"

	"github.com/stripe/stripe-go/v86"

	"terse/internal/fault"
	"terse/models"
)

// MaxEventBytes leaves room for an invoice with many lines.
const MaxEventBytes = 1 << 20

// Receive takes a signed event only as word that a customer may have changed. Since the rest is
// fetched, an event that is repeated, late or of another API version does no harm.
func (s *Service) Receive(ctx context.Context, body []byte, signature string) error {
	if err := stripe.ValidatePayload(body, signature, s.config.StripeWebhookSecret); err != nil {
		return fault.New(fault.Invalid, "The event is refused: %v.", err)
	}
	var event struct {
		Data struct {
			Object struct{ Customer string }
		}
	}
	if err := json.Unmarshal(body, &event); err != nil {
		return fault.New(fault.Invalid, "The body is not a Stripe event.")
	}
	var customer models.Customer
	if err := s.db.Read(ctx).Where("stripe_id = ?", event.Data.Object.Customer).Find(&customer).Error; err != nil || customer.StripeID == "" {
		return err
	}
	return s.Sync(ctx, customer.UserID)
}
