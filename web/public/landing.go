package public

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/auth"
	publicviews "terse/views/public"
	signinviews "terse/views/signin"
	"terse/web/layout"
	"terse/web/page"
	"terse/web/upgrade"
)

func (h *Handler) landing(c echo.Context) error {
	return h.drawLanding(c, publicviews.ShortenView{}, layout.Refusal{})
}

func (h *Handler) drawLanding(c echo.Context, box publicviews.ShortenView, refused layout.Refusal) error {
	ctx := c.Request().Context()
	tiers, err := h.Plans.ListedTiers(ctx)
	if err != nil {
		return err
	}
	quotes, err := h.Billing.Quotes(ctx, tiers)
	if err != nil {
		return err
	}
	view := publicviews.LandingView{Host: h.Config.Public().Host, Tiers: upgrade.TierViews(tiers, quotes, 0)}
	view.OtherWays, view.Rule = h.Site.MailsLinks() || h.Site.TakesPasskeys(), h.Site.Current().SignUpRule()
	view.SignUpByMail = h.Site.MailsLinks() && view.Rule == ""
	_, view.SignedIn = auth.ActorFrom(ctx)
	for _, provider := range h.Providers {
		view.Providers = append(view.Providers, signinviews.LoginProvider{Name: provider.Name, Href: provider.StartURL})
	}
	if h.Anonymous != nil && (!view.SignedIn || c.Request().Method == http.MethodPost) {
		tier, err := h.Anonymous.Tier(ctx)
		if err != nil {
			return err
		}
		box.CSRF, box.PerDay, box.LifetimeDays = page.CSRF(c), int64(tier.MaxLinks), tier.LifetimeDays
		view.Shorten = &box
	}
	return page.Render(c, refused.Status(), publicviews.LandingPage(view))
}
