package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/conversions"
)

// NewConversion is the body that reports a lead or a sale.
type NewConversion struct {
	ClickID    string           `json:"click_id" doc:"The terse_id that the visitor arrived with, at most 90 days ago."`
	Event      string           `json:"event" example:"sale" doc:"What happened, such as lead or sale."`
	Amount     optional[int64]  `json:"amount,omitempty" doc:"In minor units, such as cents. It needs a currency."`
	Currency   optional[string] `json:"currency,omitempty" doc:"The amount's ISO 4217 code, such as USD."`
	ExternalID optional[string] `json:"external_id,omitempty" doc:"Your own id, such as an order's. The same event and id count once."`
}

// Conversion is a lead or a sale that has been recorded.
type Conversion struct {
	ID         int64     `json:"id"`
	LinkID     int64     `json:"link_id"`
	Event      string    `json:"event"`
	Amount     int64     `json:"amount" doc:"In minor units."`
	Currency   string    `json:"currency" doc:"In upper case, or empty if no amount was given."`
	ExternalID string    `json:"external_id"`
	ClickedAt  time.Time `json:"clicked_at"`
	CreatedAt  time.Time `json:"created_at"`
}

type conversionAnswer struct {
	Status int
	Body   Conversion
}

func (h *Handler) mountConversions() {
	operation(h, huma.Operation{
		OperationID: "createConversion", Method: http.MethodPost, Path: "/v1/conversions", Summary: "Report a lead or a sale", Tags: statsTag,
		Description:   "A link with track_conversions adds terse_id to its destination. Keep that value, and send it from your server.",
		DefaultStatus: http.StatusCreated, Responses: alreadyThere[Conversion](h, "It repeats this earlier one, and was not counted again."),
	}, func(c call, in *struct{ Body NewConversion }) (*conversionAnswer, error) {
		stored, created, err := h.Conversions.Record(c, c.actor, conversions.Input{
			ClickID: in.Body.ClickID, Event: in.Body.Event, ExternalID: in.Body.ExternalID.orZero(),
			Amount: in.Body.Amount.Value, Currency: in.Body.Currency.orZero(),
		})
		return &conversionAnswer{Status: statusOf(created), Body: Conversion{
			ID: stored.ID, LinkID: stored.LinkID, Event: stored.Event, Amount: stored.Amount, Currency: stored.Currency,
			ExternalID: stored.ExternalID, ClickedAt: time.UnixMilli(stored.ClickedAt).UTC(), CreatedAt: stored.CreatedAt.UTC(),
		}}, err
	})
}
