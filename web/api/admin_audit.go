package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/admin"
	"terse/internal/paging"
	"terse/models"
)

// AuditEntry is one thing that an admin did.
type AuditEntry struct {
	ID        int64     `json:"id"`
	AuthorID  *int64    `json:"author_id" doc:"Null for the command line."`
	Author    string    `json:"author"`
	Action    string    `json:"action" example:"suspend user"`
	Subject   string    `json:"subject"`
	Detail    string    `json:"detail"`
	CreatedAt time.Time `json:"created_at"`
}

// AuditQuery narrows the audit log.
type AuditQuery struct {
	Search  string `query:"q" doc:"Part of the author, subject or detail."`
	Action  string `query:"action"`
	Author  string `query:"author"`
	Subject string `query:"subject"`
	PageWindow
}

func (h *Handler) mountAdminAudit() {
	operation(h, huma.Operation{
		OperationID: "listAuditEntries", Method: http.MethodGet, Path: adminPath + "/audit",
		Summary: "Read the audit log, newest first", Tags: adminSiteTag,
	}, func(c call, in *AuditQuery) (*struct{ Body PageOf[AuditEntry] }, error) {
		found, err := h.Admin.AuditLog(c, c.actor, admin.AuditQuery{
			Search: in.Search, Action: in.Action, Author: in.Author, Subject: in.Subject, Window: paging.Window(in.PageWindow),
		})
		return pageBody(found, func(entry models.AuditEntry) AuditEntry { return AuditEntry(entry) }), err
	})
}

var adminSiteTag = []string{"Admin: overview and audit log"}
