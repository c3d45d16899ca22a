package links

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"terse/internal/fault"
	linkviews "terse/views/links"
	"terse/web/page"
)

// offerSwitch answers a notice's or a teammate's address for a link in another of the user's workspaces.
func (h *Handler) offerSwitch(c echo.Context, missing error) error {
	linkID := page.ParseID(c.Param("id"))
	workspace, err := h.Workspaces.Holding(c.Request().Context(), page.Actor(c).UserID, linkID)
	if fault.Is(err, fault.NotFound) {
		return missing
	}
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusNotFound, linkviews.OtherWorkspacePage(
		"This link is in "+workspace.Name, workspace.ID, url.Values{"link": {page.FormatID(linkID)}}, page.CSRF(c)))
}

// offerDomainsWorkspace is offerSwitch for a link that is to be made on a domain of another of the user's workspaces.
func (h *Handler) offerDomainsWorkspace(c echo.Context, domain string) (offered bool, err error) {
	site := h.Hosts.Find(domain)
	if site == nil {
		return false, nil
	}
	workspace, err := h.Workspaces.Find(c.Request().Context(), page.Actor(c).UserID, site.WorkspaceID)
	if fault.Is(err, fault.NotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	proposed := url.Values{"alias": {c.QueryParam("alias")}, "domain": {site.Name}}
	return true, page.Render(c, http.StatusOK, linkviews.OtherWorkspacePage(
		site.Name+" belongs to "+workspace.Name, workspace.ID, url.Values{"new": {proposed.Encode()}}, page.CSRF(c)))
}
