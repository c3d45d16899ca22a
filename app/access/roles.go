package accounts

import (
	"slices"

	"terse/app/fault"
	"terse/models"
)

// Permission is something that a member may do in a workspace.
type Permission string

// The permissions, worded to follow "may".
const (
	ViewLinks       Permission = "see links and statistics"
	EditLinks       Permission = "make and change links"
	ManageWorkspace Permission = "manage members, domains, webhooks and the workspace"
)

// Permissions is the one table of what each role may do.
var Permissions = map[models.Role][]Permission{
	models.RoleOwner:  {ViewLinks, EditLinks, ManageWorkspace},
	models.RoleEditor: {ViewLinks, EditLinks},
	models.RoleViewer: {ViewLinks},
}

// Can reports whether the actor's role has a permission.
func (a Actor) Can(permission Permission) bool {
	return slices.Contains(Permissions[a.Role], permission)
}

// Require refuses an actor whose role lacks a permission.
func (a Actor) Require(permission Permission) error {
	if a.Can(permission) {
		return nil
	}
	return fault.New(fault.Forbidden, "Your role in this workspace is %s, which may not %s. Ask its owner.", a.Role, permission)
}
