// Package team serves the dashboard's pages for workspaces, members and invitations.
package team

import (
	"github.com/labstack/echo/v4"

	"terse/app/workspaces"
	"terse/paths"
	"terse/web/layout"
	"terse/web/page"
)

// Handler serves the pages.
type Handler struct {
	Workspaces *workspaces.Service
	Pages      *layout.Pages
	// Switch moves the request's session to a workspace.
	Switch func(c echo.Context, workspaceID int64) error
}

// Mount adds the routes, which are for a signed-in user.
func (h *Handler) Mount(routes page.Routes) {
	routes.GET(paths.Workspaces, h.listWorkspaces)
	routes.POST(paths.Workspaces, h.createWorkspace)
	routes.POST(paths.Workspaces+"/:id/switch", h.switchWorkspace)
	routes.POST(paths.Workspaces+"/:id/leave", h.leaveWorkspace)
	routes.POST(paths.WorkspaceName, h.renameWorkspace)
	routes.GET(paths.Members, h.listMembers)
	routes.POST(paths.Members+"/:id/role", h.setRole)
	routes.POST(paths.Members+"/:id/remove", h.removeMember)
	routes.POST(paths.Members+"/:id/ownership", h.passOwnership)
	routes.POST(paths.MemberInvitations, h.invite)
	routes.POST(paths.MemberInvitations+"/:id/revoke", h.revokeInvitation)
}

// MountInvitation adds the page at which a signed-in user accepts. Its guard answers those who are signed out.
func (h *Handler) MountInvitation(routes page.Routes) {
	routes.GET(paths.Invitation(":token"), h.showInvitation)
	routes.POST(paths.Invitation(":token"), h.acceptInvitation)
}
