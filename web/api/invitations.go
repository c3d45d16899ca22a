package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/models"
)

// NewInvitation says whom to invite.
type NewInvitation struct {
	Email string      `json:"email,omitempty" doc:"Where to send it, if the server has SMTP. Anyone who has the URL can accept."`
	Role  models.Role `json:"role" enum:"editor,viewer"`
}

// Invitation is one that can still be accepted.
type Invitation struct {
	ID        int64       `json:"id"`
	Email     string      `json:"email"`
	Role      models.Role `json:"role" enum:"editor,viewer"`
	ExpiresAt time.Time   `json:"expires_at"`
}

// IssuedInvitation is an invitation that has just been made.
type IssuedInvitation struct {
	Invitation
	URL    string `json:"url" doc:"It works once, and is not shown again. The mail has another link, which alone confirms the address."`
	Mailed bool   `json:"mailed"`
}

// InvitationList is a workspace's open invitations.
type InvitationList struct {
	Items []Invitation `json:"items" nullable:"false"`
}

// InvitationID is the part of a request that says which invitation is meant.
type InvitationID struct {
	ID int64 `path:"id"`
}

func invitationOf(record models.Invitation) Invitation {
	return Invitation{ID: record.ID, Email: record.Email, Role: record.Role, ExpiresAt: record.ExpiresAt.UTC()}
}

func (h *Handler) mountInvitations() {
	const path = "/v1/invitations"
	operation(h, huma.Operation{
		OperationID: "invite", Method: http.MethodPost, Path: path, Summary: "Invite someone", Tags: teamTag, DefaultStatus: http.StatusCreated,
	}, func(c call, in *struct{ Body NewInvitation }) (*struct{ Body IssuedInvitation }, error) {
		issued, err := h.Workspaces.Invite(c, c.actor, in.Body.Email, in.Body.Role)
		return &struct{ Body IssuedInvitation }{IssuedInvitation{invitationOf(issued.Invitation), issued.URL, issued.Mailed}}, err
	})
	operation(h, huma.Operation{
		OperationID: "listInvitations", Method: http.MethodGet, Path: path, Summary: "List open invitations", Tags: teamTag,
	}, func(c call, _ *struct{}) (*struct{ Body InvitationList }, error) {
		open, err := h.Workspaces.Invitations(c, c.actor)
		list := InvitationList{Items: make([]Invitation, len(open))}
		for i, record := range open {
			list.Items[i] = invitationOf(record)
		}
		return &struct{ Body InvitationList }{list}, err
	})
	operation(h, huma.Operation{
		OperationID: "revokeInvitation", Method: http.MethodDelete, Path: path + "/{id}", Summary: "Revoke an invitation", Tags: teamTag,
	}, func(c call, in *InvitationID) (*struct{}, error) { return nil, h.Workspaces.Revoke(c, c.actor, in.ID) })
}
