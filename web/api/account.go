package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"
)

// Account is the key's user, with the plan of the key's workspace.
type Account struct {
	Email    string `json:"email"`
	Tier     string `json:"tier" example:"free"`
	URLCount int    `json:"url_count" doc:"Links that count against the quota."`
	URLLimit int    `json:"url_limit"`
}

func (h *Handler) mountAccount() {
	operation(h, huma.Operation{
		OperationID: "getAccount", Method: http.MethodGet, Path: "/v1/me", Summary: "Get the account and its quota", Tags: []string{"Account"},
	}, func(c call, _ *struct{}) (*struct{ Body Account }, error) {
		plan, err := h.Plans.Of(c, c.actor.WorkspaceID)
		return &struct{ Body Account }{Account{Email: c.actor.Email, Tier: plan.Tier.Name, URLCount: plan.Used, URLLimit: plan.Limit}}, err
	})
}
