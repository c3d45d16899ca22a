package dashboard

import (
	"cmp"
	"net/url"

	"github.com/labstack/echo/v4"

	"terse/app/forms"
	"terse/app/links"
	"terse/views"
	"terse/web/framed"
)

// proposeLink only fills in the form. Any site can send a browser here, so it takes the user's own press to make the link.
func (h *Handler) proposeLink(c echo.Context) error {
	proposed := url.Values{links.FieldLongURL: {c.QueryParam("url")}, links.FieldTitle: {suggestedTitle(c)}}
	return h.drawLinks(c, forms.Read(proposed, blankFields()), framed.Refusal{})
}

// suggestedTitle is the page's own, as the bookmarklet sent it.
func suggestedTitle(c echo.Context) string {
	return cmp.Or(c.Request().PostFormValue(views.SuggestedTitleField), links.TitleFrom(c.QueryParam("title")))
}
