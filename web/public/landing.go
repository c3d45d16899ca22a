package dashboard

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/auth"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

func (h *Handler) landing(c echo.Context) error {
	return h.drawLanding(c, views.ShortenView{}, framed.Refusal{})
}

// shortenAnonymously answers with the page and not a redirect, since sending the form again gives the same link.
func (h *Handler) shortenAnonymously(c echo.Context) error {
	input := links.Input{LongURL: c.FormValue(links.FieldLongURL), Alias: c.FormValue(links.FieldAlias)}
	link, _, err := h.Anonymous.Create(c.Request().Context(), page.Caller(c), input)
	if err == nil {
		v := framed.Viewer{Zone: framed.Zone(c), Now: h.Now()}
		return h.drawLanding(c, views.ShortenView{Made: new(linkView(v, link))}, framed.Refusal{})
	}
	refused, err := framed.Refuse(c, err)
	if err != nil {
		return err
	}
	return h.drawLanding(c, views.ShortenView{LongURL: input.LongURL, Error: refused.Text, Citations: refused.Citations}, refused)
}

func (h *Handler) drawLanding(c echo.Context, box views.ShortenView, refused framed.Refusal) error {
	ctx := c.Request().Context()
	tiers, err := h.Plans.ListedTiers(ctx)
	if err != nil {
		return err
	}
	view := views.LandingView{Host: h.Config.Public().Host, Tiers: tierViews(tiers, 0)}
	_, view.SignedIn = auth.ActorFrom(ctx)
	for _, provider := range h.Providers {
		view.Providers = append(view.Providers, views.LoginProvider{Name: provider.Name, Href: provider.StartURL})
	}
	if h.Anonymous != nil && (!view.SignedIn || c.Request().Method == http.MethodPost) {
		tier, err := h.Anonymous.Tier(ctx)
		if err != nil {
			return err
		}
		box.CSRF, box.PerDay, box.LifetimeDays = page.CSRF(c), int64(tier.MaxLinks), tier.LifetimeDays
		view.Shorten = &box
	}
	return page.Render(c, refused.Status(), views.LandingPage(view))
}
