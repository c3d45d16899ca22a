package links

import (
	"cmp"
	"net/url"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/forms"
	linkviews "terse/views/links"
	"terse/web/layout"
)

// proposeLink only fills in the form. Any site can send a browser here, so it takes the user's own press to make the link.
func (h *Handler) proposeLink(c echo.Context) error {
	proposed := url.Values{links.FieldLongURL: {c.QueryParam("url")}, links.FieldTitle: {suggestedTitle(c)}}
	return h.drawLinks(c, forms.Read(proposed, blankFields()), layout.Refusal{})
}

// suggestedTitle is the page's own, as the bookmarklet sent it.
func suggestedTitle(c echo.Context) string {
	return cmp.Or(c.Request().PostFormValue(linkviews.SuggestedTitleField), links.TitleFrom(c.QueryParam("title")))
}
