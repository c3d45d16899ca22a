package models

import "time"

// AuditEntry is one thing that an admin did.
type AuditEntry struct {
	ID int64
	// AuthorID is nil for the command line. Author is kept as text, since accounts can be deleted.
	AuthorID  *int64
	Author    string
	Action    string
	Subject   string
	Detail    string
	CreatedAt time.Time
}

// Notice tells a user what has happened to their links.
type Notice struct {
	ID     int64
	UserID int64
	Title  string
	Body   string
	// Path is the dashboard page that has the rest.
	Path      string
	CreatedAt time.Time
	ReadAt    *time.Time
	MailedAt  *time.Time
	// MailAfter puts off the next try, after a failure.
	MailAfter *time.Time
}

// MailFailure is the latest message of one kind that could not be sent to an address.
type MailFailure struct {
	Recipient string `gorm:"primaryKey"`
	Kind      string `gorm:"primaryKey"`
	Reason    string
	FailedAt  time.Time
}
