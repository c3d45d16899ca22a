package models

import "time"

// Conversion is a lead or a sale that followed a click.
type Conversion struct {
	ID          int64
	WorkspaceID int64
	LinkID      int64
	// ClickedAt, in milliseconds from the Unix epoch, and Nonce tell the click from the link's others.
	ClickedAt int64
	Nonce     int32
	// Profile is the click's names, as a JSON array. It is nil until the click has been folded, and once its detail has ended.
	Profile    *string
	Event      string
	ExternalID string
	// Amount is in minor units of Currency, which is empty if no amount was given.
	Amount   int64
	Currency string
	// DedupeKey is the same for a repeat.
	DedupeKey []byte
	CreatedAt time.Time
}
