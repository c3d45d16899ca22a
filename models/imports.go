package models

import "time"

// ImportStatus is how far an import has come.
type ImportStatus string

// An import is shown to nobody while it is Reading, and waits for its owner's word in Preview.
const (
	ImportReading ImportStatus = "reading"
	ImportPreview ImportStatus = "preview"
	ImportRunning ImportStatus = "running"
	ImportDone    ImportStatus = "done"
	ImportFailed  ImportStatus = "failed"
)

// Import is a file of links on its way into a workspace.
type Import struct {
	ID          int64
	WorkspaceID int64
	// UserID is who makes the links. It is nil once their account is gone.
	UserID   *int64
	FileName string
	// Layout says how the rows are read, in JSON.
	Layout  string
	Status  ImportStatus
	Failure string
	// Each of the Total rows ends as Created, Present or Skipped. Changed counts among the Created.
	Total, Created, Changed, Present, Skipped int
	// Failures counts the errors since the last batch that went through.
	Failures    int `gorm:"column:stumbles"`
	LeasedUntil time.Time
	CreatedAt   time.Time
	UpdatedAt   time.Time
}

// Handled counts the rows that have had their turn, and so is the position of the next batch.
func (i Import) Handled() int { return i.Created + i.Present + i.Skipped }

// ImportBatch holds rows that one transaction imports. After that it keeps only those that were remarked on.
type ImportBatch struct {
	ImportID int64 `gorm:"primaryKey;autoIncrement:false"`
	// Position counts the rows before it.
	Position int `gorm:"primaryKey;autoIncrement:false"`
	// Content is the rows, in JSON.
	Content string
}
