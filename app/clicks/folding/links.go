package folding

import (
	"terse/app/links/linkquery"
	"terse/models"
)

// daysAtOnce keeps a transaction that deletes links short, since one link can have years of statistics.
const daysAtOnce = 2000

// ErasableAtOnce is how many of the first links suit one call of EraseLinks. It is at least one.
func ErasableAtOnce(tx *models.Tx, linkIDs []int64) (count int, err error) {
	var sizes []struct{ ID, Days int64 }
	err = tx.Table(string(models.LinkDays)).Select("id, count(*) AS days").Where("id IN ?", linkIDs).Group("id").Scan(&sizes).Error
	daysOf := make(map[int64]int64, len(sizes))
	for _, size := range sizes {
		daysOf[size.ID] = size.Days
	}
	for days := int64(0); count < len(linkIDs) && days < daysAtOnce; count++ {
		days += daysOf[linkIDs[count]]
	}
	return count, err
}

// EraseLinks deletes the sums of a workspace's links, and takes them out of each of its days at once. It leaves their single clicks
// and conversions, which can be any number, to Compactor.EraseDeleted.
func (r *Repairer) EraseLinks(tx *models.Tx, workspaceID int64, linkIDs []int64) error {
	if err := lockWorkspaces(tx, workspaceID); err != nil {
		return err
	}
	var numbers []int64
	if err := tx.Table(string(models.LinkDays)).Where("id IN ?", linkIDs).Distinct().Pluck("day", &numbers).Error; err != nil {
		return err
	}
	err := tx.Exec(`INSERT INTO deleted_links (link_id, workspace_id, first_day, last_day)
		SELECT l.id, l.workspace_id, coalesce(min(d.day), 0), coalesce(max(d.day), 0) FROM `+linkquery.Table+`
		LEFT JOIN link_days d ON d.id = l.id WHERE l.id IN ? GROUP BY l.id, l.workspace_id
		HAVING count(d.id) > 0 OR EXISTS (SELECT 1 FROM conversions c WHERE c.link_id = l.id)`, linkIDs).Error
	if err != nil {
		return err
	}
	for _, number := range numbers {
		if err := r.eraseFromDay(tx, workspaceID, number, linkIDs); err != nil {
			return err
		}
	}
	return tx.Where("link_id IN ?", linkIDs).Delete(&models.ClickTotal{}).Error
}

func (r *Repairer) eraseFromDay(tx *models.Tx, workspaceID, number int64, linkIDs []int64) error {
	var parts []models.ClickDay
	if err := tx.Raw("DELETE FROM link_days WHERE day = ? AND id IN ? RETURNING *", number, linkIDs).Scan(&parts).Error; err != nil {
		return err
	}
	stored, err := findDays(tx, models.WorkspaceDays, number, workspaceID)
	if err != nil {
		return err
	}
	whole, err := decodeDay(stored[0])
	sound := err == nil && len(whole.series) > 0
	for _, row := range parts {
		part, err := decodeDay(row)
		if err != nil {
			sound = false
			if err := r.SetAside(tx, damageInDay(models.LinkDays, workspaceID, row)...); err != nil {
				return err
			}
		}
		whole.series.Subtract(part.series)
		whole.detail.Subtract(part.detail)
	}
	whole.detail.Trim(maxWorkspaceNames)
	if !sound {
		if whole, err = r.rebuildWorkspaceDay(tx, stored[0]); err != nil {
			return err
		}
	}
	return saveDays(tx, models.WorkspaceDays, whole.row(workspaceID, number))
}
