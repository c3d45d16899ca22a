// Package analytics answers questions about clicks and conversions. Daily sums answer at a cost that follows the range asked about,
// and blocks of single clicks answer the rest.
package analytics

import (
	"context"
	"time"

	"terse/app/clicks"
	"terse/app/clicks/folding"
	"terse/app/plans"
	"terse/app/ratelimit"
	"terse/internal/fault"
	"terse/internal/paging"
	"terse/models"
)

// MostLines is how many links, tags or campaigns one report compares.
const MostLines = 5

// Service makes reports.
type Service struct {
	db    *models.DB
	plans *plans.Service
	// exports and numberedLogs have lanes of their own, since one can last minutes.
	lane, exports, numberedLogs *ratelimit.Lane
	repairer                    *folding.Repairer
	ownHost                     string
}

// New returns the service. Reports name the links that have no custom domain by ownHost.
func New(db *models.DB, plans *plans.Service, lane *ratelimit.Lane, repairer *folding.Repairer, ownHost string) *Service {
	return &Service{
		db: db, plans: plans, lane: lane, repairer: repairer, ownHost: ownHost,
		exports: ratelimit.NewLanePerWorkspace(exportsAtOnce), numberedLogs: ratelimit.NewLanePerWorkspace(numberedLogsAtOnce),
	}
}

// Request asks for a report, in the words of a query string. Its zero value means the last 30 days, by day, in UTC.
type Request struct {
	// From and To are dates, both included.
	From, To string
	Zone     string
	Interval Interval
	Filter   Filter
	// Compare also asks for the figures of the period before.
	Compare bool
	// Lines asks for a series of each of these, under the same filter.
	Lines []Subject
	// LineSales asks for their conversions too.
	LineSales bool
	// AllRows lists every name in a breakdown, instead of the first hundred and "Other".
	AllRows bool
}

// Subject is a link or, without LinkID, a group of links.
type Subject struct {
	LinkID int64
	Group
}

// Totals are a period's figures.
type Totals struct {
	clicks.Figures
	Sales
}

// Point is one bucket of a series. A visitor counts in each bucket that has a click of theirs.
type Point struct {
	Start time.Time
	Totals
}

// Line is a subject's series. Link is empty for a group, and for a link that is not in the report's scope.
type Line struct {
	Subject
	Link   Link
	Series []Point
}

// Report is a period's figures. Its total, its series and each of its breakdowns but that by tag add up to the same clicks.
type Report struct {
	Period Period
	Totals
	Previous      Totals
	Series        []Point
	Lines         []Line
	Hours         Hours
	Breakdowns    [clicks.Dimensions][]Row
	Facets        [Facets][]Row
	Links, Events []Row
	// Link is the scope's, if it has one.
	Link Link
	// OwnHost is the domain of the links that have no custom one.
	OwnHost string
	// Unseen is the clicks, of this period and the one before, that a filter left out because their detail is gone.
	Unseen int64
	// UnseenConversions is the same for conversions, which can come long after their clicks.
	UnseenConversions int64
	Retention
}

// Retention is how far back breakdowns, filters of clicks and the log reach.
type Retention struct {
	DetailDays int
	// DetailHeld says that this is further than the tier keeps.
	DetailHeld bool
}

// Report adds up the clicks and the conversions of a scope.
func (s *Service) Report(ctx context.Context, scope Scope, request Request) (report *Report, err error) {
	if err := s.lane.Enter(scope.WorkspaceID); err != nil {
		return nil, err
	}
	defer s.lane.Leave(scope.WorkspaceID)
	period, err := parsePeriod(request, s.db.Now())
	if err != nil {
		return nil, err
	}
	if err := checkLines(request.Lines); err != nil {
		return nil, err
	}
	err = s.read(ctx, s.db.Report, scope, request.Filter, func(src *source) error {
		report = &Report{Period: period, OwnHost: s.ownHost, Retention: src.retention}
		return report.fill(src, scope, &request)
	})
	return report, err
}

func checkLines(lines []Subject) error {
	if len(lines) > MostLines {
		return fault.New(fault.Invalid, "A chart compares %d links, tags or campaigns at most.", MostLines).On("compare")
	}
	for _, line := range lines {
		if err := paging.CheckText("compare", line.Name); err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) fill(src *source, scope Scope, request *Request) (err error) {
	counted, sold, err := src.measure(r.Period, true)
	if err != nil {
		return err
	}
	r.Totals, r.Series, r.Hours, r.Unseen = Totals{counted.total, sold.total}, counted.series, counted.hours, counted.unseen
	r.UnseenConversions = sold.unseen
	if err := r.rank(src.catalogue, &counted.detail, sold, request.AllRows); err != nil {
		return err
	}
	if r.Link, err = src.linkIn(scope, scope.LinkID); err != nil {
		return err
	}
	for _, subject := range request.Lines {
		line, err := src.line(scope, subject, r.Period, request.LineSales)
		if err != nil {
			return err
		}
		r.Lines = append(r.Lines, line)
	}
	if !request.Compare {
		return nil
	}
	if counted, sold, err = src.measure(r.Period.before(), false); err == nil {
		r.Previous, r.Unseen = Totals{counted.total, sold.total}, r.Unseen+counted.unseen
		r.UnseenConversions += sold.unseen
	}
	return err
}

func (s *source) measure(period Period, withDetail bool) (*tally, *ledger, error) {
	counted, err := s.count(period, withDetail)
	if err != nil {
		return nil, nil, err
	}
	sold, err := s.ledger(period, withDetail)
	for i := range counted.series {
		counted.series[i].Sales = sold.series[i]
	}
	return counted, sold, err
}

func (s *source) line(scope Scope, subject Subject, period Period, withSales bool) (line Line, err error) {
	line.Subject = subject
	if line.Link, err = s.linkIn(scope, subject.LinkID); err != nil {
		return line, err
	}
	narrow, err := s.narrowed(subject.LinkID, subject.Group)
	if err != nil {
		return line, err
	}
	var counted *tally
	if withSales {
		counted, _, err = narrow.measure(period, false)
	} else {
		counted, err = narrow.count(period, false)
	}
	if err == nil {
		line.Series = counted.series
	}
	return line, err
}

// linkIn describes a link only if it is in the scope's workspace and group, so that the reader of a shared page learns of no other.
func (c catalogue) linkIn(scope Scope, linkID int64) (Link, error) {
	if linkID == 0 {
		return Link{}, nil
	}
	ids, err := c.members(linkID, []Group{scope.Group})
	if err != nil {
		return Link{}, err
	}
	described, err := c.describe(ids)
	return described[linkID], err
}
