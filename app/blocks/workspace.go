package blocks

import (
	"unicode"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/links/linkquery"
	"terse/models"
)

// StoppedIn is a query for the ids of all the workspace's links that are Stopped, among which may be some of other workspaces.
// It starts from the blocks, so it reads none of the links that they spare, once those are indexed.
func StoppedIn(db *models.DB, workspaceID int64) clause.Expr {
	key := "l.match_key"
	if db.Postgres() {
		key += ` COLLATE "C"`
	}
	return gorm.Expr(`SELECT l.id FROM blocks b CROSS JOIN `+db.Through(linkquery.Table, "links_target")+`
			WHERE l.workspace_id = ? AND `+linkquery.Indexed+` AND l.site = b.anchor AND `+key+` BETWEEN b.match_key AND b.match_key || ?
		UNION ALL SELECT l.id FROM (SELECT 1 FROM blocks LIMIT 1) any_block CROSS JOIN `+db.Through(linkquery.Table, "links_waiting")+`
			WHERE l.workspace_id = ? AND `+linkquery.Waiting+` AND EXISTS (SELECT 1 `+onDestination+`)
		UNION ALL SELECT d.link_id FROM blocks b CROSS JOIN link_detours d
			WHERE d.site = b.anchor AND substr(d.match_key, 1, length(b.match_key)) = b.match_key
		UNION ALL SELECT CAST(substr(anchor, length('link:') + 1) AS bigint) FROM blocks WHERE scope = 'link'
		UNION ALL SELECT l.id FROM `+linkquery.Table+`
			WHERE l.workspace_id = (SELECT w.id FROM workspaces w WHERE w.id = ? AND EXISTS (SELECT 1 `+onOwner+`))`,
		workspaceID, string(unicode.MaxRune), workspaceID, workspaceID)
}
