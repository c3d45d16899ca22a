// Package analytics answers questions about clicks from the rollups, at a cost that follows the
// range asked about and not the number of clicks in it.
package analytics

import (
	"context"
	"time"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/app/clicks/folding"
	"terse/app/plans"
	"terse/app/ratelimit"
	"terse/models"
)

// Service makes reports.
type Service struct {
	db       *models.DB
	plans    *plans.Service
	lane     *ratelimit.Lane
	repairer *folding.Repairer
}

// New returns the service.
func New(db *models.DB, plans *plans.Service, lane *ratelimit.Lane, repairer *folding.Repairer) *Service {
	return &Service{db: db, plans: plans, lane: lane, repairer: repairer}
}

// Scope is a workspace, or with LinkID one of its links.
type Scope struct {
	WorkspaceID int64
	LinkID      int64
}

// Request asks for a report, in the words of a query string. Its zero value means the last 30 days, by day, in UTC.
type Request struct {
	// From and To are dates, both included.
	From, To string
	Zone     string
	Interval Interval
	// Filter keeps the clicks that have each name that it sets, in any case.
	Filter clicks.Profile
	// Compare also asks for the figures of the period before.
	Compare bool
	// AllRows lists every name in a breakdown, instead of the first hundred and "Other".
	AllRows bool
}

// Filtered reports whether the request narrows the clicks.
func (r Request) Filtered() bool { return r.Filter != clicks.Profile{} }

// Point is one bucket of a series.
type Point struct {
	Start time.Time
	clicks.Figures
}

// Report is a period's figures. Its total, its series and each of its breakdowns add up to the same clicks.
type Report struct {
	Period Period
	clicks.Figures
	Previous   clicks.Figures
	Series     []Point
	Breakdowns [clicks.Dimensions][]Row
	Links      []Row
	// Unseen is the clicks, of this period and the one before, that a filter left out because their detail is gone.
	Unseen int64
	// DetailDays is how far back breakdowns and filters reach. DetailHeld says that this is further than the tier keeps.
	DetailDays int
	DetailHeld bool
}

// Report adds up the clicks of a link or a workspace.
func (s *Service) Report(ctx context.Context, scope Scope, request Request) (*Report, error) {
	if err := s.lane.Enter(scope.WorkspaceID); err != nil {
		return nil, err
	}
	defer s.lane.Leave(scope.WorkspaceID)
	ctx = models.ForWorkspace(ctx, scope.WorkspaceID) // A shared page's readers use its workspace's share.
	now := s.db.Now()
	period, err := parsePeriod(request, now)
	if err != nil {
		return nil, err
	}
	report := &Report{Period: period}
	if report.DetailDays, report.DetailHeld, err = s.plans.DetailDays(ctx, scope.WorkspaceID); err != nil {
		return nil, err
	}
	// One snapshot, or a fold between two queries would make the parts disagree.
	err = s.repairer.Read(ctx, s.db.Report, func(view *gorm.DB) error {
		source, err := openSource(view, scope, plans.FirstDetailedDay(report.DetailDays, now))
		if err != nil {
			return err
		}
		sums, err := source.sum(period, request.Filter, true)
		if err != nil {
			return err
		}
		report.Figures, report.Series, report.Unseen = sums.total, sums.series, sums.unseen
		if err := report.rank(view, sums.detail, request.AllRows); err != nil || !request.Compare {
			return err
		}
		if sums, err = source.sum(period.before(), request.Filter, false); err != nil {
			return err
		}
		report.Previous, report.Unseen = sums.total, report.Unseen+sums.unseen
		return nil
	})
	return report, err
}

// Sparklines returns the clicks of links that the caller may see, for each of the last days, oldest first.
func (s *Service) Sparklines(ctx context.Context, linkIDs []int64, days int, zone *time.Location) (map[int64][]int64, error) {
	today := dateOf(s.db.Now(), zone)
	period, err := Period{From: today.AddDate(0, 0, 1-days), To: today, Zone: zone}.cutInto(Day)
	if err != nil {
		return nil, err
	}
	lines := make(map[int64][]int64, len(linkIDs))
	err = s.repairer.Read(ctx, s.db.Snapshot, func(view *gorm.DB) error {
		var rows []models.ClickDay
		if err := daysIn(view, models.LinkDays, period).Omit("detail").Where("id IN ?", linkIDs).Find(&rows).Error; err != nil {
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
				if bucket, inside := period.bucket(row.Day*clicks.QuartersPerDay + slot.Quarter); inside {
					lines[row.ID][bucket] += slot.Clicks
				}
			}
		}
		return nil
	})
	return lines, err
}
