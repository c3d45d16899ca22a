package dashboard

import (
	"cmp"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/links"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

func scopeOf(link *links.Link) analytics.Scope {
	return analytics.Scope{WorkspaceID: link.WorkspaceID, LinkID: link.ID}
}

func (h *Handler) shareLink(c echo.Context) error {
	link := analytics.Scope{WorkspaceID: page.Actor(c).WorkspaceID, LinkID: framed.ParseID(c.Param("id"))}
	if _, _, err := h.Analytics.Share(c.Request().Context(), page.Actor(c), link.LinkID); err != nil {
		return err
	}
	return h.Pages.Finish(c, backToLink(c, link.LinkID), views.Success, "Anyone with the address can now see these statistics.")
}

func (h *Handler) unshareLink(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	if framed.Confirmed(c) {
		if err := h.Analytics.Unshare(c.Request().Context(), scopeOf(link)); err != nil {
			return err
		}
		return h.Pages.Finish(c, backToLink(c, link.ID), views.Success, "These statistics are private again.")
	}
	return h.Pages.Ask(c, views.LinksSection, views.QuestionView{
		Title: "Stop sharing these statistics?", Items: []string{link.ShortURL},
		Text:    "The shared address stops working for everyone. Sharing again makes a new one.",
		Confirm: "Stop sharing", Cancel: backToLink(c, link.ID),
	})
}

func (h *Handler) showShared(c echo.Context) error {
	c.Response().Header().Set("X-Robots-Tag", "noindex, nofollow")
	token := c.Param("token")
	link, err := h.Analytics.Shared(c.Request().Context(), token)
	if err != nil {
		return err
	}
	state, err := h.readState(c, analytics.SharedPath+token, link.Scope, framed.BrowserZone(c))
	if err != nil {
		return err
	}
	state = state.forThePublic()
	report, refused, err := h.report(c, &state)
	if err != nil {
		return err
	}
	_, host, _ := strings.Cut(h.Config.BaseURL, "://")
	return page.Render(c, refused.Status(), views.SharedPage(cmp.Or(link.Host, host)+"/"+link.Code, report))
}
