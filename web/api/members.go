package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/workspaces"
	"terse/models"
)

var teamTag = []string{"Team"}

// Member is someone in the key's workspace.
type Member struct {
	UserID   int64       `json:"user_id"`
	Email    string      `json:"email"`
	Verified bool        `json:"email_verified" doc:"If false, the address is only what the user's provider displays."`
	Name     string      `json:"name"`
	Role     models.Role `json:"role" enum:"owner,editor,viewer"`
	JoinedAt *time.Time  `json:"joined_at" doc:"It is null for the owner."`
}

// MemberList is everyone in a workspace.
type MemberList struct {
	Items []Member `json:"items" nullable:"false"`
}

// MemberID is the part of a request that says which member is meant.
type MemberID struct {
	UserID int64 `path:"user_id"`
}

// RoleChange is a member's new role.
type RoleChange struct {
	Role models.Role `json:"role" enum:"editor,viewer"`
}

// WorkspaceChange is a workspace's new name.
type WorkspaceChange struct {
	Name string `json:"name" example:"Marketing"`
}

func memberOf(person workspaces.Person) Member {
	return Member{
		UserID: person.UserID, Email: person.Email, Verified: person.EmailKey != nil, Name: person.Name,
		Role: person.Role, JoinedAt: optionalUTC(person.JoinedAt),
	}
}

func (h *Handler) mountMembers() {
	const path = "/v1/members/{user_id}"
	operation(h, huma.Operation{
		OperationID: "renameWorkspace", Method: http.MethodPatch, Path: "/v1/workspace", Summary: "Rename the workspace", Tags: teamTag,
	}, func(c call, in *struct{ Body WorkspaceChange }) (*struct{}, error) {
		return nil, h.Workspaces.Rename(c, c.actor, in.Body.Name, nil)
	})
	operation(h, huma.Operation{
		OperationID: "listMembers", Method: http.MethodGet, Path: "/v1/members", Summary: "List the owner and the members", Tags: teamTag,
	}, h.listMembers)
	operation(h, huma.Operation{
		OperationID: "setRole", Method: http.MethodPatch, Path: path, Summary: "Change a member's role", Tags: teamTag,
	}, h.setRole)
	operation(h, huma.Operation{
		OperationID: "removeMember", Method: http.MethodDelete, Path: path, Summary: "Remove a member", Tags: teamTag,
		Description: "Their access and their keys for the workspace end at once. Their links stay.",
	}, func(c call, in *MemberID) (*struct{}, error) { return nil, h.Workspaces.Remove(c, c.actor, in.UserID) })
	operation(h, huma.Operation{
		OperationID: "passOwnership", Method: http.MethodPost, Path: path + "/ownership", Summary: "Make a member the owner", Tags: teamTag,
		Description: "The live links must fit the new owner's quota, and take their tier's lifetime. " +
			"Click detail older than that tier keeps is erased after 30 days, open invitations end, and webhooks are turned off. " +
			"The former owner becomes an editor.",
	}, func(c call, in *MemberID) (*struct{}, error) {
		return nil, h.Workspaces.PassOwnership(c, c.actor, in.UserID)
	})
}

func (h *Handler) listMembers(c call, _ *struct{}) (*struct{ Body MemberList }, error) {
	people, err := h.Workspaces.People(c, c.actor)
	list := MemberList{Items: make([]Member, len(people))}
	for i, person := range people {
		list.Items[i] = memberOf(person)
	}
	return &struct{ Body MemberList }{list}, err
}

func (h *Handler) setRole(c call, in *struct {
	MemberID
	Body RoleChange
},
) (*struct{ Body Member }, error) {
	person, err := h.Workspaces.SetRole(c, c.actor, in.UserID, in.Body.Role)
	return &struct{ Body Member }{memberOf(person)}, err
}
