package dashboard

import (
	"fmt"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/fault"
	"terse/app/links"
	"terse/app/utm"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

func linkPath(id int64) string { return fmt.Sprintf("%s/%d", linksPath, id) }

func (h *Handler) linkInPath(c echo.Context) (*links.Link, error) {
	return h.Links.Get(c.Request().Context(), page.Actor(c), framed.ParseID(c.Param("id")))
}

func (h *Handler) update(c echo.Context, link *links.Link, patch links.Patch) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	err := h.Limits.CreateMany(ctx, actor, page.Address(c), patch.Cost(link))
	if err == nil {
		_, err = h.Links.Update(ctx, actor, link.ID, patch)
	}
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
	return h.drawLink(c, link, savedForm(c, link), framed.Refusal{}, framed.Refusal{})
}

func savedForm(c echo.Context, link *links.Link) views.LinkForm {
	form := views.LinkForm{
		LongURL: link.Destination, Alias: link.Code, Title: link.Title, Notes: link.Notes, Tags: strings.Join(link.Tags, ", "),
		ControlForm: savedControls(link.Controls(), framed.Zone(c)), UTM: utm.Read(link.Destination),
	}
	if end := link.RequestedEnd(); end != nil {
		form.Expiry = end.In(framed.Zone(c)).Format(time.DateOnly)
		form.ShownExpiry = form.Expiry
	}
	return form
}

func (h *Handler) editLink(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	var form views.LinkForm
	if err := c.Bind(&form); err != nil {
		return err
	}
	form.UTM = typedUTM(c)
	patch := links.Patch{
		LongURL: new(withUTM(form.LongURL, form.UTM, link.Destination)), Alias: new(strings.TrimSpace(form.Alias)), Title: &form.Title, Notes: &form.Notes,
		Tags: new(strings.Split(form.Tags, ",")), Zone: framed.Zone(c),
	}
	// Sending an untouched date would round an exact time to its day, and an empty one would renew the link.
	if form.Expiry != form.ShownExpiry {
		patch.Expiry = &form.Expiry
	}
	if patch.Controls, err = controlsOf(form.ControlForm); err == nil {
		err = h.update(c, link, patch)
	}
	if err == nil {
		return h.Pages.Finish(c, linkPath(link.ID), views.Success, "Changes saved.")
	}
	refused, err := framed.Refuse(c, err)
	if err != nil {
		return err
	}
	return h.drawLink(c, link, form, refused, framed.Refusal{})
}

func (h *Handler) drawLink(c echo.Context, link *links.Link, form views.LinkForm, refused, refusedAppeal framed.Refusal) error {
	state, err := h.readState(c, linkPath(link.ID), scopeOf(link), framed.Zone(c))
	if err != nil {
		return err
	}
	report, badRange, err := h.ownReport(c, state)
	if err != nil {
		return err
	}
	token, err := h.Analytics.ShareToken(c.Request().Context(), scopeOf(link))
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, views.LinksSection)
	if err != nil {
		return err
	}
	form.Domain = link.Host
	view := views.LinkPageView{
		Frame: v.Frame, Link: linkView(v, link), Form: h.formView(v, link.ID, form, refused),
		KeptDays: int(links.KeptAfterExpiry / (24 * time.Hour)), Analytics: report, Routes: routesOf(link),
	}
	view.Form.HasPassword = view.Link.HasPassword
	if view.History, err = h.historyView(c, v, link); err != nil {
		return err
	}
	if token != "" {
		view.SharedURL = h.Config.BaseURL + analytics.SharedPath + token
	}
	if view.Health, err = h.linkHealth(c, v, link); err != nil {
		return err
	}
	if view.Appeal, err = h.appealView(c, v, link, refusedAppeal); err != nil {
		return err
	}
	return page.Render(c, max(refused.Status(), refusedAppeal.Status(), badRange.Status()), views.LinkPage(view))
}
