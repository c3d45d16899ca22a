package links

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/forms"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) createLink(c echo.Context) error {
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, blankFields())
	link, created, err := h.create(c, sent, form)
	if err != nil {
		refused, err := layout.Refuse(c, err)
		if err != nil {
			return err
		}
		return h.drawLinks(c, form, refused)
	}
	path := fmt.Sprintf("%s?made=%d", paths.Links, link.ID)
	if !created {
		path += "&repeat=1"
	}
	return c.Redirect(http.StatusSeeOther, path)
}

func (h *Handler) create(c echo.Context, sent url.Values, form *forms.Form) (link *links.Link, created bool, err error) {
	ctx, actor := c.Request().Context(), page.Actor(c)
	input := links.Input{
		LongURL: destinationOf(form, ""), Alias: form.Value(links.FieldAlias), Expiry: form.Value(links.FieldExpiry),
		Title: form.Value(links.FieldTitle), Notes: form.Value(links.FieldNotes), Tags: strings.Split(form.Value(links.FieldTags), ","),
		Domain: sent.Get(links.FieldDomain), Zone: formZone(c), TitleSuggested: form.Value(links.FieldTitle) == suggestedTitle(c),
	}
	// The nonce tells a retry from a second link that is meant to be alike, and the fields tell it from a form that was used again.
	if sent.Has(linkviews.NonceField) {
		input.RetryKey = sent.Encode()
	}
	if input.Controls, err = controlsOf(form); err != nil {
		return nil, false, err
	}
	return h.Links.Create(ctx, actor, input)
}
