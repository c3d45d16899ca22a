package accounts

import (
	"fmt"

	"github.com/dustin/go-humanize/english"

	"terse/app/links/linkquery"
	"terse/app/notices"
	"terse/models"
	"terse/paths"
)

// EndShares stops the statistics that a departing member shared in a workspace, and tells its owner.
// A share whose maker is not on record goes too, unless it is older than the member's account.
func EndShares(tx *models.Tx, workspaceID, userID int64) error {
	ended := tx.Exec(`DELETE FROM link_shares WHERE link_id IN (@links)
		AND (created_by = @user OR (created_by IS NULL AND created_at >= (SELECT created_at FROM users WHERE id = @user)))`,
		map[string]any{"links": linkquery.InWorkspace(tx.DB, workspaceID).Select("id"), "user": userID})
	if ended.Error != nil {
		return ended.Error
	}
	reports := tx.Where("workspace_id = ? AND created_by = ?", workspaceID, userID).Delete(&models.ReportShare{})
	count := int(ended.RowsAffected + reports.RowsAffected)
	if reports.Error != nil || count == 0 {
		return reports.Error
	}
	var workspace models.Workspace
	if err := tx.Where("id = ?", workspaceID).Take(&workspace).Error; err != nil {
		return err
	}
	return notices.Send(tx, models.Notice{
		UserID: workspace.OwnerID, Path: paths.Links,
		Title: fmt.Sprintf("%s of statistics ended in “%s”", english.Plural(count, "shared page", ""), workspace.Name),
		Body: "A member is no longer in the workspace, and the pages that they shared, or may have, went with them. " +
			"Sharing again makes a new address.",
	})
}
