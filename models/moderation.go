package models

import (
	"strconv"
	"time"
)

// Report is a visitor's complaint about a link. It holds nothing about who sent it.
type Report struct {
	ID int64
	// LinkID is nil once the link is deleted. The next five fields then find a link that its owner makes again.
	LinkID      *int64
	WorkspaceID int64
	DomainID    int64
	Folded      string
	Site        string
	MatchKey    string
	// Destination is where the link led at the time, since its owner can change that.
	Destination string
	OtherURLs   []string `gorm:"column:other_urls;serializer:json"`
	Preview     Preview  `gorm:"embedded;embeddedPrefix:preview_"`
	Category    string
	Words       string
	Outcome     string
	CreatedAt   time.Time
}

// RefusedDestination is an address of a link that an admin blocked. No link may be given it.
type RefusedDestination struct {
	ID int64
	// BlockID is nil once the link is deleted.
	BlockID     *int64
	WorkspaceID int64
	Site        string
	MatchKey    string
	Reason      string
	CreatedAt   time.Time
}

// The outcomes that close an appeal.
const (
	AppealAccepted  = "accepted"
	AppealRejected  = "rejected"
	AppealWithdrawn = "withdrawn"
)

// Appeal is a member's request to have a blocked link back.
type Appeal struct {
	ID     int64
	LinkID int64
	// UserID is who sent it, or 0 if that is not known.
	UserID    int64
	Words     string
	Outcome   string
	Answer    string
	CreatedAt time.Time
	DecidedAt *time.Time
}

// Pardon keeps sources from blocking a link that an admin has cleared, while it has the same destination.
type Pardon struct {
	LinkID      int64 `gorm:"primaryKey;autoIncrement:false"`
	Destination string
	EndsAt      time.Time
}

// LinkAnchor is the Anchor of the blocks on one link.
func LinkAnchor(linkID int64) string { return "link:" + strconv.FormatInt(linkID, 10) }
