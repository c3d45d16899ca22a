// Package audit keeps the log of what admins do, in the console, the API and the command line.
package audit

import (
	"context"

	"terse/models"
)

// Author is who acts as an admin. UserID is nil for the command line.
type Author struct {
	UserID *int64
	Name   string
}

// CommandLine is whoever can run commands on the data.
var CommandLine = Author{Name: "command line"}

type authorKey struct{}

// As marks everything done under the context as an admin's doing.
func As(ctx context.Context, author Author) context.Context {
	return context.WithValue(ctx, authorKey{}, author)
}

// Unattributed ends the effect of As, for work that only starts on the command line, such as serving.
func Unattributed(ctx context.Context) context.Context {
	return context.WithValue(ctx, authorKey{}, nil)
}

// Record logs an action in the transaction that does it, if an admin is its author.
func Record(tx *models.Tx, action, subject, detail string) error {
	author, byAdmin := tx.Statement.Context.Value(authorKey{}).(Author)
	if !byAdmin {
		return nil
	}
	return RecordBy(tx, author, action, subject, detail)
}

// RecordBy logs what admins should know of, although its author need not be one.
func RecordBy(tx *models.Tx, author Author, action, subject, detail string) error {
	return tx.Create(&models.AuditEntry{AuthorID: author.UserID, Author: author.Name, Action: action, Subject: subject, Detail: detail}).Error
}
