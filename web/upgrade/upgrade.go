package dashboard

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/billing"
	"terse/app/fault"
	"terse/models"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

// mountUpgrade adds routes that concern the user's own account, whichever workspace they are in.
func (h *Handler) mountUpgrade(routes page.Routes) {
	routes.GET(billing.PagePath, func(c echo.Context) error { return h.drawUpgrade(c, nil) })
	routes.POST(billing.PagePath+"/request", h.askForUpgrade)
	if h.Billing.Selling() {
		routes.POST(billing.PagePath+"/checkout", h.checkOut)
		routes.POST(billing.PagePath+"/portal", h.openPortal)
		routes.GET(billing.ReturnPath, h.returnFromStripe)
	}
}

func (h *Handler) askForUpgrade(c echo.Context) error {
	if err := h.Billing.Ask(c.Request().Context(), page.Actor(c).UserID, c.FormValue("tier"), c.FormValue("note")); err != nil {
		return h.drawUpgrade(c, err)
	}
	return h.Pages.Finish(c, billing.PagePath, views.Success, "Request sent.")
}

func (h *Handler) checkOut(c echo.Context) error {
	address, err := h.Billing.Checkout(c.Request().Context(), page.Actor(c).UserID, c.FormValue("tier"))
	if err != nil {
		return h.drawUpgrade(c, err)
	}
	return c.Redirect(http.StatusSeeOther, address)
}

func (h *Handler) openPortal(c echo.Context) error {
	address, err := h.Billing.Portal(c.Request().Context(), page.Actor(c).UserID)
	if err != nil {
		return h.drawUpgrade(c, err)
	}
	return c.Redirect(http.StatusSeeOther, address)
}

// returnFromStripe proves nothing by being reached. It only saves the user the wait for the event.
func (h *Handler) returnFromStripe(c echo.Context) error {
	err := h.Billing.Sync(c.Request().Context(), page.Actor(c).UserID)
	if fault.Is(err, fault.Unavailable) {
		return h.Pages.Finish(c, billing.PagePath, views.Danger, "Stripe is slow to answer. Any change that you made will show here soon.")
	}
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, billing.PagePath)
}

// drawUpgrade draws the page. If one of its forms failed, cause says why.
func (h *Handler) drawUpgrade(c echo.Context, cause error) error {
	refused, err := framed.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, views.UpgradeSection)
	if err != nil {
		return err
	}
	standing, err := h.Billing.Standing(c.Request().Context(), v.UserID)
	if err != nil {
		return err
	}
	tiers, err := h.Plans.Tiers(c.Request().Context())
	if err != nil {
		return err
	}
	tiers = slices.DeleteFunc(tiers, func(tier models.Tier) bool { return !tier.Listed && tier.ID != standing.Tier.ID })
	view := views.UpgradeView{
		Frame: v.Frame, Tier: standing.Tier.Name, Visiting: v.Plan.OwnerID != v.UserID, Tiers: tierViews(tiers, standing.Tier.ID),
		Note: standing.Request.Note, Problem: refused.Problem,
	}
	for i, tier := range tiers {
		switch {
		case !standing.CanUpgradeTo(tier):
		case !h.Billing.ForSale(tier):
			view.Askable = append(view.Askable, views.Option{Value: tier.Name, Label: views.Capital(tier.Name)})
			if tier.ID == standing.Request.TierID {
				view.Asked, view.Wanted = tier.Name, tier.Name
			}
		case standing.Customer.Status == "":
			view.Tiers[i].Action = views.CheckoutForm(v.Frame.CSRF, tier.Name)
		}
	}
	if refused.Field == "note" {
		view.Wanted, view.Note = c.FormValue("tier"), c.FormValue("note")
	}
	if h.Billing.Selling() && standing.Customer.StripeID != "" {
		view.Billing = new(billingView(v, standing.Customer.Subscription))
		if view.Billing.Outlook, err = h.Billing.Outlook(c.Request().Context(), standing); err != nil {
			return err
		}
	}
	return page.Render(c, refused.Status(), views.UpgradePage(view))
}

func billingView(v framed.Viewer, subscription models.Subscription) views.BillingView {
	paying := billing.Paying(subscription, v.Now)
	switch {
	case subscription.Status == "":
		return views.BillingView{Label: "None", Text: "You are not being charged. Any earlier invoices are under Manage billing."}
	case subscription.GraceEndsAt != nil && paying:
		return views.BillingView{Tone: views.Danger, Label: "Payment failed", Text: "To keep your tier, update your payment method by", At: v.OptionalMoment(subscription.GraceEndsAt)}
	case subscription.GraceEndsAt != nil:
		return views.BillingView{Tone: views.Danger, Label: "Unpaid", Text: "Pay the open invoice to get your tier back."}
	case subscription.EndsAt != nil:
		return views.BillingView{Tone: views.Warning, Label: "Cancelled", Text: "It will not renew, and runs until", At: v.OptionalMoment(subscription.EndsAt)}
	case paying:
		return views.BillingView{Tone: views.Success, Label: "Active", Text: "It renews on", At: v.OptionalMoment(subscription.RenewsAt)}
	case subscription.TierID == nil:
		return views.BillingView{Tone: views.Warning, Label: "No tier", Text: "Its price belongs to no tier here. Ask an admin of this site."}
	default:
		return views.BillingView{Tone: views.Warning, Label: views.Capital(strings.ReplaceAll(subscription.Status, "_", " ")), Text: "Your tier changes once a payment goes through."}
	}
}
