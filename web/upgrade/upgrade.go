package upgrade

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/billing"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
	"terse/views/ui"
	upgradeviews "terse/views/upgrade"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) askForUpgrade(c echo.Context) error {
	if err := h.Billing.Ask(c.Request().Context(), page.Actor(c), c.FormValue("tier"), c.FormValue("note")); err != nil {
		return h.drawUpgrade(c, err)
	}
	return h.Pages.Finish(c, paths.Upgrade, ui.Success, "Request sent.")
}

func (h *Handler) checkOut(c echo.Context) error {
	address, err := h.Billing.Checkout(c.Request().Context(), page.Actor(c), c.FormValue("tier"))
	if err != nil {
		return h.drawUpgrade(c, err)
	}
	return c.Redirect(http.StatusSeeOther, address)
}

func (h *Handler) openPortal(c echo.Context) error {
	address, err := h.Billing.Portal(c.Request().Context(), page.Actor(c))
	if err != nil {
		return h.drawUpgrade(c, err)
	}
	return c.Redirect(http.StatusSeeOther, address)
}

// returnFromStripe proves nothing by being reached. It only saves the user the wait for the event.
func (h *Handler) returnFromStripe(c echo.Context) error {
	err := h.Billing.Sync(c.Request().Context(), page.Actor(c).UserID)
	if fault.Is(err, fault.Unavailable) {
		return h.Pages.Finish(c, paths.Upgrade, ui.Danger, "Stripe is slow to answer. Any change that you made will show here soon.")
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, paths.Upgrade)
}

// drawUpgrade draws the page. If one of its forms failed, cause says why.
func (h *Handler) drawUpgrade(c echo.Context, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Upgrade)
	if err != nil {
		return err
	}
	status, err := h.Billing.Status(c.Request().Context(), v.UserID)
	if err != nil {
		return err
	}
	tiers, err := h.Plans.Tiers(c.Request().Context())
	if err != nil {
		return err
	}
	tiers = slices.DeleteFunc(tiers, func(tier models.Tier) bool { return !tier.Listed && tier.ID != status.Tier.ID })
	quotes, err := h.Billing.Quotes(c.Request().Context(), tiers)
	if err != nil {
		return err
	}
	view := upgradeviews.UpgradeView{
		Frame: v.Frame, Tier: status.Tier.Name, Visiting: v.Plan.OwnerID != v.UserID, Tiers: TierViews(tiers, quotes, status.Tier.ID),
		Note: status.Request.Note, MaxNote: billing.MaxNote, Problem: refused.Problem,
	}
	for i, tier := range tiers {
		if paid := status.Customer; paid.TierID != nil && *paid.TierID == tier.ID && paid.Price != tier.StripePrice {
			view.Tiers[i].Price, view.Tiers[i].Period = "You keep your earlier price", ""
		}
		switch {
		case !status.CanUpgradeTo(tier):
		case !h.Billing.ForSale(tier):
			view.Askable = append(view.Askable, ui.Option{Value: tier.Name, Label: ui.Capital(tier.Name)})
			if tier.ID == status.Request.TierID {
				view.Asked, view.Wanted = tier.Name, tier.Name
			}
		case status.Customer.Status == "":
			view.Tiers[i].Action = upgradeviews.CheckoutForm(v.Frame.CSRF, tier.Name)
		}
	}
	if refused.Field == "note" {
		view.Wanted, view.Note = c.FormValue("tier"), c.FormValue("note")
	}
	if h.Billing.Selling() && status.Customer.StripeID != "" {
		view.Billing = new(billingView(v, status.Customer.Subscription))
		if view.Billing.Outlook, err = h.Billing.Outlook(c.Request().Context(), status); err != nil {
			return err
		}
	}
	return page.Render(c, refused.Status(), upgradeviews.UpgradePage(view))
}

func billingView(v layout.Viewer, subscription models.Subscription) upgradeviews.BillingView {
	paying := billing.Paying(subscription, v.Now)
	switch {
	case subscription.Status == "":
		return upgradeviews.BillingView{Label: "None", Text: "You are not being charged. Any earlier invoices are under Manage billing."}
	case subscription.GraceEndsAt != nil && paying:
		return upgradeviews.BillingView{
			Tone: ui.Danger, Label: "Payment failed", Text: "To keep your tier, update your payment method by",
			At: v.OptionalMoment(subscription.GraceEndsAt),
		}
	case subscription.GraceEndsAt != nil:
		return upgradeviews.BillingView{Tone: ui.Danger, Label: "Unpaid", Text: "Pay the open invoice to get your tier back."}
	case subscription.EndsAt != nil:
		return upgradeviews.BillingView{
			Tone: ui.Warning, Label: "Cancelled", Text: "It will not renew, and runs until", At: v.OptionalMoment(subscription.EndsAt),
		}
	case paying:
		return upgradeviews.BillingView{Tone: ui.Success, Label: "Active", Text: "It renews on", At: v.OptionalMoment(subscription.RenewsAt)}
	case subscription.TierID == nil:
		return upgradeviews.BillingView{Tone: ui.Warning, Label: "No tier", Text: "Its price belongs to no tier here. Ask an admin of this site."}
	default:
		return upgradeviews.BillingView{
			Tone: ui.Warning, Label: ui.Capital(strings.ReplaceAll(subscription.Status, "_", " ")),
			Text: "Your tier changes once a payment goes through.",
		}
	}
}
