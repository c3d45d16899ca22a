package events

import (
	"time"

	"terse/models"
)

// Conversion is a lead or a sale, under the API's names.
type Conversion struct {
	ID         int64     `json:"id"`
	Event      string    `json:"event"`
	Amount     int64     `json:"amount"`
	Currency   string    `json:"currency"`
	ExternalID string    `json:"external_id"`
	ClickID    string    `json:"click_id"`
	ClickedAt  time.Time `json:"clicked_at"`
	CreatedAt  time.Time `json:"created_at"`
}

// QueueConversion queues the news of a conversion, with its link.
func QueueConversion(tx *models.Tx, stored *models.Conversion, clickID string) error {
	listening, err := findListeners(tx, ConversionCreated, []int64{stored.WorkspaceID})
	if err != nil || len(listening) == 0 {
		return err
	}
	news, err := describe(tx.DB, []int64{stored.LinkID}, "")
	if err != nil {
		return err
	}
	news[0].Conversion = &Conversion{
		ID: stored.ID, Event: stored.Event, Amount: stored.Amount, Currency: stored.Currency, ExternalID: stored.ExternalID,
		ClickID: clickID, ClickedAt: time.UnixMilli(stored.ClickedAt).UTC(), CreatedAt: stored.CreatedAt.UTC(),
	}
	deliveries, err := listening.deliveries(tx, ConversionCreated, news...)
	if err != nil {
		return err
	}
	return tx.Insert(deliveries)
}
