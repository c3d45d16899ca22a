package userdata

import (
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"terse/app/analytics"
	"terse/app/clicks"
	"terse/app/clicks/folding"
	"terse/app/links"
	"terse/models"
)

// linksPerPage is small because each link comes with all of its days.
const linksPerPage = 25

type link struct {
	ID              int64           `json:"id"`
	WorkspaceID     int64           `json:"workspace_id"`
	Domain          string          `json:"domain"`
	Code            string          `json:"code"`
	Destination     string          `json:"long_url"`
	Title           string          `json:"title"`
	Notes           string          `json:"notes"`
	Control         *models.Control `json:"controls,omitempty"`
	HasPassword     bool            `json:"has_password"`
	History         []edit          `json:"history"`
	ExpiresAt       *time.Time      `json:"expiration_date"`
	CreatedAt       time.Time       `json:"created_at"`
	UpdatedAt       time.Time       `json:"updated_at"`
	Shared          bool            `json:"statistics_shared"`
	Tags            []string        `json:"tags"`
	EarlierCodes    []string        `json:"earlier_codes"`
	FormerAddresses []string        `json:"former_addresses,omitempty"`
	Archived        bool            `json:"archived"`
	ImportedClicks  int64           `json:"imported_clicks"`
	Days            []day           `json:"days"`
}

type edit struct {
	At      time.Time            `json:"at"`
	Changes []models.FieldChange `json:"changes"`
}

type day struct {
	Date       string                   `json:"date"`
	Clicks     int64                    `json:"clicks"`
	Visitors   int64                    `json:"visitors"`
	Bots       int64                    `json:"bots"`
	Breakdowns map[string]clicks.Counts `json:"breakdowns,omitempty"`
}

func (s *Service) ownLinks(db *gorm.DB, userID int64, emit func(any) error) error {
	var workspaces []int64
	if err := db.Model(&models.Workspace{}).Where("owner_id = ?", userID).Order("id").Pluck("id", &workspaces).Error; err != nil {
		return err
	}
	for _, workspaceID := range workspaces {
		err := s.links.Walk(db.Statement.Context, workspaceID, links.Query{Limit: linksPerPage}, func(found []*links.Whole) error {
			page, byID := make([]*link, len(found)), map[int64]*link{}
			for i, whole := range found {
				page[i] = linkOf(whole)
				byID[whole.ID] = page[i]
			}
			if err := s.addRecords(db, byID); err != nil {
				return err
			}
			return emitAll(page, emit)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func linkOf(l *links.Whole) *link {
	record := &link{
		ID: l.ID, WorkspaceID: l.WorkspaceID, Domain: l.Host, Code: l.Code, Destination: l.Destination, Title: l.Title, Notes: l.Notes,
		Control: l.Control, ExpiresAt: l.End(), CreatedAt: l.CreatedAt, UpdatedAt: l.UpdatedAt, ImportedClicks: l.ImportedClicks,
		Tags: append([]string{}, l.Tags...), EarlierCodes: []string{}, Days: []day{}, History: []edit{},
		FormerAddresses: l.Elsewhere, Archived: l.Archived,
	}
	if l.Control != nil {
		record.HasPassword, record.Control.PasswordHash = l.Control.PasswordHash != "", ""
	}
	for _, name := range slices.Backward(l.Earlier) {
		record.EarlierCodes = append(record.EarlierCodes, name.Text)
	}
	return record
}

// addRecords adds what is kept about the links beyond what an export holds.
func (s *Service) addRecords(db *gorm.DB, byID map[int64]*link) error {
	ids := slices.Collect(maps.Keys(byID))
	var shared []int64
	if err := db.Table("link_shares").Where("link_id IN ?", ids).Pluck("link_id", &shared).Error; err != nil {
		return err
	}
	for _, id := range shared {
		byID[id].Shared = true
	}
	var edits []models.LinkEdit
	if err := db.Where("link_id IN ?", ids).Order("id").Find(&edits).Error; err != nil {
		return err
	}
	for _, row := range edits {
		byID[row.LinkID].History = append(byID[row.LinkID].History, edit{At: row.CreatedAt, Changes: row.Changes})
	}
	return s.repairer.Read(db.Statement.Context, s.db.Snapshot, func(view *gorm.DB) error {
		var rows []models.ClickDay
		if err := view.Table(string(models.LinkDays)).Where("id IN ?", ids).Order("id, day").Find(&rows).Error; err != nil {
			return err
		}
		days := map[int64][]day{}
		for _, row := range rows {
			figures, err := readDay(row)
			if err != nil {
				return folding.UnreadableLinkDay(view, row)
			}
			days[row.ID] = append(days[row.ID], figures)
		}
		for id, read := range days {
			byID[id].Days = read
		}
		return nil
	})
}

func readDay(row models.ClickDay) (day, error) {
	series, err := clicks.DecodeSeries(row.Series)
	if err != nil {
		return day{}, err
	}
	sum := series.Total()
	read := day{
		Date:   time.Unix(0, 0).UTC().AddDate(0, 0, int(row.Day)).Format(time.DateOnly),
		Clicks: sum.Clicks, Visitors: sum.Visitors, Bots: sum.Bots, Breakdowns: map[string]clicks.Counts{},
	}
	var detail clicks.Detail
	err = detail.AddEncoded(row.Detail)
	for dimension, counts := range detail.Breakdowns {
		if len(counts) > 0 {
			read.Breakdowns[analytics.Names[dimension].Part] = counts
		}
	}
	return read, err
}
