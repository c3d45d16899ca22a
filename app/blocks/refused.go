package blocks

import (
	"gorm.io/gorm/clause"

	"terse/app/links/linkquery"
	"terse/models"
)

// RefuseDestinations keeps new links from every address of the link that a stored block is on.
// Lifting the block ends that, and deleting the link does not.
func RefuseDestinations(tx *models.Tx, block *models.Block) error {
	var refused []models.RefusedDestination
	err := tx.Raw(`SELECT workspace_id, site, match_key FROM `+linkquery.Table+` WHERE id = ? UNION
		SELECT l.workspace_id, d.site, d.match_key FROM `+linkquery.Table+` JOIN link_detours d ON d.link_id = l.id WHERE l.id = ?`,
		block.SubjectID(), block.SubjectID()).Scan(&refused).Error
	if err != nil {
		return err
	}
	for i := range refused {
		refused[i].BlockID, refused[i].Reason = &block.ID, block.Reason
	}
	return tx.Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "block_id"}, {Name: "match_key"}}, DoUpdates: clause.AssignmentColumns([]string{"reason"}),
	}).Create(&refused).Error
}
