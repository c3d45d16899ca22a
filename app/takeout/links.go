package takeout

import (
	"time"

	"gorm.io/gorm"

	"terse/app/analytics"
	"terse/app/links"
	"terse/app/rollup"
	"terse/models"
)

// linksPerPage is small because each link comes with all of its days.
const linksPerPage = 25

type link struct {
	ID           int64           `json:"id"`
	WorkspaceID  int64           `json:"workspace_id"`
	Domain       string          `json:"domain"`
	Code         string          `json:"code"`
	Destination  string          `json:"long_url"`
	Title        string          `json:"title"`
	Notes        string          `json:"notes"`
	Control      *models.Control `json:"controls,omitempty" gorm:"serializer:json"`
	HasPassword  bool            `json:"has_password" gorm:"-"`
	History      []edit          `json:"history" gorm:"-"`
	ExpiresAt    *time.Time      `json:"expiration_date"`
	CreatedAt    time.Time       `json:"created_at"`
	UpdatedAt    time.Time       `json:"updated_at"`
	Shared       bool            `json:"statistics_shared"`
	Tags         []string        `json:"tags" gorm:"-"`
	EarlierCodes []string        `json:"earlier_codes" gorm:"-"`
	Days         []day           `json:"days" gorm:"-"`
}

type edit struct {
	At      time.Time            `json:"at"`
	Changes []models.FieldChange `json:"changes"`
}

type day struct {
	Date       string                  `json:"date"`
	Clicks     int64                   `json:"clicks"`
	Visitors   int64                   `json:"visitors"`
	Bots       int64                   `json:"bots"`
	Breakdowns map[string]rollup.Tally `json:"breakdowns,omitempty"`
}

func ownLinks(db *gorm.DB, userID int64, emit func(any) error) error {
	var workspaces []int64
	if err := db.Model(&models.Workspace{}).Where("owner_id = ?", userID).Order("id").Pluck("id", &workspaces).Error; err != nil {
		return err
	}
	for _, workspaceID := range workspaces {
		for after := int64(0); ; {
			page, err := linksAfter(db, workspaceID, after)
			if err == nil {
				err = emitAll(page, emit)
			}
			if err != nil {
				return err
			}
			if len(page) < linksPerPage {
				break
			}
			after = page[len(page)-1].ID
		}
	}
	return nil
}

func linksAfter(db *gorm.DB, workspaceID, after int64) (page []*link, err error) {
	err = db.Raw(`SELECT id, workspace_id, code, destination, title, notes, control, expires_at, created_at, updated_at,
		`+links.HostOf+` AS domain,
		EXISTS (SELECT 1 FROM link_shares WHERE link_id = l.id) AS shared
		FROM links l WHERE workspace_id = ? AND id > ? ORDER BY id LIMIT ?`, workspaceID, after, linksPerPage).Scan(&page).Error
	if err != nil || len(page) == 0 {
		return nil, err
	}
	byID, ids := map[int64]*link{}, make([]int64, len(page))
	for i, l := range page {
		l.Tags, l.EarlierCodes, l.Days, l.History = []string{}, []string{}, []day{}, []edit{}
		byID[l.ID], ids[i] = l, l.ID
		if l.Control != nil {
			l.HasPassword, l.Control.PasswordHash = l.Control.PasswordHash != "", ""
		}
	}
	if err := addNames(db, byID, ids); err != nil {
		return nil, err
	}
	var edits []models.LinkEdit
	if err := db.Where("link_id IN ?", ids).Order("id").Find(&edits).Error; err != nil {
		return nil, err
	}
	for _, row := range edits {
		byID[row.LinkID].History = append(byID[row.LinkID].History, edit{At: row.CreatedAt, Changes: row.Changes})
	}
	var rows []models.ClickDay
	if err := db.Table(string(models.LinkDays)).Where("id IN ?", ids).Order("id, day").Find(&rows).Error; err != nil {
		return nil, err
	}
	for _, row := range rows {
		figures, err := readDay(row)
		if err != nil {
			return nil, err
		}
		byID[row.ID].Days = append(byID[row.ID].Days, figures)
	}
	return page, nil
}

func addNames(db *gorm.DB, byID map[int64]*link, ids []int64) error {
	var tags []models.LinkTag
	if err := db.Where("link_id IN ?", ids).Order("position").Find(&tags).Error; err != nil {
		return err
	}
	for _, tag := range tags {
		byID[tag.LinkID].Tags = append(byID[tag.LinkID].Tags, tag.Name)
	}
	var names []models.Slug
	err := db.Where("link_id IN ?", ids).Order("position").Find(&names).Error
	for _, slug := range names {
		if l := byID[*slug.LinkID]; slug.Name != l.Code {
			l.EarlierCodes = append(l.EarlierCodes, slug.Name)
		}
	}
	return err
}

func readDay(row models.ClickDay) (day, error) {
	series, err := rollup.DecodeSeries(row.Series)
	if err != nil {
		return day{}, err
	}
	var sum rollup.Figures
	for _, slot := range series {
		sum.Add(slot.Figures)
	}
	read := day{
		Date:   time.Unix(0, 0).UTC().AddDate(0, 0, int(row.Day)).Format(time.DateOnly),
		Clicks: sum.Clicks, Visitors: sum.Visitors, Bots: sum.Bots, Breakdowns: map[string]rollup.Tally{},
	}
	var detail rollup.Detail
	err = detail.AddEncoded(row.Detail)
	for dimension, tally := range detail.Tallies {
		if len(tally) > 0 {
			read.Breakdowns[analytics.Names[dimension].Part] = tally
		}
	}
	return read, err
}
