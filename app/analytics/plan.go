package analytics

import (
	"database/sql"
	"maps"
	"slices"

	"terse/app/clicks"
	"terse/models"
)

// Reading one link's sums for a day takes about as long as scanning rowsPerSum rows, and opening a day's blocks as scanning rowsPerBlock.
const (
	rowsPerSum   = 200
	rowsPerBlock = 5000
)

// count adds up a period, taking each UTC day from its sums or from its blocks, whichever can answer and costs less.
func (s *source) count(period Period, withDetail bool) (*tally, error) {
	t := newTally(period, withDetail)
	if s.empty() {
		return t, nil
	}
	scanned, summed, err := s.plan(period)
	if err != nil {
		return nil, err
	}
	sums, err := s.readSums(t, summed)
	if err != nil {
		return nil, err
	}
	scanner := newScanner(s, t)
	for _, day := range slices.Sorted(maps.Keys(sums)) {
		if s.filter.OfClicks() {
			// The sums say how many clicks the blocks lack.
			buckets := period.bucketsOf(day)
			all, _, _ := countSums(sums[day].series, &buckets)
			scanned, t.unseen = append(scanned, day), t.unseen+all.seen
		} else if err := s.addSums(t, scanner, day, sums[day]); err != nil {
			return nil, err
		}
	}
	err = scanner.scan(scanned, withDetail, func(day int64, buckets *dayBuckets, counted *dayCount) {
		if t.add(day, buckets, counted); sums[day] != nil {
			t.unseen -= counted.seen
		}
	})
	t.finish()
	return t, err
}

// plan returns the days that blocks answer alone, and those whose sums are needed, which is nil for all.
// Many links' sums are many rows, so blocks stand in for them on the days when they hold every visit.
func (s *source) plan(period Period) (scanned, summed []int64, err error) {
	if len(s.links)*rowsPerSum <= rowsPerBlock {
		return nil, nil, nil
	}
	first, last := period.utcDays()
	var day int64
	var figures clicks.Figures
	inBlocks := map[int64]clicks.Figures{}
	blocks := s.view.Model(&models.ClickBlock{}).Select("day, CAST(sum(clicks) AS bigint), CAST(sum(bots) AS bigint)").
		Where("workspace_id = ? AND day BETWEEN ? AND ?", s.workspaceID, max(first, s.firstDetailedDay), last).Group("day")
	if err := models.EachRow(blocks, func() error { inBlocks[day] = figures; return nil }, &day, &figures.Clicks, &figures.Bots); err != nil {
		return nil, nil, err
	}
	var stored sql.RawBytes
	summed = []int64{}
	err = models.EachRow(s.workspaceDays().Select("day, series").Where("day BETWEEN ? AND ?", first, last), func() error {
		series, err := clicks.DecodeSeries(stored)
		if err != nil {
			return s.unreadable(day)
		}
		total, held := series.Total(), inBlocks[day]
		// Bots match no filter of clicks, so it does not matter to one whether the blocks have them.
		whole := held.Clicks == total.Clicks && (held.Bots == total.Bots || s.filter.OfClicks())
		if whole && (s.filter.OfClicks() || int64(len(s.links))*rowsPerSum > total.Clicks+rowsPerBlock) {
			scanned = append(scanned, day)
		} else {
			summed = append(summed, day)
		}
		return nil
	}, &day, &stored)
	return scanned, summed, err
}

// daySums is a UTC day's sums for the source's links.
type daySums struct {
	series clicks.Series
	// details is kept, still encoded, for a day that the period cuts.
	details [][]byte
}

// readSums adds the detail of whole days to the tally as it goes.
func (s *source) readSums(t *tally, days []int64) (map[int64]*daySums, error) {
	sums := map[int64]*daySums{}
	if days != nil && len(days) == 0 {
		return sums, nil
	}
	first, last := t.period.utcDays()
	query, detailColumn := s.days().Where("day BETWEEN ? AND ?", first, last), "NULL"
	if days != nil {
		// With the sum, SQLite reads each link's range of days, and does not look every link up for every day.
		query = s.days().Where("day BETWEEN ? AND ? AND ?", slices.Min(days), slices.Max(days), models.Among(s.view, "day + 0", days))
	}
	if t.withDetail && !s.filter.OfClicks() {
		detailColumn = "detail"
	}
	var day int64
	var encoded, detail sql.RawBytes
	return sums, models.EachRow(query.Select("day, series, "+detailColumn), func() error {
		series, err := clicks.DecodeSeries(encoded)
		if err != nil {
			return s.unreadable(day)
		}
		if sums[day] == nil {
			sums[day] = &daySums{series: series}
		} else {
			sums[day].series.Merge(series)
		}
		switch {
		case day < s.firstDetailedDay || len(detail) == 0:
		case day == first || day == last:
			sums[day].details = append(sums[day].details, slices.Clone(detail))
		case t.detail.AddEncoded(detail) != nil:
			return s.unreadable(day)
		default:
			t.trim()
		}
		return nil
	}, &day, &encoded, &detail)
}

// addSums reads blocks only for what sums cannot say: the detail of a day that the period cuts, and the visitors in the middle of a day.
func (s *source) addSums(t *tally, scanner *scanner, day int64, sums *daySums) (err error) {
	buckets := t.period.bucketsOf(day)
	counted, cut, exact := countSums(sums.series, &buckets)
	for _, detail := range sums.details {
		if !cut && t.detail.AddEncoded(detail) != nil {
			return s.unreadable(day)
		}
	}
	if needsDetail := cut && len(sums.details) > 0; needsDetail || !exact {
		err = scanner.scan([]int64{day}, needsDetail, func(_ int64, _ *dayBuckets, scanned *dayCount) {
			if scanned.seen == counted.seen {
				counted.takeVisitors(scanned)
			}
		})
	}
	t.add(day, &buckets, &counted)
	return err
}

func (s *source) unreadable(day int64) error {
	return clicks.Unreadable{WorkspaceID: s.workspaceID, Day: day}
}
