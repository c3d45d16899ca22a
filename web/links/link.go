package links

import (
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/fault"
	"terse/paths"
	linkviews "terse/views/links"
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

// showTab answers for a link that is in another of the user's workspaces with an offer to switch.
func (h *Handler) showTab(c echo.Context, draw func(*links.Link) error) error {
	link, err := h.linkInPath(c)
	if fault.Is(err, fault.NotFound) {
		return h.offerSwitch(c, err)
	}
	if err != nil {
		return err
	}
	return draw(link)
}

func (h *Handler) showLink(c echo.Context) error {
	return h.showTab(c, func(link *links.Link) error { return h.drawLink(c, link, layout.Refusal{}) })
}

// linkHead is what each tab of a link's page begins with.
func (h *Handler) linkHead(c echo.Context, link *links.Link, refusedAppeal layout.Refusal) (layout.Viewer, linkviews.LinkHead, error) {
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return v, linkviews.LinkHead{}, err
	}
	head := linkviews.LinkHead{Frame: v.Frame, Link: linkView(v, link), KeptDays: int(links.KeptAfterExpiry / (24 * time.Hour))}
	if head.Health, err = h.linkHealth(c, v, link); err == nil {
		head.Appeal, err = h.appealView(c, v, link, refusedAppeal)
	}
	return v, head, err
}

func (h *Handler) drawLink(c echo.Context, link *links.Link, refusedAppeal layout.Refusal) error {
	report, badRange, err := h.Reports.LinkReport(c, link)
	if err != nil {
		return err
	}
	token, err := h.Analytics.ShareToken(c.Request().Context(), scopeOf(link))
	if err != nil {
		return err
	}
	v, head, err := h.linkHead(c, link, refusedAppeal)
	if err != nil {
		return err
	}
	tags, err := h.Links.Tags(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	head.Here, head.Link.Tags = report.Href, colored(link.Tags, tags)
	control := link.Controls()
	view := linkviews.LinkPageView{
		LinkHead: head, Analytics: report, Routes: routesOf(control, link.Destination),
		Card: CardView(control.Preview, paths.Image),
	}
	if token != "" {
		view.SharedURL = h.Config.BaseURL + paths.SharedStats(token)
	}
	return page.Render(c, max(refusedAppeal.Status(), badRange.Status()), linkviews.LinkPage(view))
}

func (h *Handler) showClicks(c echo.Context) error {
	return h.showTab(c, func(link *links.Link) error {
		log, badRange, err := h.Reports.LinkLog(c, link)
		if err != nil {
			return err
		}
		_, head, err := h.linkHead(c, link, layout.Refusal{})
		if err != nil {
			return err
		}
		head.Here = paths.LinkClicks(link.ID)
		return page.Render(c, badRange.Status(), linkviews.ClicksPage(head, log))
	})
}
