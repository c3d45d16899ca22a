// Package admin sums up the installation for its admins. It reads no clicks, and of the links only the reported ones.
package admin

import (
	"context"
	"time"

	"terse/app/access"
	"terse/app/admin/dailycounts"
	"terse/app/clicks"
	"terse/app/doctor"
	"terse/app/moderation"
	"terse/app/reputation"
	"terse/internal/fault"
	"terse/models"
)

const maxDays = 365

// Service reads the overview and the audit log.
type Service struct {
	db      *models.DB
	gate    *reputation.Gate
	outside *outsideServices
}

// New returns the service. The checks try the outside services that keep no record of their own.
func New(db *models.DB, gate *reputation.Gate, checks []doctor.Check) *Service {
	return &Service{db: db, gate: gate, outside: &outsideServices{checks: checks}}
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
	// Active counts the users who used a session or an API key in those days.
	Active int64
}

// Counts is how many of each thing were made or served.
type Counts map[dailycounts.Measure]int64

// Day is one day's counts.
type Day struct {
	Start time.Time
	Counts
}

// ReadsPerWrite is the redirects for each link made, or nil if none was.
func (o Overview) ReadsPerWrite() *float64 {
	if o.Sum[dailycounts.Links] == 0 {
		return nil
	}
	return new(float64(o.Sum[dailycounts.Redirects]) / float64(o.Sum[dailycounts.Links]))
}

// Overview returns the overview of that many days.
func (s *Service) Overview(ctx context.Context, actor access.Actor, days int) (overview Overview, err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return overview, err
	}
	if days < 1 || days > maxDays {
		return overview, fault.New(fault.Invalid, "The overview covers from 1 to %d days.", maxDays).On("days")
	}
	start := s.db.Now().Truncate(24*time.Hour).AddDate(0, 0, 1-days)
	first := clicks.DayOf(start)
	counts, err := dailycounts.Between(s.db.Read(ctx), first, first+int64(days)-1)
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
	err = s.db.Read(ctx).Raw(`SELECT count(nullif(id, ?)) AS users, CAST(coalesce(sum(url_count), 0) AS BIGINT) AS live_links,
		(SELECT count(*) FROM blocks) AS blocks FROM users`, models.PoolOwnerID).Scan(&overview.Totals).Error
	if err != nil {
		return overview, err
	}
	if err := s.db.Read(ctx).Table("active_users").Where("active_at >= ?", start).Count(&overview.Active).Error; err != nil {
		return overview, err
	}
	if overview.OpenReports, err = moderation.CountWaitingReports(s.db.Read(ctx)); err != nil {
		return overview, err
	}
	overview.Services = s.outside.statesAt(ctx, s.db.Now())
	overview.Sources, err = s.gate.States(ctx)
	return overview, err
}
