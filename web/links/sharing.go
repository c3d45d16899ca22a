package links

import (
	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/links"
	"terse/paths"
	"terse/views/ui"
	"terse/web/page"
)

func scopeOf(link *links.Link) analytics.Scope {
	return analytics.Scope{WorkspaceID: link.WorkspaceID, LinkID: link.ID}
}

func (h *Handler) shareLink(c echo.Context) error {
	link := analytics.Scope{WorkspaceID: page.Actor(c).WorkspaceID, LinkID: page.ParseID(c.Param("id"))}
	if _, _, err := h.Analytics.Share(c.Request().Context(), page.Actor(c), link.LinkID); err != nil {
		return err
	}
	return h.Pages.Finish(c, backToLink(c, link.LinkID), ui.Success, "Anyone with the address can now see these statistics.")
}

func (h *Handler) unshareLink(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	if page.Confirmed(c) {
		if err := h.Analytics.Unshare(c.Request().Context(), page.Actor(c), link.ID); err != nil {
			return err
		}
		return h.Pages.Finish(c, backToLink(c, link.ID), ui.Success, "These statistics are private again.")
	}
	return h.Pages.Ask(c, paths.Links, ui.QuestionView{
		Title: "Stop sharing these statistics?", Items: []string{link.ShortURL},
		Text:    "The shared address stops working for everyone. Sharing again makes a new one.",
		Confirm: "Stop sharing", Cancel: backToLink(c, link.ID),
	})
}
