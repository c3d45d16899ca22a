package models

// Journal records the last segment of a click journal that has been folded.
type Journal struct {
	ID      string
	Segment int64
}

// ClickTotal is a link's clicks over its whole life.
type ClickTotal struct {
	LinkID int64 `gorm:"primaryKey;autoIncrement:false"`
	Clicks int64
}

// DayTable names one of the two tables that hold ClickDays.
type DayTable string

// A workspace's day is the sum of its links' days.
const (
	LinkDays      DayTable = "link_days"
	WorkspaceDays DayTable = "workspace_days"
)

// ClickDay is one UTC day of figures, in the encodings of package clicks.
type ClickDay struct {
	// ID is the link's or the workspace's.
	ID int64 `gorm:"primaryKey;autoIncrement:false"`
	// Day counts days from the Unix epoch.
	Day    int64 `gorm:"primaryKey;autoIncrement:false"`
	Series []byte
	// Detail is nil once the day is older than the tier keeps.
	Detail []byte
	// Revision counts the times that the row was rewritten, for the live view to poll.
	Revision int64
}

// LinkQuarter holds a link's clicks in a quarter of an hour, counted by kind of visitor.
type LinkQuarter struct {
	LinkID int64 `gorm:"primaryKey;autoIncrement:false"`
	// Quarter counts quarters of an hour from the Unix epoch.
	Quarter     int64 `gorm:"primaryKey;autoIncrement:false"`
	WorkspaceID int64
	Profiles    []byte
}

// VisitorKey is the secret that one day's visitors are hashed with.
type VisitorKey struct {
	Day   int64 `gorm:"primaryKey;autoIncrement:false"`
	Value []byte
}

// Visitor notes that a visitor has been counted for a link and a day.
type Visitor struct {
	Mark int64 `gorm:"primaryKey;autoIncrement:false"`
}
