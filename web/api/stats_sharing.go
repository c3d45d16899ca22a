package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/internal/fault"
	"terse/paths"
)

// SharedStats is a link's read-only statistics page.
type SharedStats struct {
	URL string `json:"url" doc:"Anyone who has this address can open the page."`
}

type shareAnswer struct {
	Status int
	Body   SharedStats
}

func (h *Handler) mountStatsSharing() {
	const path = "/v1/urls/{code}/share"
	operation(h, huma.Operation{
		OperationID: "shareLinkStats", Method: http.MethodPost, Path: path, Summary: "Share a link's statistics", Tags: statsTag,
		DefaultStatus: http.StatusCreated, Responses: alreadyThere[SharedStats](h, "They were already shared, at this address."),
	}, h.share)
	operation(h, huma.Operation{
		OperationID: "getLinkShare", Method: http.MethodGet, Path: path, Summary: "Get the address of a link's shared statistics", Tags: statsTag,
		Description: "The answer is 404 while they are not shared.",
	}, h.getShare)
	operation(h, huma.Operation{
		OperationID: "unshareLinkStats", Method: http.MethodDelete, Path: path, Summary: "Stop sharing a link's statistics", Tags: statsTag,
		Description: "The address never works again. Sharing later makes a new one.",
	}, h.unshare)
}

func (h *Handler) share(c call, in *LinkName) (*shareAnswer, error) {
	link, err := h.linkScope(c, in)
	if err != nil {
		return nil, err
	}
	token, created, err := h.Analytics.Share(c, c.actor, link.LinkID)
	return h.shareAnswer(statusOf(created), token), err
}

func (h *Handler) getShare(c call, in *LinkName) (*shareAnswer, error) {
	link, err := h.linkScope(c, in)
	if err != nil {
		return nil, err
	}
	token, err := h.Analytics.ShareToken(c, link)
	if err == nil && token == "" {
		err = fault.New(fault.NotFound, "This link's statistics are not shared.")
	}
	return h.shareAnswer(http.StatusOK, token), err
}

func (h *Handler) unshare(c call, in *LinkName) (*struct{}, error) {
	link, err := h.linkScope(c, in)
	if err != nil {
		return nil, err
	}
	return nil, h.Analytics.Unshare(c, c.actor, link.LinkID)
}

func (h *Handler) shareAnswer(status int, token string) *shareAnswer {
	return &shareAnswer{Status: status, Body: SharedStats{URL: h.BaseURL + paths.SharedStats(token)}}
}
