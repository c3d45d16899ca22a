package admin

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/admin"
	"terse/app/blocks"
	"terse/app/plans"
	"terse/auth"
	"terse/internal/forms"
	"terse/internal/paging"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

const historyEntries = 10

// userForm is the user that a request names, and the fields of their page.
type userForm struct {
	user  accounts.Profile
	typed adminviews.UserForm
	// loginLink has just been made for the user.
	loginLink string
}

func (f userForm) path() string { return paths.AdminUser(f.user.ID) }

func (h *Handler) onUser(handle func(echo.Context, userForm) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		user, err := h.Accounts.Profile(c.Request().Context(), page.Actor(c), page.Param(c, c.Param("id")))
		if err != nil {
			return err
		}
		plan := forms.New(planFields(user.Tier, accounts.Quota{Links: user.LinkLimit}))
		return handle(c, userForm{user: user, typed: adminviews.UserForm{Plan: plan}})
	}
}

func (h *Handler) showUser(c echo.Context, form userForm) error { return h.drawUser(c, form, nil) }

func planFields(tier string, quota accounts.Quota) []forms.Field {
	var own string
	if quota.Links != nil {
		own = plans.LinksLimit.Format(*quota.Links)
	}
	return []forms.Field{{Name: "tier", Label: "Tier", Saved: tier}, {Name: "own_quota", Label: "Own quota", Saved: own}}
}

func (h *Handler) setPlan(c echo.Context, form userForm) error {
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	plan := forms.Read(sent, form.typed.Plan.Fields)
	if form.typed.Plan = plan; plan.Untouched() {
		return h.Pages.Unchanged(c, form.path())
	}
	changes := accounts.Changes{CheckPlan: func(tier string, quota accounts.Quota) error { return plan.Check(planFields(tier, quota)) }}
	// Choosing the tier that the user has bought meanwhile must not make a gift of it.
	if plan.Value("tier") != form.user.Tier {
		changes.Tier = plan.Change("tier")
	}
	if typed := plan.Change("own_quota"); typed != nil {
		if changes.Quota, err = accounts.ParseQuota(*typed); err != nil {
			return h.drawUser(c, form, err)
		}
	}
	return h.changeUser(c, form, changes, "Tier and quota saved.")
}

func (h *Handler) suspendUser(c echo.Context, form userForm) error {
	form.typed.Reason = c.FormValue("reason")
	return h.changeUser(c, form, accounts.Changes{
		Suspended: new(true), Reason: form.typed.Reason,
	}, "Suspended. Their links, sessions and keys have stopped.")
}

func (h *Handler) restoreUser(c echo.Context, form userForm) error {
	ctx := c.Request().Context()
	if _, err := h.Accounts.Set(ctx, page.Actor(c), page.FormatID(form.user.ID), accounts.Changes{Suspended: new(false)}); err != nil {
		return h.drawUser(c, form, err)
	}
	remaining, err := h.Blocks.Remaining(ctx, new(blocks.OnOwner(&form.user.User)))
	if err != nil {
		return err
	}
	return h.Pages.Finish(c, form.path(), ui.Success, "Restored. "+cmp.Or(remaining, "Their links and keys are no longer stopped."))
}

func (h *Handler) promoteUser(c echo.Context, form userForm) error {
	if !page.Confirmed(c) {
		return h.askAboutUser(c, form, "Make this user an admin?",
			"They will be able to see and change every account and link, yours included.", "Make admin")
	}
	return h.changeUser(c, form, accounts.Changes{Admin: new(true)}, "This user is now an admin.")
}

func (h *Handler) demoteUser(c echo.Context, form userForm) error {
	if !page.Confirmed(c) {
		return h.askAboutUser(c, form, "Remove this admin?",
			"They lose the console at once, and keep their account and their links.", "Remove admin")
	}
	return h.changeUser(c, form, accounts.Changes{Admin: new(false)}, "This user is no longer an admin.")
}

func (h *Handler) askAboutUser(c echo.Context, form userForm, title, text, confirm string) error {
	return h.Pages.Ask(c, paths.Admin, ui.QuestionView{
		Title: title, Text: text, Items: []string{accounts.Label(&form.user.User)}, Confirm: confirm,
		Cancel: form.path(),
	})
}

func (h *Handler) changeUser(c echo.Context, form userForm, changes accounts.Changes, done string) error {
	user, err := h.Accounts.Set(c.Request().Context(), page.Actor(c), page.FormatID(form.user.ID), changes)
	if err != nil {
		return h.drawUser(c, form, err)
	}
	if user.ID == page.Actor(c).UserID && (!user.Admin || user.SuspendedAt != nil) {
		return c.Redirect(http.StatusSeeOther, "/") // The console is no longer theirs to return to.
	}
	return h.Pages.Finish(c, form.path(), ui.Success, done)
}

// drawUser draws the page with what was typed. If a form failed, cause says why.
func (h *Handler) drawUser(c echo.Context, form userForm, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	view := adminviews.UserPageView{
		Frame: v.Frame, User: userView(v, form.user), Form: form.typed, Problem: refused.Problem, Subject: accounts.Label(&form.user.User),
	}
	if view.Tiers, err = h.tierOptions(c); err != nil {
		return err
	}
	memberships, err := h.Workspaces.Of(c.Request().Context(), form.user.ID)
	if err != nil {
		return err
	}
	view.Support = adminviews.SupportView{LoginLink: form.loginLink, LinkMinutes: int(auth.LoginLinkLifetime.Minutes())}
	for _, workspace := range memberships {
		view.Support.Workspaces = append(view.Support.Workspaces, layout.WorkspaceView(workspace))
	}
	status, err := h.Billing.Status(c.Request().Context(), form.user.ID)
	if err != nil {
		return err
	}
	view.Subscribed = status.Customer.Status != ""
	history, err := h.Admin.AuditLog(c.Request().Context(), page.Actor(c), admin.AuditQuery{
		Subject: view.Subject, Window: paging.Window{Limit: historyEntries},
	})
	if err != nil {
		return err
	}
	view.History = entryViews(v, history.Items)
	return page.Render(c, refused.Status(), adminviews.UserPage(view))
}
