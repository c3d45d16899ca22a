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
	// WorkspaceID is the link's, for an index to sort a workspace's links by clicks.
	WorkspaceID int64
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

// ClickBlock is single clicks of one workspace and UTC day, in the encoding of package columnar.
type ClickBlock struct {
	ID          int64
	WorkspaceID int64
	Day         int64
	// FirstAt and LastAt, in milliseconds from the Unix epoch, bound the clicks' times. FirstLink and LastLink bound their links.
	FirstAt, LastAt     int64
	FirstLink, LastLink int64
	RowCount            int64
	Clicks, Bots        int64
	// Settled says that merging has finished with the block.
	Settled bool
	// Checksum is the CRC-32C of Content.
	Checksum int64
	Content  []byte
}

// DeletedLink is a link whose blocks and conversions are still to be erased. Readers leave them out meanwhile.
type DeletedLink struct {
	LinkID      int64 `gorm:"primaryKey;autoIncrement:false"`
	WorkspaceID int64
	// FirstDay and LastDay bound its visits.
	FirstDay, LastDay int64
}

// UnmovedQuarter is how Terse 1.0.0 kept a link's clicks in a quarter of an hour. A node moves these into blocks before it serves.
type UnmovedQuarter struct {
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
	// Number is what the visitor's clicks carry. It is 0 for a visitor whom Terse 1.0.0 counted.
	Number int64
	// FirstQuarter and LastQuarter hold the visitor's first and last clicks, counted from the start of the day.
	FirstQuarter, LastQuarter int64
}
