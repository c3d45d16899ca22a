package admin

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/plans"
	"terse/internal/paging"
	"terse/models"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) mountUsers(routes page.Routes) {
	routes.GET(paths.AdminUsers, h.listUsers)
	routes.POST(paths.AdminUsers, h.addUser)
	routes.GET(paths.AdminUsers+"/:id", h.onUser(h.showUser))
	routes.POST(paths.AdminUsers+"/:id", h.onUser(h.setPlan))
	routes.POST(paths.AdminUsers+"/:id/suspend", h.onUser(h.suspendUser))
	routes.POST(paths.AdminUsers+"/:id/restore", h.onUser(h.restoreUser))
	routes.POST(paths.AdminUsers+"/:id/promote", h.onUser(h.promoteUser))
	routes.POST(paths.AdminUsers+"/:id/demote", h.onUser(h.demoteUser))
	routes.POST(paths.AdminUsers+"/:id/login-link", h.onUser(h.issueLoginLink))
	routes.POST(paths.AdminWorkspaces+"/:id/look", h.look)
}

func (h *Handler) listUsers(c echo.Context) error {
	return h.drawUsers(c, adminviews.NewUserForm{}, nil)
}

func (h *Handler) addUser(c echo.Context) error {
	typed := adminviews.NewUserForm{Email: c.FormValue("email"), Tier: c.FormValue("tier"), Admin: c.FormValue("admin") != ""}
	changes := accounts.Changes{Admin: &typed.Admin}
	if typed.Tier != "" {
		changes.Tier = &typed.Tier
	}
	user, err := h.Accounts.Add(c.Request().Context(), page.Actor(c), typed.Email, changes)
	if err != nil {
		return h.drawUsers(c, typed, err)
	}
	namesakes, err := h.Accounts.Namesakes(c.Request().Context(), page.Actor(c), user.Email)
	if err != nil {
		return err
	}
	if len(namesakes) > 0 {
		return h.Pages.Finish(c, paths.AdminUser(user.ID), ui.Danger, fmt.Sprintf(
			"User added. User %d shows the same address, unverified, and stays a separate account.", namesakes[0]))
	}
	return h.Pages.Finish(c, paths.AdminUser(user.ID), ui.Success, "User added. No message was sent.")
}

// drawUsers draws the list, with the new user as typed. If adding them failed, cause says why.
func (h *Handler) drawUsers(c echo.Context, typed adminviews.NewUserForm, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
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
		New: typed, Problem: refused.Problem,
	}
	if view.Tiers, err = h.tierOptions(c); err != nil {
		return err
	}
	view.New.Tier, view.New.Tiers = cmp.Or(typed.Tier, h.Site.Current().DefaultTier), forAccounts(view.Tiers)
	for _, user := range found.Items {
		view.Users = append(view.Users, userView(v, user))
	}
	return page.Render(c, refused.Status(), adminviews.UsersPage(view))
}

func (h *Handler) tierOptions(c echo.Context) (options []ui.Option, err error) {
	tiers, err := h.Plans.Tiers(c.Request().Context())
	for _, tier := range tiers {
		options = append(options, ui.Option{Value: tier.Name, Label: ui.Capital(tier.Name)})
	}
	return options, err
}

// forAccounts keeps the tiers that an account can be on.
func forAccounts(tiers []ui.Option) []ui.Option {
	return slices.DeleteFunc(slices.Clone(tiers), func(tier ui.Option) bool { return tier.Value == models.AnonymousTier })
}

func userView(v layout.Viewer, user accounts.Profile) adminviews.UserView {
	return adminviews.UserView{
		ID: user.ID, Email: user.Email, Name: user.Name, Tier: user.Tier, Vouched: user.EmailKey != nil, Admin: user.Admin,
		OwnQuota: user.LinkLimit != nil, Links: user.URLCount, Limit: plans.LinksLimit.Format(user.Limit()),
		Joined: v.Moment(user.CreatedAt), Suspended: v.OptionalMoment(user.SuspendedAt), Reason: user.SuspensionReason,
	}
}
