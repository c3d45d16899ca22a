// Package overview sums up the installation for its admins. It reads no clicks, and of the links only the reported ones.
package overview

import (
	"context"
	"time"

	"terse/app/fault"
	"terse/app/moderation"
	"terse/app/reputation"
	"terse/app/rollup"
	"terse/app/tally"
	"terse/models"
)

const maxDays = 365

// Service reads the overview.
type Service struct {
	DB       *models.DB
	Gate     *reputation.Gate
	Services *Services
}

// Totals are what there is now.
type Totals struct{ Users, LiveLinks, Blocks, OpenReports int64 }

// Overview is the totals, the last days, and the state of each outside service.
type Overview struct {
	Totals
	// Days are UTC days, ending with today.
	Days              []Day
	Sum               Counts
	Sources, Services []reputation.State
}

// Counts is how many of each thing were made or served.
type Counts map[tally.Measure]int64

// Day is one day's counts.
type Day struct {
	Start time.Time
	Counts
}

// ReadsPerWrite is the redirects for each link made, or nil if none was.
func (o Overview) ReadsPerWrite() *float64 {
	if o.Sum[tally.Links] == 0 {
		return nil
	}
	return new(float64(o.Sum[tally.Redirects]) / float64(o.Sum[tally.Links]))
}

// Read returns the overview of that many days.
func (s *Service) Read(ctx context.Context, days int) (overview Overview, err error) {
	if days < 1 || days > maxDays {
		return overview, fault.New(fault.Invalid, "The overview covers from 1 to %d days.", maxDays).On("days")
	}
	start := s.DB.Now().Truncate(24*time.Hour).AddDate(0, 0, 1-days)
	first := rollup.DayOf(start)
	counts, err := tally.Between(s.DB.Read(ctx), first, first+int64(days)-1)
	if err != nil {
		return overview, err
	}
	overview.Sum = Counts{}
	for i := range days {
		overview.Days = append(overview.Days, Day{Start: start.AddDate(0, 0, i), Counts: Counts{}})
	}
	for _, count := range counts {
		overview.Days[count.Day-first].Counts[count.Measure] = count.Amount
		overview.Sum[count.Measure] += count.Amount
	}
	err = s.DB.Read(ctx).Raw(`SELECT count(nullif(id, ?)) AS users, CAST(coalesce(sum(url_count), 0) AS BIGINT) AS live_links,
		(SELECT count(*) FROM blocks) AS blocks FROM users`, models.PoolOwnerID).Scan(&overview.Totals).Error
	if err != nil {
		return overview, err
	}
	if overview.OpenReports, err = moderation.CountWaitingReports(s.DB.Read(ctx)); err != nil {
		return overview, err
	}
	overview.Services = s.Services.statesAt(ctx, s.DB.Now())
	overview.Sources, err = s.Gate.States(ctx)
	return overview, err
}
