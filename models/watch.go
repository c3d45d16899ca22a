package models

import "time"

// WatchedSite paces the requests to one site. ID is a hash of its name.
type WatchedSite struct {
	ID int64 `gorm:"primaryKey;autoIncrement:false"`
	// DueAt is when the first of its pages is due, but never before RestsUntil.
	DueAt      time.Time
	RestsUntil time.Time
}

// WatchedPage is what is known of one of a link's destinations.
type WatchedPage struct {
	LinkID int64 `gorm:"primaryKey;autoIncrement:false"`
	// Alternate is 0 for the link's own destination, and otherwise a hash of the address.
	Alternate   int64 `gorm:"primaryKey;autoIncrement:false"`
	WorkspaceID int64
	SiteID      int64
	// Destination is the address that the rest is about. The link may have been given another since.
	Destination string
	// WantsTitle is set until the page has been read once, so that a title which the owner clears stays empty.
	WantsTitle bool
	DueAt      time.Time
	CheckedAt  *time.Time
	// Outcome is the last check's, in words for the owner.
	Outcome string
	// Failures counts the failed checks in a row.
	Failures     int
	FailingSince *time.Time
	Dead         bool
	// Told says that the owner has had a notice of this death.
	Told bool
}
