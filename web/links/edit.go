package links

import (
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/page"
)

func (h *Handler) showBuilder(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	sent := url.Values{"back": {c.QueryParam("back")}}
	if strings.HasSuffix(c.Path(), "/routing") {
		sent.Set(linkviews.RedrawField, linkviews.RulesChip)
	}
	return h.drawBuilder(c, newBuilder(c, link, sent), nil)
}

func (h *Handler) editLink(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	b, err := h.readBuilder(c, link)
	if b == nil {
		return err
	}
	if err != nil || b.pressed() != "" {
		return h.drawBuilder(c, b, err)
	}
	next := backFrom(b.sent.Get("back"), backToLink(c, link.ID))
	if b.form.Untouched() {
		return h.Pages.Unchanged(c, next)
	}
	patch, err := b.patch()
	var dropped *links.Address
	if err == nil {
		dropped, err = h.Links.DroppedBy(c.Request().Context(), page.Actor(c), link, patch)
	}
	if dropped != nil && dropped.ShortURL != b.sent.Get(dropField) {
		return h.askToDrop(c, b, *dropped)
	}
	if err == nil {
		err = h.update(c, link, patch)
	}
	if err != nil {
		return h.drawBuilder(c, b, err)
	}
	return h.Pages.Finish(c, next, ui.Success, "Changes saved.")
}

func (h *Handler) update(c echo.Context, link *links.Link, patch links.Patch) error {
	_, err := h.Links.Update(c.Request().Context(), page.Actor(c), link.ID, patch)
	return err
}
