package public

import (
	"github.com/labstack/echo/v4"

	"terse/app/links"
	publicviews "terse/views/public"
	"terse/web/layout"
	"terse/web/page"
)

// shortenAnonymously answers with the page and not a redirect, since sending the form again gives the same link.
func (h *Handler) shortenAnonymously(c echo.Context) error {
	input := links.Input{LongURL: c.FormValue(links.FieldLongURL), Alias: c.FormValue(links.FieldAlias)}
	link, _, err := h.Anonymous.Create(c.Request().Context(), page.Caller(c), input)
	if err == nil {
		v := layout.Viewer{Zone: layout.Zone(c), Now: h.Now()}
		made := publicviews.ShortenedView{ShortURL: link.ShortURL, LongURL: link.Destination, Expires: v.OptionalMoment(link.End())}
		return h.drawLanding(c, publicviews.ShortenView{Made: &made}, layout.Refusal{})
	}
	refused, err := layout.Refuse(c, err)
	if err != nil {
		return err
	}
	return h.drawLanding(c, publicviews.ShortenView{LongURL: input.LongURL, Error: refused.Text, Citations: refused.Citations}, refused)
}
