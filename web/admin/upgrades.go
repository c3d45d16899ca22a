package admin

import (
	"cmp"
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/internal/paging"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/page"
)

func (h *Handler) mountUpgrades(routes page.Routes) {
	routes.GET(paths.AdminUpgrades, h.listUpgrades)
	routes.POST(paths.AdminUpgrades+"/:id/grant", h.decideUpgrade(h.Billing.Grant, "The upgrade is granted."))
	routes.POST(paths.AdminUpgrades+"/:id/decline", h.decideUpgrade(h.Billing.Decline, "The request is declined."))
}

func (h *Handler) listUpgrades(c echo.Context) error {
	found, err := h.Billing.Requests(c.Request().Context(), page.Actor(c), paging.Window{Cursor: c.QueryParam("cursor")})
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	rows := make([]adminviews.RequestRow, len(found.Items))
	for i, request := range found.Items {
		rows[i] = adminviews.RequestRow{
			ID: request.ID, UserID: request.UserID, User: cmp.Or(request.Email, "User "+page.FormatID(request.UserID)),
			From: request.CurrentTier, To: request.Tier, Note: request.Note, At: v.Moment(request.CreatedAt),
		}
	}
	pages := adminviews.Paging{Path: paths.AdminUpgrades, Query: c.QueryParams(), NextCursor: found.NextCursor}
	return page.Render(c, http.StatusOK, adminviews.UpgradesPage(v.Frame, pages, rows))
}

func (h *Handler) decideUpgrade(decide func(context.Context, access.Actor, int64) error, done string) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := decide(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id"))); err != nil {
			return err
		}
		return h.Pages.Finish(c, paths.AdminUpgrades, ui.Success, done)
	}
}
