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

// WholeWorkspace is the LinkID of the ClickDay that adds up a workspace's links.
const WholeWorkspace = 0

// ClickDay is one UTC day of a link's figures, in the encodings of package rollup.
type ClickDay struct {
	WorkspaceID int64 `gorm:"primaryKey;autoIncrement:false"`
	LinkID      int64 `gorm:"primaryKey;autoIncrement:false"`
	// Day counts days from the Unix epoch.
	Day    int64 `gorm:"primaryKey;autoIncrement:false"`
	Series []byte
	// Detail is nil once the day is older than the tier keeps.
	Detail []byte
}

// ClickQuarter holds a link's clicks in a quarter of an hour, counted by kind of visitor.
type ClickQuarter struct {
	WorkspaceID int64 `gorm:"primaryKey;autoIncrement:false"`
	// Quarter counts quarters of an hour from the Unix epoch.
	Quarter  int64 `gorm:"primaryKey;autoIncrement:false"`
	LinkID   int64 `gorm:"primaryKey;autoIncrement:false"`
	Profiles []byte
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
