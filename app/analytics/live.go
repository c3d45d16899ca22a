package analytics

import (
	"context"
	"fmt"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/models"
)

const latestClicks = 10

// Live is the newest clicks of today and yesterday, in UTC.
type Live struct {
	// Version changes with every visit or conversion that is counted, and with every visited link that is deleted.
	Version string
	// Clicks is newest first.
	Clicks []LoggedClick
}

// Live returns the newest clicks that match a filter. It is made to be polled: while the version is the one that
// the caller has seen, it reads a few short rows and leaves the clicks out.
func (s *Service) Live(ctx context.Context, scope Scope, filter Filter, seen string) (live Live, err error) {
	today := clicks.DayOf(s.db.Now())
	err = s.read(ctx, s.db.Snapshot, scope, Filter{}, func(src *source) (err error) {
		if live.Version, err = src.version(today - 1); err != nil || live.Version == seen {
			return err
		}
		if src, err = src.filtered(filter); err != nil {
			return err
		}
		// Another node's clock may be in the next day already.
		live.Clicks, _, err = src.logPage(columnar.Days(today-1, today+1), newest, latestClicks)
		return err
	})
	return live, err
}

func (s *source) version(firstDay int64) (string, error) {
	var revisions int64
	var conversions []int64
	if err := s.days().Select("CAST(coalesce(sum(revision), 0) AS bigint)").Where("day >= ?", firstDay).Scan(&revisions).Error; err != nil {
		return "", err
	}
	err := s.view.Model(&models.Conversion{}).Where("workspace_id = ?", s.workspaceID).Order("created_at DESC, id DESC").Limit(1).
		Pluck("id", &conversions).Error
	return fmt.Sprintf("%d-%d-%d", firstDay, revisions, append(conversions, 0)[0]), err
}
