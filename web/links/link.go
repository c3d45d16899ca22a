package links

import (
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/fault"
	"terse/internal/forms"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

// backToLink is the link's page with the range and filters that it had, which its forms carry in their query.
func backToLink(c echo.Context, id int64) string {
	return (&url.URL{Path: paths.Link(id), RawQuery: c.QueryParams().Encode()}).String()
}

func (h *Handler) linkInPath(c echo.Context) (*links.Link, error) {
	return h.Links.Get(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id")))
}

func (h *Handler) update(c echo.Context, link *links.Link, patch links.Patch) error {
	_, err := h.Links.Update(c.Request().Context(), page.Actor(c), link.ID, patch)
	return err
}

func (h *Handler) showLink(c echo.Context) error {
	link, err := h.linkInPath(c)
	if fault.Is(err, fault.NotFound) {
		return h.offerSwitch(c, err)
	}
	if err != nil {
		return err
	}
	return h.drawLink(c, link, savedForm(c, link), layout.Refusal{}, layout.Refusal{})
}

func (h *Handler) editLink(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	zone := formZone(c)
	form := forms.Read(sent, linkFields(link, zone))
	if form.Untouched() {
		return h.Pages.Unchanged(c, backToLink(c, link.ID))
	}
	patch, err := patchOf(form, link, zone)
	var dropped string
	if err == nil {
		dropped, err = h.unagreedDrop(c, link, patch)
	}
	if dropped != "" {
		return h.askToDrop(c, link, dropped)
	}
	if err == nil {
		err = h.update(c, link, patch)
	}
	if err == nil {
		return h.Pages.Finish(c, backToLink(c, link.ID), ui.Success, "Changes saved.")
	}
	refused, err := layout.Refuse(c, err)
	if err != nil {
		return err
	}
	return h.drawLink(c, link, form, refused, layout.Refusal{})
}

func (h *Handler) drawLink(c echo.Context, link *links.Link, form *forms.Form, refused, refusedAppeal layout.Refusal) error {
	report, badRange, err := h.Reports.LinkReport(c, link)
	if err != nil {
		return err
	}
	token, err := h.Analytics.ShareToken(c.Request().Context(), scopeOf(link))
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	view := linkviews.LinkPageView{
		Frame: v.Frame, Link: linkView(v, link), Form: h.formView(c, v, form, refused),
		KeptDays: int(links.KeptAfterExpiry / (24 * time.Hour)), Analytics: report, Routes: routesOf(link),
	}
	view.Form.LinkID, view.Form.Domain, view.Form.HasPassword = link.ID, link.Host, view.Link.HasPassword
	if view.History, err = h.historyView(c, v, link); err != nil {
		return err
	}
	names, err := h.Links.NamesOf(c.Request().Context(), link)
	if err != nil {
		return err
	}
	view.Names = linkviews.NamesView{First: names.First, Earlier: names.Earlier, DroppedNext: names.DroppedNext}
	if token != "" {
		view.SharedURL = h.Config.BaseURL + paths.SharedStats(token)
	}
	if view.Health, err = h.linkHealth(c, v, link); err != nil {
		return err
	}
	if view.Appeal, err = h.appealView(c, v, link, refusedAppeal); err != nil {
		return err
	}
	return page.Render(c, max(refused.Status(), refusedAppeal.Status(), badRange.Status()), linkviews.LinkPage(view))
}
