package models

import "time"

// LinkShare opens a link's statistics to anyone who has its token.
type LinkShare struct {
	LinkID int64 `gorm:"primaryKey;autoIncrement:false"`
	// Token is not hashed: the owner copies it again later, and it opens nothing that a reader of the database lacks.
	Token string
	// CreatedBy is nil if the share is from before Terse recorded that, in a workspace with members.
	CreatedBy *int64
	CreatedAt time.Time
}

// ReportShare opens the report of a tag or a campaign to anyone who has its token.
type ReportShare struct {
	ID          int64
	WorkspaceID int64
	// Kind is the filter's name: tag or utm_campaign.
	Kind string
	// Folded is Name without its case.
	Name, Folded string
	Token        string
	CreatedBy    int64
	CreatedAt    time.Time
}
