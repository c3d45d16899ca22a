package team

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"terse/internal/forms"
	"terse/models"
	"terse/paths"
	teamviews "terse/views/team"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) listWorkspaces(c echo.Context) error { return h.drawWorkspaces(c, "", nil) }

func (h *Handler) drawWorkspaces(c echo.Context, typedName string, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Workspaces)
	if err != nil {
		return err
	}
	return page.Render(c, refused.Status(), teamviews.WorkspacesPage(teamviews.WorkspacesView{
		Frame: v.Frame, Name: typedName, Problem: refused.Problem,
	}))
}

func (h *Handler) createWorkspace(c echo.Context) error {
	workspace, err := h.Workspaces.Create(c.Request().Context(), page.Actor(c), c.FormValue("name"))
	if err != nil {
		return h.drawWorkspaces(c, c.FormValue("name"), err)
	}
	if err := h.Switch(c, workspace.ID); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Links, ui.Success, "You are in your new workspace, "+workspace.Name+".")
}

func (h *Handler) switchWorkspace(c echo.Context) error {
	workspace, err := h.Workspaces.Find(c.Request().Context(), page.Actor(c).UserID, page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	if err := h.Switch(c, workspace.ID); err != nil {
		return err
	}
	if link := page.ParseID(c.FormValue("link")); link > 0 {
		return c.Redirect(http.StatusSeeOther, paths.Link(link))
	}
	if proposed, err := url.ParseQuery(c.FormValue("new")); err == nil && len(proposed) > 0 {
		return c.Redirect(http.StatusSeeOther, paths.NewLink+"?"+proposed.Encode())
	}
	if report, err := url.ParseQuery(c.FormValue("report")); err == nil && len(report) > 0 {
		return c.Redirect(http.StatusSeeOther, paths.Analytics+"?"+report.Encode())
	}
	return c.Redirect(http.StatusSeeOther, paths.Links)
}

func (h *Handler) leaveWorkspace(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	workspace, err := h.Workspaces.Find(ctx, actor.UserID, page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	if !page.Confirmed(c) && workspace.Role != models.RoleOwner {
		return h.Pages.Ask(c, paths.Workspaces, ui.QuestionView{
			Title: "Leave this workspace?", Items: []string{workspace.Name}, Confirm: "Leave",
			Text: "Your API keys for it and the statistics that you shared end at once, and the links that you made stay. " +
				"Coming back takes a new invitation.",
		})
	}
	if err := h.Workspaces.Leave(ctx, actor, workspace.ID); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Workspaces, ui.Success, "You have left "+workspace.Name+".")
}

func nameFields(name string) []forms.Field {
	return []forms.Field{{Name: "name", Label: "Workspace name", Saved: name}}
}

func (h *Handler) renameWorkspace(c echo.Context) error {
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, nameFields(page.Actor(c).WorkspaceName))
	if form.Untouched() {
		return h.Pages.Unchanged(c, paths.Members)
	}
	check := func(current string) error { return form.Check(nameFields(current)) }
	if err := h.Workspaces.Rename(c.Request().Context(), page.Actor(c), form.Value("name"), check); err != nil {
		return h.drawMembers(c, teamviews.MembersView{Rename: form}, err)
	}
	return h.Pages.Finish(c, paths.Members, ui.Success, "Workspace renamed.")
}
