package billing

import (
	"cmp"

	"github.com/stripe/stripe-go/v86"
	"gorm.io/gorm/clause"

	"terse/models"
)

// countCancellations has a row for each subscription, so one that is seen again is not counted again.
func (s *Service) countCancellations(tx *models.Tx, ended ...*stripe.Subscription) error {
	for _, subscription := range ended {
		row := models.Cancellation{
			SubscriptionHash: models.HashToken(subscription.ID), EndedAt: *cmp.Or(instant(subscription.EndedAt), new(s.db.Now())),
		}
		if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&row).Error; err != nil {
			return err
		}
	}
	return nil
}
