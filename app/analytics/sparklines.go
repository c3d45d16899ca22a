package analytics

import (
	"context"
	"time"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/app/clicks/folding"
	"terse/internal/dates"
	"terse/models"
)

// Sparklines returns the clicks of links that the caller may see, for each of the last days, oldest first.
func (s *Service) Sparklines(ctx context.Context, linkIDs []int64, days int, zone *time.Location) (map[int64][]int64, error) {
	today := dates.Of(s.db.Now(), zone)
	period, err := Period{From: today.AddDate(0, 0, 1-days), To: today, Zone: zone}.cutInto(Day)
	if err != nil {
		return nil, err
	}
	first, last := period.utcDays()
	var buckets []dayBuckets
	for day := first; day <= last; day++ {
		buckets = append(buckets, period.bucketsOf(day))
	}
	lines := make(map[int64][]int64, len(linkIDs))
	err = s.repairer.Read(ctx, s.db.Snapshot, func(view *gorm.DB) error {
		var rows []models.ClickDay
		err := view.Table(string(models.LinkDays)).Omit("detail").Where("id IN ? AND day BETWEEN ? AND ?", linkIDs, first, last).Find(&rows).Error
		if err != nil {
			return err
		}
		for _, id := range linkIDs {
			lines[id] = make([]int64, days)
		}
		for _, row := range rows {
			series, err := clicks.DecodeSeries(row.Series)
			if err != nil {
				return folding.UnreadableLinkDay(view, row)
			}
			for _, slot := range series {
				if bucket := buckets[row.Day-first][slot.Quarter]; bucket != outside {
					lines[row.ID][bucket] += slot.Clicks
				}
			}
		}
		return nil
	})
	return lines, err
}
