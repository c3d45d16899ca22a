package access

import (
	"slices"

	"terse/internal/fault"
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

// NoAccount is the role in which callers with no account use the pool that they share. No member has it.
const NoAccount models.Role = "anonymous"

// Permissions is the one table of what each role may do.
var Permissions = map[models.Role][]Permission{
	models.RoleOwner:  {ViewLinks, EditLinks, ManageWorkspace},
	models.RoleEditor: {ViewLinks, EditLinks},
	models.RoleViewer: {ViewLinks},
	NoAccount:         {EditLinks},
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

// RequireWrite is Require for a change, which no read-only key may make.
func (a Actor) RequireWrite(permission Permission) error {
	if a.ReadOnly {
		return a.errReadOnly()
	}
	return a.Require(permission)
}

// RequireOwnWrite is for a change to the user's own account, which every role may make.
func (a Actor) RequireOwnWrite() error { return a.RequireWrite(ViewLinks) }

func (a Actor) errReadOnly() error {
	if a.Looking {
		return fault.New(fault.Forbidden, "You are looking at “%s” as an admin, and can change nothing. Stop looking first.", a.WorkspaceName)
	}
	return fault.New(fault.Forbidden, "This API key is read-only. To change something, make a key that may write in Settings.")
}
