package admin

import (
	"cmp"
	"context"

	"terse/app/access"
	"terse/internal/paging"
	"terse/models"
)

// AuditQuery narrows the log. Search matches part of the author, subject or detail; the rest match whole.
type AuditQuery struct {
	Search, Action, Author, Subject string
	paging.Window
}

// AuditLog returns a page of entries, newest first. Nothing changes or deletes an entry.
func (s *Service) AuditLog(ctx context.Context, actor access.Actor, query AuditQuery) (page paging.Page[models.AuditEntry], err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return page, err
	}
	err = paging.CheckText("q", query.Search)
	entries := paging.Containing(s.db.Read(ctx), query.Search, "author", "subject", "detail")
	for _, filter := range []struct{ column, value string }{{"action", query.Action}, {"author", query.Author}, {"subject", query.Subject}} {
		if filter.value != "" {
			entries, err = entries.Where(filter.column+" = ?", filter.value), cmp.Or(err, paging.CheckText(filter.column, filter.value))
		}
	}
	if err != nil {
		return page, err
	}
	return paging.Read(entries, "id", query.Window, func(entry models.AuditEntry) int64 { return entry.ID })
}

// AuditChoices lists the actions and the authors that are in the log, in alphabetical order.
func (s *Service) AuditChoices(ctx context.Context, actor access.Actor) (actions, authors []string, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return nil, nil, err
	}
	distinct := func(column string, into *[]string) error {
		return s.db.Read(ctx).Model(&models.AuditEntry{}).Distinct().Order(column).Pluck(column, into).Error
	}
	err = cmp.Or(distinct("action", &actions), distinct("author", &authors))
	return actions, authors, err
}
