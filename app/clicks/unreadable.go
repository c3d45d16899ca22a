package clicks

import "fmt"

// Unreadable is the error of a reader that has met a damaged figure, or with BlockID a damaged block.
type Unreadable struct{ WorkspaceID, Day, BlockID int64 }

func (u Unreadable) Error() string {
	return fmt.Sprintf("the statistics of workspace %d are damaged on day %d", u.WorkspaceID, u.Day)
}
