package analytics

import (
	"cmp"
	"strings"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/app/clicks/folding"
	"terse/app/links/linkquery"
	"terse/internal/fault"
	"terse/models"
)

// source reads the rollups of one scope.
type source struct {
	view             *gorm.DB
	table            models.DayTable
	quarterColumn    string
	id               int64
	firstDetailedDay int64
	workspaceID      int64
}

// sums is what has been added up for a period.
type sums struct {
	period Period
	total  clicks.Figures
	series []Point
	detail clicks.Detail
	// unseen is the clicks that a filter could not be tried on, because their quarters are gone.
	unseen int64
}

func openSource(view *gorm.DB, scope Scope, firstDetailedDay int64) (source, error) {
	if scope.LinkID == 0 {
		return source{view, models.WorkspaceDays, "workspace_id", scope.WorkspaceID, firstDetailedDay, scope.WorkspaceID}, nil
	}
	err := scope.selectLink(view).Take(&models.Link{}).Error
	if models.Missing(err) {
		err = fault.New(fault.NotFound, "There is no such link.")
	}
	return source{view, models.LinkDays, "link_id", scope.LinkID, firstDetailedDay, scope.WorkspaceID}, err
}

func (s source) unreadable(day int64) error {
	return folding.UnreadableDay{WorkspaceID: s.workspaceID, Day: day}
}

func daysIn(db *gorm.DB, table models.DayTable, period Period) *gorm.DB {
	first, end := period.quarters()
	return db.Table(string(table)).Where("day BETWEEN ? AND ?", first/clicks.QuartersPerDay, (end-1)/clicks.QuartersPerDay)
}

func (s source) sum(period Period, filter clicks.Profile, withDetail bool) (*sums, error) {
	result := &sums{period: period, series: make([]Point, len(period.edges)-1)}
	for i := range result.series {
		result.series[i].Start = period.edges[i]
	}
	if filter == (clicks.Profile{}) {
		return result, s.sumDays(result, withDetail)
	}
	all, err := s.sum(period, clicks.Profile{}, false)
	if err != nil {
		return nil, err
	}
	result.unseen = all.total.Clicks
	first, end := period.quarters()
	return result, s.eachCell(first, end, func(row *models.LinkQuarter, cell *clicks.Cell) {
		if result.unseen -= cell.Clicks; !matches(&cell.Profile, &filter) {
			return
		}
		result.add(row.Quarter, clicks.Figures{Clicks: cell.Clicks, Visitors: cell.Visitors})
		if withDetail {
			result.detail.Add(row.LinkID, &cell.Profile, cell.Clicks)
		}
	})
}

// sumDays takes whole days from their own rows. Only a day that the time zone cuts needs its quarters.
func (s source) sumDays(result *sums, withDetail bool) error {
	days := daysIn(s.view, s.table, result.period).Where("id = ?", s.id)
	if !withDetail {
		days = days.Omit("detail")
	}
	var rows []models.ClickDay
	if err := days.Find(&rows).Error; err != nil {
		return err
	}
	first, end := result.period.quarters()
	for _, row := range rows {
		series, err := clicks.DecodeSeries(row.Series)
		if err != nil {
			return s.unreadable(row.Day)
		}
		dayStart, whole := row.Day*clicks.QuartersPerDay, true
		for _, slot := range series {
			whole = result.add(dayStart+slot.Quarter, slot.Figures) && whole
		}
		switch {
		case !withDetail || row.Day < s.firstDetailedDay:
		case whole:
			if result.detail.AddEncoded(row.Detail) != nil {
				return s.unreadable(row.Day)
			}
		default:
			err = s.eachCell(max(first, dayStart), min(end, dayStart+clicks.QuartersPerDay), func(row *models.LinkQuarter, cell *clicks.Cell) {
				result.detail.Add(row.LinkID, &cell.Profile, cell.Clicks)
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s source) eachCell(first, end int64, visit func(*models.LinkQuarter, *clicks.Cell)) error {
	rows, err := s.view.Model(&models.LinkQuarter{}).Select("link_id", "quarter", "profiles").
		Where(s.quarterColumn+" = ? AND quarter >= ? AND quarter < ?", s.id, max(first, s.firstDetailedDay*clicks.QuartersPerDay), end).Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	var row models.LinkQuarter
	var cells []clicks.Cell
	for rows.Next() {
		if err := rows.Scan(&row.LinkID, &row.Quarter, &row.Profiles); err != nil {
			return err
		}
		if cells, err = clicks.DecodeCells(cells[:0], row.Profiles); err != nil {
			return s.unreadable(row.Quarter / clicks.QuartersPerDay)
		}
		for i := range cells {
			visit(&row, &cells[i])
		}
	}
	return rows.Err()
}

// add counts a quarter's figures if it is inside the period, and reports whether it is.
func (s *sums) add(quarter int64, figures clicks.Figures) bool {
	bucket, inside := s.period.bucket(quarter)
	if inside {
		s.series[bucket].Add(figures)
		s.total.Add(figures)
	}
	return inside
}

func matches(profile, filter *clicks.Profile) bool {
	for dimension, wanted := range filter {
		if wanted == "" {
			continue
		}
		// Two destinations may differ by case alone.
		name := cmp.Or(profile[dimension], clicks.DefaultProfile[dimension])
		if name != wanted && (clicks.Dimension(dimension) == clicks.Destination || !strings.EqualFold(name, wanted)) {
			return false
		}
	}
	return true
}

// selectLink selects the id of the scope's link, if that is in its workspace.
func (s Scope) selectLink(db *gorm.DB) *gorm.DB {
	return linkquery.InWorkspace(db, s.WorkspaceID).Where("l.id = ?", s.LinkID).Select("id")
}
