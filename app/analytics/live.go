package analytics

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/app/plans"
	"terse/models"
)

// Live is the newest clicks of today and yesterday, in UTC.
type Live struct {
	// Version changes with every visit that is counted, and with every visited link that is deleted.
	Version string
	// Clicks is newest first.
	Clicks []LiveClick
}

// LiveClick is a click with its link's code.
type LiveClick struct {
	clicks.Click
	Code string
}

// Live returns the newest clicks. It is made to be polled: while the version is the one that
// the caller has seen, it reads two short rows and leaves the clicks out.
func (s *Service) Live(ctx context.Context, scope Scope, seen string) (live Live, err error) {
	now := s.db.Now()
	detailDays, _, err := s.plans.DetailDays(ctx, scope.WorkspaceID)
	if err != nil {
		return live, err
	}
	err = s.repairer.Read(ctx, s.db.Snapshot, func(view *gorm.DB) error {
		source, err := openSource(view, scope, plans.FirstDetailedDay(detailDays, now))
		if err != nil {
			return err
		}
		yesterday := clicks.DayOf(now) - 1
		if live.Version, err = source.version(yesterday); err != nil || live.Version == seen {
			return err
		}
		live.Clicks, err = source.latest(yesterday)
		return err
	})
	return live, err
}

func (s source) daysSince(firstDay int64, column string) (days []models.ClickDay, err error) {
	err = s.view.Table(string(s.table)).Select("day", column).Where("id = ? AND day >= ?", s.id, firstDay).Find(&days).Error
	return days, err
}

func (s source) version(firstDay int64) (string, error) {
	days, err := s.daysSince(firstDay, "revision")
	var revisions int64
	for _, day := range days {
		revisions += day.Revision
	}
	return fmt.Sprintf("%d-%d", firstDay, revisions), err
}

func (s source) latest(firstDay int64) ([]LiveClick, error) {
	days, err := s.daysSince(max(firstDay, s.firstDetailedDay), "detail")
	if err != nil {
		return nil, err
	}
	var detail clicks.Detail
	for _, day := range days {
		if detail.AddEncoded(day.Detail) != nil {
			return nil, s.unreadable(day.Day)
		}
	}
	ids := make([]int64, len(detail.Latest))
	for i, click := range detail.Latest {
		ids[i] = click.LinkID
	}
	codes, err := codesOf(s.view, ids)
	latest := make([]LiveClick, len(ids))
	for i, click := range detail.Latest {
		latest[i] = LiveClick{Click: click, Code: codes[click.LinkID]}
	}
	return latest, err
}
