package audit

import (
	"cmp"
	"context"

	"terse/app/listing"
	"terse/models"
)

// Log reads what Record wrote. Nothing changes or deletes an entry.
type Log struct{ DB *models.DB }

// Query narrows the log. Search matches part of the author, subject or detail; the rest match whole.
type Query struct {
	Search, Action, Author, Subject string
	listing.Window
}

// List returns a page of entries, newest first.
func (l Log) List(ctx context.Context, query Query) (listing.Page[models.AuditEntry], error) {
	err := listing.CheckText("q", query.Search)
	entries := listing.Containing(l.DB.Read(ctx), query.Search, "author", "subject", "detail")
	for _, filter := range []struct{ column, value string }{{"action", query.Action}, {"author", query.Author}, {"subject", query.Subject}} {
		if filter.value != "" {
			entries, err = entries.Where(filter.column+" = ?", filter.value), cmp.Or(err, listing.CheckText(filter.column, filter.value))
		}
	}
	if err != nil {
		return listing.Page[models.AuditEntry]{}, err
	}
	return listing.Read(entries, "id", query.Window, func(entry models.AuditEntry) int64 { return entry.ID })
}

// Choices lists the actions and the authors that are in the log, in alphabetical order.
func (l Log) Choices(ctx context.Context) (actions, authors []string, err error) {
	distinct := func(column string, into *[]string) error {
		return l.DB.Read(ctx).Model(&models.AuditEntry{}).Distinct().Order(column).Pluck(column, into).Error
	}
	err = cmp.Or(distinct("action", &actions), distinct("author", &authors))
	return actions, authors, err
}
