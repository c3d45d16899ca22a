package models

import "time"

// Frequency is how often a digest is mailed.
type Frequency string

// The frequencies.
const (
	DigestOff     Frequency = "off"
	DigestWeekly  Frequency = "weekly"
	DigestMonthly Frequency = "monthly"
)

// Digest is one user's wish for one workspace's figures by mail. It stays when it is turned off, so that the link in
// every earlier letter still works if it is turned on again.
type Digest struct {
	ID          int64
	UserID      int64
	WorkspaceID int64
	Frequency   Frequency
	// BrowserZone applies while the user has chosen no zone.
	BrowserZone string
	// Token can only unsubscribe. Every letter repeats it, so it cannot be kept as a hash.
	Token string
	// OwedFrom is a date, as midnight UTC. No letter is owed for a period whose last day is before it.
	OwedFrom time.Time
	// DueAt is when a worker next looks at it, or nil while it is off.
	DueAt *time.Time
	// Failures counts the tries of the letter that is owed.
	Failures    int
	LeasedUntil time.Time
	CreatedAt   time.Time
}
