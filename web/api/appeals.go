package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/moderation"
	"terse/internal/fault"
)

// NewAppeal says why a link should come back.
type NewAppeal struct {
	Words string `json:"words"`
}

type oneAppeal struct{ Body *moderation.Appeal }

func (h *Handler) mountAppeals() {
	const path = "/v1/urls/{code}/appeal"
	tags := []string{"Appeals"}
	operation(h, huma.Operation{
		OperationID: "appeal", Method: http.MethodPost, Path: path, Summary: "Appeal against a link's block", Tags: tags,
		DefaultStatus: http.StatusCreated, Errors: []int{http.StatusNotFound, http.StatusConflict},
	}, h.appeal)
	operation(h, huma.Operation{
		OperationID: "getAppeal", Method: http.MethodGet, Path: path, Summary: "Get a link's latest appeal",
		Tags: tags, Errors: []int{http.StatusNotFound},
	}, h.latestAppeal)
}

func (h *Handler) appeal(c call, in *struct {
	LinkName
	Body NewAppeal
},
) (*oneAppeal, error) {
	link, err := h.find(c, &in.LinkName)
	if err != nil {
		return nil, err
	}
	appeal, err := h.Moderation.Appeal(c, c.actor, link.ID, in.Body.Words)
	return &oneAppeal{Body: appeal}, err
}

func (h *Handler) latestAppeal(c call, in *LinkName) (*oneAppeal, error) {
	link, err := h.find(c, in)
	if err != nil {
		return nil, err
	}
	status, err := h.Moderation.BlockStatusOf(c, c.actor, link.ID)
	if err == nil && status.Appeal == nil {
		err = fault.New(fault.NotFound, "This link has no appeal.")
	}
	return &oneAppeal{Body: status.Appeal}, err
}
