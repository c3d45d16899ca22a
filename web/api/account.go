package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/models"
)

// Account is the key's user, with the plan of the key's workspace.
type Account struct {
	Email     string      `json:"email"`
	Tier      string      `json:"tier" example:"free"`
	URLCount  int         `json:"url_count" doc:"Links that count against the quota."`
	URLLimit  int         `json:"url_limit"`
	UserID    int64       `json:"user_id"`
	Workspace Workspace   `json:"workspace"`
	Role      models.Role `json:"role" enum:"owner,editor,viewer"`
	ReadOnly  bool        `json:"read_only" doc:"Whether the key may only read."`
}

// Workspace is the one that a key works in. Its owner's tier and quota apply.
type Workspace struct {
	ID   int64  `json:"id"`
	Name string `json:"name" example:"Personal"`
}

func (h *Handler) mountAccount() {
	operation(h, huma.Operation{
		OperationID: "getAccount", Method: http.MethodGet, Path: "/v1/me", Summary: "Get the account and its quota", Tags: []string{"Account"},
	}, func(c call, _ *struct{}) (*struct{ Body Account }, error) {
		plan, err := h.Plans.Of(c, c.actor.WorkspaceID)
		return &struct{ Body Account }{Account{
			Email: c.actor.Email, Tier: plan.Tier.Name, URLCount: plan.Used, URLLimit: plan.Limit,
			UserID: c.actor.UserID, Workspace: Workspace{ID: c.actor.WorkspaceID, Name: c.actor.WorkspaceName}, Role: c.actor.Role,
			ReadOnly: c.actor.ReadOnly,
		}}, err
	})
}
