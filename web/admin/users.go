package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/plans"
	"terse/internal/paging"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) mountUsers(routes page.Routes) {
	routes.GET(paths.AdminUsers, h.listUsers)
	routes.GET(paths.AdminUsers+"/:id", h.onUser(h.showUser))
	routes.POST(paths.AdminUsers+"/:id", h.onUser(h.setPlan))
	routes.POST(paths.AdminUsers+"/:id/suspend", h.onUser(h.suspendUser))
	routes.POST(paths.AdminUsers+"/:id/restore", h.onUser(h.restoreUser))
	routes.POST(paths.AdminUsers+"/:id/promote", h.onUser(h.promoteUser))
	routes.POST(paths.AdminUsers+"/:id/demote", h.onUser(h.demoteUser))
}

func (h *Handler) listUsers(c echo.Context) error {
	found, err := h.Accounts.Search(c.Request().Context(), page.Actor(c), accounts.Query{
		Search: c.QueryParam("q"), Tier: c.QueryParam("tier"), Status: c.QueryParam("status"), Window: paging.Window{
			Cursor: c.QueryParam("cursor"),
		},
	})
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	view := adminviews.UsersView{
		Frame: v.Frame, Paging: adminviews.Paging{Path: paths.AdminUsers, Query: c.QueryParams(), NextCursor: found.NextCursor},
	}
	if view.Tiers, err = h.tierOptions(c); err != nil {
		return err
	}
	for _, user := range found.Items {
		view.Users = append(view.Users, userView(v, user))
	}
	return page.Render(c, http.StatusOK, adminviews.UsersPage(view))
}

func (h *Handler) tierOptions(c echo.Context) (options []ui.Option, err error) {
	tiers, err := h.Plans.Tiers(c.Request().Context())
	for _, tier := range tiers {
		options = append(options, ui.Option{Value: tier.Name, Label: ui.Capital(tier.Name)})
	}
	return options, err
}

func userView(v layout.Viewer, user accounts.Profile) adminviews.UserView {
	return adminviews.UserView{
		ID: user.ID, Email: user.Email, Name: user.Name, Tier: user.Tier, Vouched: user.EmailKey != nil, Admin: user.Admin,
		OwnQuota: user.LinkLimit != nil, Links: user.URLCount, Limit: plans.LinksLimit.Format(user.Limit()),
		Joined: v.Moment(user.CreatedAt), Suspended: v.OptionalMoment(user.SuspendedAt), Reason: user.SuspensionReason,
	}
}
