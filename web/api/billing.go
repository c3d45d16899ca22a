package api

import (
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"terse/app/billing"
	"terse/internal/paging"
	"terse/web/page"
)

// StripeEventsPath is where Stripe posts. The signature is its only credential.
const StripeEventsPath = "/v1/stripe/events"

// UpgradeRequest is a user's wish for a tier.
type UpgradeRequest struct {
	ID          int64     `json:"id"`
	UserID      int64     `json:"user_id"`
	Email       string    `json:"email"`
	CurrentTier string    `json:"current_tier"`
	Tier        string    `json:"tier"`
	Note        string    `json:"note"`
	CreatedAt   time.Time `json:"created_at"`
}

// UpgradeRequestID names a request.
type UpgradeRequestID struct {
	ID int64 `path:"id"`
}

func (h *Handler) mountBilling(routes page.Routes) {
	if h.Billing.Selling() {
		routes.POST(StripeEventsPath, h.receiveStripeEvent)
	}
	const upgrades = adminPath + "/upgrades"
	operation(h, huma.Operation{
		OperationID: "listUpgradeRequests", Method: http.MethodGet, Path: upgrades,
		Summary: "List the upgrade requests that wait", Tags: adminTiersTag,
	}, func(c call, in *PageWindow) (*struct{ Body PageOf[UpgradeRequest] }, error) {
		found, err := h.Billing.Requests(c, c.actor, paging.Window(*in))
		return pageBody(found, func(request billing.Request) UpgradeRequest { return UpgradeRequest(request) }), err
	})
	operation(h, huma.Operation{
		OperationID: "grantUpgrade", Method: http.MethodPost, Path: upgrades + "/{id}/grant",
		Summary: "Grant an upgrade request", Tags: adminTiersTag,
	}, func(c call, in *UpgradeRequestID) (*struct{}, error) { return nil, h.Billing.Grant(c, c.actor, in.ID) })
	operation(h, huma.Operation{
		OperationID: "declineUpgrade", Method: http.MethodPost, Path: upgrades + "/{id}/decline",
		Summary: "Decline an upgrade request", Tags: adminTiersTag,
	}, func(c call, in *UpgradeRequestID) (*struct{}, error) {
		return nil, h.Billing.Decline(c, c.actor, in.ID)
	})
}

// receiveStripeEvent answers only once the tier is right, so that Stripe sends the event again after any failure.
func (h *Handler) receiveStripeEvent(c echo.Context) error {
	body, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return err
	}
	if err := h.Billing.Receive(c.Request().Context(), body, c.Request().Header.Get("Stripe-Signature")); err != nil {
		return err
	}
	return c.NoContent(http.StatusOK)
}
