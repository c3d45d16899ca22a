package models

import "time"

// PullPhase is what a pull is doing. Each phase goes through the source's list of links once.
type PullPhase string

// The phases, in their order.
const (
	PullLinks   PullPhase = "links"
	PullVisits  PullPhase = "visits"
	PullCompare PullPhase = "compare"
)

// Pull is one run of an import from a running Shlink.
type Pull struct {
	ID          int64
	WorkspaceID int64
	// UserID is who makes the links. It is nil once their account is gone.
	UserID *int64
	// Source is the Shlink's address. SealedKey is its API key, and nil unless the pull is running.
	Source    string
	SealedKey []byte
	// AllowPrivate is the setting of whoever started it, since a command may have other settings than the server that goes on with it.
	AllowPrivate bool
	// Status is running, done or failed.
	Status  ImportStatus
	Failure string
	Phase   PullPhase
	// PagesDone and LinksDone count within the phase.
	PagesDone, LinksDone int64
	// SourceLinks and SourceVisits are the source's totals. LinksHere and VisitsHere are how many of those the comparison found.
	SourceLinks, SourceVisits int64
	LinksHere, VisitsHere     int64
	// Created, Updated and AddedVisits are this run's own work.
	Created, Updated, AddedVisits int64
	// Notes are the differences that are about no one link.
	Notes []string `gorm:"serializer:json"`
	// WaitsUntil is when the source has allowed the next request.
	WaitsUntil  time.Time
	LeasedUntil time.Time
	CreatedAt   time.Time
	UpdatedAt   time.Time
}

// PullDifference says how a link of the source, by its short link without a scheme, differs from what is here.
type PullDifference struct {
	PullID  int64  `gorm:"primaryKey;autoIncrement:false"`
	Address string `gorm:"primaryKey"`
	Reason  string
}

// PulledLink ties a link to the one that it came from, through any rename.
type PulledLink struct {
	LinkID      int64 `gorm:"primaryKey;autoIncrement:false"`
	WorkspaceID int64
	// Address is the short link without its scheme, and begins with Host.
	Address, Host string
	// PullID is that of the last pull that compared it, or 0.
	PullID int64
	// UsedThere is how many of Shlink's visits have been counted against the link's limit.
	UsedThere int64
	// Digests has one of each field as the source last had it. It is nil for a link that was here first, until it has been filled in.
	Digests []byte
}

// ImportedVisit notes that a visit from another shortener has been counted.
type ImportedVisit struct {
	LinkID int64 `gorm:"primaryKey;autoIncrement:false"`
	// Mark tells the visit from the link's others. Shlink's are positive, and YOURLS's negative.
	Mark int64 `gorm:"primaryKey;autoIncrement:false"`
}
