package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/models"
	"terse/paths"
)

// NewSharedReport says whose report to share.
type NewSharedReport struct {
	Kind string `json:"kind" enum:"tag,utm_campaign"`
	Name string `json:"name" example:"spring"`
}

// SharedReport is the read-only page of a tag or a campaign.
type SharedReport struct {
	ID int64 `json:"id"`
	NewSharedReport
	SharedStats
	CreatedAt time.Time `json:"created_at"`
}

// SharedReports is all of a workspace's.
type SharedReports struct {
	Items []SharedReport `json:"items" nullable:"false"`
}

type sharedReportAnswer struct {
	Status int
	Body   SharedReport
}

func (h *Handler) mountReportSharing() {
	const path = "/v1/stats/shares"
	operation(h, huma.Operation{
		OperationID: "shareReport", Method: http.MethodPost, Path: path, Summary: "Share the report of a tag or a campaign", Tags: statsTag,
		Description:   "The page shows the clicks, conversions and revenue of the links that have it, now or later.",
		DefaultStatus: http.StatusCreated, Responses: alreadyThere[SharedReport](h, "It was already shared, at this address."),
	}, func(c call, in *struct{ Body NewSharedReport }) (*sharedReportAnswer, error) {
		share, created, err := h.Analytics.ShareGroup(c, c.actor, in.Body.Kind, in.Body.Name)
		return &sharedReportAnswer{Status: statusOf(created), Body: h.sharedReport(share)}, err
	})
	operation(h, huma.Operation{
		OperationID: "listSharedReports", Method: http.MethodGet, Path: path, Summary: "List the shared reports", Tags: statsTag,
	}, func(c call, _ *struct{}) (*struct{ Body SharedReports }, error) {
		shares, err := h.Analytics.GroupShares(c, c.actor.WorkspaceID)
		list := SharedReports{Items: make([]SharedReport, len(shares))}
		for i, share := range shares {
			list.Items[i] = h.sharedReport(share)
		}
		return &struct{ Body SharedReports }{list}, err
	})
	operation(h, huma.Operation{
		OperationID: "unshareReport", Method: http.MethodDelete, Path: path + "/{id}", Summary: "Stop sharing a report", Tags: statsTag,
		Description: "The address never works again. Sharing later makes a new one.",
	}, func(c call, in *Numbered) (*struct{}, error) {
		return nil, h.Analytics.UnshareGroup(c, c.actor, in.ID)
	})
}

func (h *Handler) sharedReport(share models.ReportShare) SharedReport {
	return SharedReport{
		ID: share.ID, NewSharedReport: NewSharedReport{Kind: share.Kind, Name: share.Name},
		SharedStats: SharedStats{URL: h.BaseURL + paths.SharedStats(share.Token)}, CreatedAt: share.CreatedAt.UTC(),
	}
}
