package admin

import (
	"cmp"
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/listing"
	"terse/views"
	"terse/views/adminviews"
	"terse/web/framed"
	"terse/web/page"
)

const upgradesPath = string(adminviews.UpgradesTab)

func (h *Handler) mountUpgrades(routes page.Routes) {
	routes.GET(upgradesPath, h.listUpgrades)
	routes.POST(upgradesPath+"/:id/grant", h.decideUpgrade(h.Billing.Grant, "The upgrade is granted."))
	routes.POST(upgradesPath+"/:id/decline", h.decideUpgrade(h.Billing.Decline, "The request is declined."))
}

func (h *Handler) listUpgrades(c echo.Context) error {
	found, err := h.Billing.Requests(c.Request().Context(), listing.Window{Cursor: c.QueryParam("cursor")})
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
			ID: request.ID, UserID: request.UserID, User: cmp.Or(request.Email, "User "+framed.FormatID(request.UserID)),
			From: request.CurrentTier, To: request.Tier, Note: request.Note, At: v.Moment(request.CreatedAt),
		}
	}
	paging := adminviews.Paging{Tab: adminviews.UpgradesTab, Query: c.QueryParams(), NextCursor: found.NextCursor}
	return page.Render(c, http.StatusOK, adminviews.UpgradesPage(v.Frame, paging, rows))
}

func (h *Handler) decideUpgrade(decide func(context.Context, int64) error, done string) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := decide(c.Request().Context(), framed.ParseID(c.Param("id"))); err != nil {
			return err
		}
		return h.Pages.Finish(c, upgradesPath, views.Success, done)
	}
}
