package userdata

import (
	"time"

	"gorm.io/gorm"

	"terse/app/links/linkquery"
)

const conversionsPerPage = 1000

type sharedReport struct {
	WorkspaceID int64     `json:"workspace_id"`
	Kind        string    `json:"kind"`
	Name        string    `json:"name"`
	CreatedAt   time.Time `json:"created_at"`
}

type conversion struct {
	ID         int64     `json:"id"`
	LinkID     int64     `json:"link_id"`
	Event      string    `json:"event"`
	ExternalID string    `json:"external_id"`
	Amount     int64     `json:"amount"`
	Currency   string    `json:"currency"`
	CreatedAt  time.Time `json:"created_at"`
}

func ownConversions(db *gorm.DB, userID int64, emit func(any) error) error {
	var workspaces []int64
	if err := db.Table("workspaces").Where("owner_id = ?", userID).Order("id").Pluck("id", &workspaces).Error; err != nil {
		return err
	}
	for _, workspaceID := range workspaces {
		for last, more := (conversion{}), true; more; {
			var page []conversion
			err := db.Table("conversions c").Select("c.*").Joins("JOIN "+linkquery.Table+" ON l.id = c.link_id").
				Where("c.workspace_id = ? AND (c.created_at, c.id) > (?, ?)", workspaceID, last.CreatedAt.UTC(), last.ID).
				Order("c.created_at, c.id").Limit(conversionsPerPage).Scan(&page).Error
			if err != nil {
				return err
			}
			if err := emitAll(page, emit); err != nil {
				return err
			}
			if more = len(page) == conversionsPerPage; more {
				last = page[len(page)-1]
			}
		}
	}
	return nil
}
