package analytics

import (
	"context"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/app/clicks/folding"
	"terse/app/slugs"
	"terse/models"
)

// Visits is the clicks and the bots' visits of a link's whole life, or of several links'.
type Visits struct{ Clicks, Bots int64 }

// Total counts both.
func (v Visits) Total() int64 { return v.Clicks + v.Bots }

func (v Visits) plus(other Visits) Visits {
	return Visits{v.Clicks + other.Clicks, v.Bots + other.Bots}
}

// LinkVisits returns the Visits of distinct links that the caller may see. Bots are only in the days, so it reads each of those.
func (s *Service) LinkVisits(ctx context.Context, linkIDs []int64) (visits map[int64]Visits, err error) {
	err = s.repairer.Read(ctx, s.db.Snapshot, func(view *gorm.DB) (err error) {
		visits, err = linkVisits(view, linkIDs)
		return err
	})
	return visits, err
}

func linkVisits(view *gorm.DB, linkIDs []int64) (map[int64]Visits, error) {
	visits, damaged, err := addUp(models.Listed(view, string(models.LinkDays)+" d", "d.id", linkIDs))
	if damaged != nil {
		return nil, folding.UnreadableLinkDay(view, *damaged)
	}
	return visits, err
}

// addUp gives the Visits of each id in some days, which the query calls d, or else a day that is damaged.
func addUp(days *gorm.DB) (visits map[int64]Visits, damaged *models.ClickDay, err error) {
	visits = map[int64]Visits{}
	var row models.ClickDay
	err = models.EachRow(days.Select("d.id, d.day, d.series"), func() error {
		series, err := clicks.DecodeSeries(row.Series)
		if err != nil {
			damaged = &row
		}
		total := series.Total()
		visits[row.ID] = visits[row.ID].plus(Visits{total.Clicks, total.Bots})
		return err
	}, &row.ID, &row.Day, &row.Series)
	return visits, damaged, err
}

// WorkspaceVisits adds up the Visits of a workspace's links.
func (s *Service) WorkspaceVisits(ctx context.Context, workspaceID int64) (total Visits, err error) {
	err = s.repairer.Read(ctx, s.db.Snapshot, func(view *gorm.DB) error {
		visits, damaged, err := addUp(view.Table(string(models.WorkspaceDays)+" d").Where("d.id = ?", workspaceID))
		if damaged != nil {
			return clicks.Unreadable{WorkspaceID: workspaceID, Day: damaged.Day}
		}
		total = visits[workspaceID]
		return err
	})
	return total, err
}

// TagVisits adds up the Visits of each tag's links. The result is in the order of the tags.
func (s *Service) TagVisits(ctx context.Context, workspaceID int64, tags []string) (totals []Visits, err error) {
	places := make(map[string]int, len(tags))
	for place, tag := range tags {
		places[slugs.Fold(tag)] = place
	}
	err = s.repairer.Read(ctx, s.db.Report, func(view *gorm.DB) error {
		tagsOf := map[int64][]int{}
		var linkIDs []int64
		var row models.LinkTag
		err := models.EachRow(view.Model(&row).Select("link_id, folded").Where("workspace_id = ?", workspaceID), func() error {
			if place, wanted := places[row.Folded]; wanted {
				if tagsOf[row.LinkID] = append(tagsOf[row.LinkID], place); len(tagsOf[row.LinkID]) == 1 {
					linkIDs = append(linkIDs, row.LinkID)
				}
			}
			return nil
		}, &row.LinkID, &row.Folded)
		if err != nil {
			return err
		}
		visits, err := linkVisits(view, linkIDs)
		totals = make([]Visits, len(tags))
		for linkID, ofLink := range visits {
			for _, place := range tagsOf[linkID] {
				totals[place] = totals[place].plus(ofLink)
			}
		}
		return err
	})
	return totals, err
}
