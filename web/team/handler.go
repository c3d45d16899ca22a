// Package team serves the dashboard's pages for workspaces, members and invitations.
package team

import (
	"github.com/labstack/echo/v4"

	"terse/app/workspaces"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

const (
	linksPath   = string(views.LinksSection)
	membersPath = string(views.MembersSection)
)

// Handler serves the pages.
type Handler struct {
	Workspaces *workspaces.Service
	Pages      *framed.Pages
	// Switch moves the request's session to a workspace.
	Switch func(c echo.Context, workspaceID int64) error
}

// Mount adds the routes, which are for a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET("/app/workspaces", h.listWorkspaces)
	routes.POST("/app/workspaces", h.createWorkspace)
	routes.POST("/app/workspaces/:id/switch", h.switchWorkspace)
	routes.POST("/app/workspaces/:id/leave", h.leaveWorkspace)
	routes.POST("/app/workspace/name", h.renameWorkspace)
	routes.GET("/app/members", h.listMembers)
	routes.POST("/app/members/:id/role", h.setRole)
	routes.POST("/app/members/:id/remove", h.removeMember)
	routes.POST("/app/members/:id/ownership", h.passOwnership)
	routes.POST("/app/members/invitations", h.invite)
	routes.POST("/app/members/invitations/:id/revoke", h.revokeInvitation)
	routes.GET(workspaces.InvitationPath+":token", h.showInvitation)
	routes.POST(workspaces.InvitationPath+":token", h.acceptInvitation)
}
