package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/internal/nullable"
	"terse/models"
)

// LinkEdit is one entry of a link's history.
type LinkEdit struct {
	ID      *int64               `json:"id" doc:"Null for the last entry, which is the making of the link."`
	At      time.Time            `json:"at"`
	By      string               `json:"by"`
	Changes []models.FieldChange `json:"changes" nullable:"false"`
}

// LinkHistory is a link's last hundred edits, newest first.
type LinkHistory struct {
	Items []LinkEdit `json:"items" nullable:"false"`
}

func (h *Handler) mountHistory() {
	operation(h, huma.Operation{
		OperationID: "getLinkHistory", Method: http.MethodGet, Path: "/v1/urls/{code}/history",
		Summary: "See who changed a link, and how", Tags: linksTag,
	}, h.history)
	operation(h, huma.Operation{
		OperationID: "restoreDestination", Method: http.MethodPost, Path: "/v1/urls/{code}/history/{id}/restore", Tags: linksTag,
		Summary: "Restore the destination that an edit replaced", Description: "It is checked again, like any new destination.",
	}, h.restore)
}

func (h *Handler) history(c call, in *LinkName) (*struct{ Body LinkHistory }, error) {
	link, err := h.find(c, in)
	if err != nil {
		return nil, err
	}
	edits, err := h.Links.History(c, link)
	answer := &struct{ Body LinkHistory }{}
	for _, edit := range edits {
		answer.Body.Items = append(answer.Body.Items, LinkEdit{ID: nullable.Of(edit.ID), At: edit.At.UTC(), By: edit.By, Changes: edit.Changes})
	}
	return answer, err
}

func (h *Handler) restore(c call, in *struct {
	LinkName
	Numbered
},
) (*oneLink, error) {
	link, err := h.find(c, &in.LinkName)
	if err != nil {
		return nil, err
	}
	patch, err := h.Links.Restoring(c, link, in.ID)
	if err != nil {
		return nil, err
	}
	return answerWith(h.Links.Update(c, c.actor, link.ID, patch))
}
