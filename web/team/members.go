package team

import (
	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/app/workspaces"
	"terse/internal/forms"
	"terse/models"
	"terse/paths"
	teamviews "terse/views/team"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) listMembers(c echo.Context) error {
	return h.drawMembers(c, teamviews.MembersView{}, nil)
}

// drawMembers completes a view that holds what was typed. If a form failed, cause says why.
func (h *Handler) drawMembers(c echo.Context, view teamviews.MembersView, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Members)
	if err != nil {
		return err
	}
	people, err := h.Workspaces.People(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	for _, person := range people {
		view.People = append(view.People, personView(v, person))
	}
	if v.Can(access.ManageWorkspace) {
		open, err := h.Workspaces.Invitations(c.Request().Context(), v.Actor)
		if err != nil {
			return err
		}
		for _, invitation := range open {
			view.Invitations = append(view.Invitations, teamviews.InvitationView{
				ID: invitation.ID, Email: invitation.Email, Role: string(invitation.Role), Expires: v.Moment(invitation.ExpiresAt),
			})
		}
	}
	if view.Rename == nil {
		view.Rename = forms.New(nameFields(v.WorkspaceName))
	}
	view.Frame, view.Problem, view.Roles = v.Frame, refused.Problem, invitedRoles
	view.Limit, view.Mails = layout.Limit(v.Plan.Tier.MaxMembers), h.Workspaces.Mails()
	return page.Render(c, refused.Status(), teamviews.MembersPage(view))
}

func personView(v layout.Viewer, person workspaces.Person) teamviews.PersonView {
	other := models.RoleEditor
	if person.Role == models.RoleEditor {
		other = models.RoleViewer
	}
	return teamviews.PersonView{
		UserID: person.UserID, Label: person.Label(), Name: person.Name, Role: string(person.Role), OtherRole: string(other),
		Joined: v.OptionalMoment(person.JoinedAt), You: person.UserID == v.UserID,
	}
}

func (h *Handler) setRole(c echo.Context) error {
	person, err := h.Workspaces.SetRole(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id")), models.Role(c.FormValue("role")))
	if err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Members, ui.Success, person.Label()+" now has the role of "+string(person.Role)+".")
}

func (h *Handler) removeMember(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	person, err := h.Workspaces.Member(ctx, actor, page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	if !page.Confirmed(c) {
		return h.Pages.Ask(c, paths.Members, ui.QuestionView{
			Title: "Remove this member from " + actor.WorkspaceName + "?", Items: []string{person.Label()}, Confirm: "Remove",
			Text: "Their access, their API keys for it and the statistics that they shared end at once. The links that they made stay.",
		})
	}
	if err := h.Workspaces.Remove(ctx, actor, person.UserID); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Members, ui.Success, person.Label()+" has been removed.")
}

func (h *Handler) passOwnership(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	heir, err := h.Workspaces.Member(ctx, actor, page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	if !page.Confirmed(c) {
		return h.Pages.Ask(c, paths.Members, ui.QuestionView{
			Title: "Pass " + actor.WorkspaceName + " to this member?", Items: []string{heir.Label()}, Confirm: "Pass ownership",
			Text: "Its links will count against their quota and take their tier’s lifetime, which may be shorter. " +
				"Click detail older than their tier keeps is erased after 30 days, open invitations end, and webhooks are turned off. " +
				"You become an editor, and only they can pass it back.",
		})
	}
	if err := h.Workspaces.PassOwnership(ctx, actor, heir.UserID); err != nil {
		return h.drawMembers(c, teamviews.MembersView{}, err)
	}
	return h.Pages.Finish(c, paths.Members, ui.Success, heir.Label()+" now owns this workspace.")
}
