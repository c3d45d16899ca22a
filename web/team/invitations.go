package team

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/models"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

// invite answers with the page, not a redirect, so that the token is never in a cookie.
func (h *Handler) invite(c echo.Context) error {
	view := views.MembersView{Role: models.Role(c.FormValue("role"))}
	issued, err := h.Workspaces.Invite(c.Request().Context(), page.Actor(c), c.FormValue("email"), view.Role)
	if err == nil {
		view.Issued = &issued
	} else {
		view.Email = c.FormValue("email")
	}
	return h.drawMembers(c, view, err)
}

func (h *Handler) revokeInvitation(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	invitation, err := h.Workspaces.Invitation(ctx, actor, framed.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	if !framed.Confirmed(c) {
		return h.Pages.Ask(c, views.MembersSection, views.QuestionView{
			Title: "Revoke this invitation?", Text: "Its link stops working at once.", Items: []string{views.Invitee(invitation.Email)}, Confirm: "Revoke",
		})
	}
	if err := h.Workspaces.Revoke(ctx, actor, invitation.ID); err != nil {
		return err
	}
	return h.Pages.Finish(c, membersPath, views.Success, "Invitation revoked.")
}

func (h *Handler) showInvitation(c echo.Context) error {
	actor := page.Actor(c)
	offer, err := h.Workspaces.Offer(c.Request().Context(), actor.UserID, c.Param("token"))
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, views.InvitationPage(offer, actor.Email, page.CSRF(c)))
}

func (h *Handler) acceptInvitation(c echo.Context) error {
	offer, err := h.Workspaces.Accept(c.Request().Context(), page.Actor(c).UserID, c.Param("token"))
	if err != nil {
		return err
	}
	if err := h.Switch(c, offer.WorkspaceID); err != nil {
		return err
	}
	return h.Pages.Finish(c, linksPath, views.Success, "You are in "+offer.Workspace+".")
}
