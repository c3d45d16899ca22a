package team

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/workspaces"
	"terse/models"
	"terse/paths"
	teamviews "terse/views/team"
	"terse/views/ui"
	"terse/web/page"
)

var invitedRoles = []ui.Option{{Value: string(models.RoleEditor), Label: "Editor"}, {Value: string(models.RoleViewer), Label: "Viewer"}}

// invite answers with the page, not a redirect, so that the token is never in a cookie.
func (h *Handler) invite(c echo.Context) error {
	view := teamviews.MembersView{Role: c.FormValue("role")}
	issued, err := h.Workspaces.Invite(c.Request().Context(), page.Actor(c), c.FormValue("email"), models.Role(view.Role))
	if err == nil {
		view.Issued = &teamviews.IssuedView{Email: issued.Email, URL: issued.URL, Mailed: issued.Mailed, Days: workspaces.InvitationDays}
	} else {
		view.Email = c.FormValue("email")
	}
	return h.drawMembers(c, view, err)
}

func (h *Handler) revokeInvitation(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	invitation, err := h.Workspaces.Invitation(ctx, actor, page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	if !page.Confirmed(c) {
		return h.Pages.Ask(c, paths.Members, ui.QuestionView{
			Title: "Revoke this invitation?", Text: "Its link stops working at once.", Items: []string{
				teamviews.Invitee(invitation.Email),
			}, Confirm: "Revoke",
		})
	}
	if err := h.Workspaces.Revoke(ctx, actor, invitation.ID); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Members, ui.Success, "Invitation revoked.")
}

func (h *Handler) showInvitation(c echo.Context) error {
	actor := page.Actor(c)
	offer, err := h.Workspaces.Offer(c.Request().Context(), actor.UserID, c.Param("token"))
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, teamviews.InvitationPage(teamviews.OfferView{
		CSRF: page.CSRF(c), Account: actor.Email, Workspace: offer.Workspace, Owner: offer.Owner.Label(),
		CanEdit: offer.Role == models.RoleEditor, Belongs: offer.Belongs,
	}))
}

func (h *Handler) acceptInvitation(c echo.Context) error {
	offer, err := h.Workspaces.Accept(c.Request().Context(), page.Actor(c), c.Param("token"))
	if err != nil {
		return err
	}
	if err := h.Switch(c, offer.WorkspaceID); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Links, ui.Success, "You are in "+offer.Workspace+".")
}
