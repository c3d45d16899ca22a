package dashboard

import (
	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/views"
	"terse/web/framed"
)

// proposeLink only fills in the form. Any site can send a browser here, so it takes the user's own press to make the link.
func (h *Handler) proposeLink(c echo.Context) error {
	return h.drawLinks(c, views.LinkForm{LongURL: c.QueryParam("url"), Title: links.TitleFrom(c.QueryParam("title"))}, framed.Refusal{})
}
