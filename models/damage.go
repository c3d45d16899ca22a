package models

import (
	"fmt"
	"time"
)

// DamagedValue is a stored value that cannot be read. As a record, it has been set aside for the operator to see.
type DamagedValue struct {
	ID int64
	// Place is the table and the column, such as link_days.detail.
	Place       string
	WorkspaceID int64
	// LinkID is nil for a value of the whole workspace.
	LinkID *int64
	// Day counts days from the Unix epoch, and is set for statistics.
	Day *int64
	// BlockID is set, and not stored, for a block of clicks.
	BlockID   int64 `gorm:"-"`
	Content   []byte
	CreatedAt time.Time
}

// String says where the value was.
func (d DamagedValue) String() string {
	where := fmt.Sprintf("%s of workspace %d", d.Place, d.WorkspaceID)
	if d.LinkID != nil {
		where = fmt.Sprintf("%s of link %d in workspace %d", d.Place, *d.LinkID, d.WorkspaceID)
	}
	if d.Day != nil {
		where += " on " + time.Unix(0, 0).UTC().AddDate(0, 0, int(*d.Day)).Format(time.DateOnly)
	}
	return where
}
