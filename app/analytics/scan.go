package analytics

import (
	"slices"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/models"
)

// matcher finds the rows of a block that a source wants. It judges each name and link once, and then only compares indexes.
type matcher struct {
	source *source
	rows   []int32
	keeps  []bool
}

// inScope returns the rows of the source's links in a span. The result lasts until the next call.
func (m *matcher) inScope(block *columnar.Block, span columnar.Span) []int32 {
	m.keeps, m.rows = m.keeps[:0], slices.Grow(m.rows[:0], block.Len())
	for _, linkID := range block.Links.Values {
		m.keeps = append(m.keeps, m.source.has(linkID))
	}
	for row, link := range block.Links.Indexes {
		if m.keeps[link] && span.Holds(block.Times[row]) {
			m.rows = append(m.rows, int32(row))
		}
	}
	return m.rows
}

// filtered narrows rows, in place, to those that have the names in the source's filter.
func (m *matcher) filtered(block *columnar.Block, rows []int32) []int32 {
	filter := &m.source.filter
	for dimension, wanted := range filter.Clicks {
		if wanted == "" {
			continue
		}
		column := &block.Names[dimension]
		m.keeps = m.keeps[:0]
		for _, name := range column.Values {
			m.keeps = append(m.keeps, filter.keepsName(clicks.Dimension(dimension), name))
		}
		kept := 0
		for _, row := range rows {
			if rows[kept] = row; m.keeps[column.Indexes[row]] {
				kept++
			}
		}
		rows = rows[:kept]
	}
	return rows
}

// scanner counts days from their blocks. Its memory is a few blocks, and four bytes for each visitor of one day.
type scanner struct {
	matcher
	tally *tally
	block *columnar.Block
	// met has, by link and visitor's number, a bit for each of the day's buckets in which that visitor has been counted.
	met             map[int64][]uint32
	spare           []uint32
	weights, counts []int64
}

func newScanner(s *source, t *tally) *scanner {
	return &scanner{matcher: matcher{source: s}, tally: t, met: map[int64][]uint32{}}
}

// scan counts those of the days that have blocks, and may add their breakdowns to the tally.
func (s *scanner) scan(days []int64, withDetail bool, done func(day int64, buckets *dayBuckets, counted *dayCount)) error {
	days = slices.DeleteFunc(days, func(day int64) bool { return day < s.source.firstDetailedDay })
	if len(days) == 0 {
		return nil
	}
	wanted := s.source.filter.columns()
	if withDetail {
		wanted = columnar.Everything()
	}
	wanted.Visitors, wanted.Nonces = true, false
	view, span := s.source.view, columnar.Days(slices.Min(days), slices.Max(days)).Within(s.tally.period.span())
	blocks := columnar.Covering(view, s.source.workspaceID, span, s.source.links).Where(models.Among(view, "day", days)).Order("day")
	var day int64
	var buckets dayBuckets
	var counted *dayCount
	err := columnar.ReadAhead(blocks, wanted, func(block *columnar.Block) {
		if s.block = block; block.Day != day {
			if counted != nil {
				done(day, &buckets, counted)
			}
			day, buckets, counted, s.spare = block.Day, s.tally.period.bucketsOf(block.Day), &dayCount{}, s.spare[:0]
			clear(s.met)
		}
		rows := s.inScope(block, span)
		for _, row := range rows {
			counted.seen += block.Clicks.At(int(row))
		}
		rows = s.filtered(block, rows)
		if s.countRows(counted, rows, &buckets); withDetail {
			s.countNames(&s.tally.detail, rows)
			s.tally.trim()
		}
	})
	if err == nil && counted != nil {
		done(day, &buckets, counted)
	}
	return err
}

func (s *scanner) countRows(counted *dayCount, rows []int32, buckets *dayBuckets) {
	block, start, withBots := s.block, s.block.Day*clicks.MillisPerDay, !s.source.filter.OfClicks()
	for len(rows) > 0 {
		link, end, highest := block.Links.Indexes[rows[0]], 0, int32(0)
		for ; end < len(rows) && block.Links.Indexes[rows[end]] == link; end++ {
			highest = max(highest, block.Visitors[rows[end]])
		}
		met := s.visitorsOf(block.Links.Values[link], int(highest))
		for _, row := range rows[:end] {
			quarter := (block.Times[row] - start) / clicks.MillisPerQuarter
			figures, visitor := &counted.quarters[quarter], block.Visitors[row]
			if visitor == 0 {
				weight := block.Weight(int(row))
				if !withBots {
					weight.Bots = 0
				}
				figures.Add(weight)
				counted.visitors += weight.Visitors
				continue
			}
			figures.Clicks++
			// A day has fewer than 32 buckets, so no two of them share a bit.
			if bit := uint32(1) << (buckets[quarter] & 31); met[visitor]&bit == 0 {
				if figures.Visitors++; met[visitor] == 0 {
					counted.visitors++
				}
				met[visitor] |= bit
			}
		}
		rows = rows[end:]
	}
}

// visitorsOf cuts each link's part from one buffer, since a day can have thousands of links with a visitor or two.
func (s *scanner) visitorsOf(linkID int64, highest int) []uint32 {
	met := s.met[linkID]
	if highest < len(met) {
		return met
	}
	size := max(highest+1, 2*len(met))
	if size > cap(s.spare)-len(s.spare) {
		s.spare = make([]uint32, 0, max(size, 2*cap(s.spare)))
	}
	grown := s.spare[len(s.spare) : len(s.spare)+size]
	clear(grown[copy(grown, met):])
	s.spare, s.met[linkID] = s.spare[:len(s.spare)+size], grown
	return grown
}

func (s *scanner) countNames(detail *clicks.Detail, rows []int32) {
	s.weights = s.weights[:0]
	for _, row := range rows {
		s.weights = append(s.weights, s.block.Clicks.At(int(row)))
	}
	countValues(s, &s.block.Links, rows, detail.Links)
	for dimension := range s.block.Names {
		countValues(s, &s.block.Names[dimension], rows, detail.Breakdowns[dimension])
	}
}

// countValues leaves out the zero value, as the sums do.
func countValues[T comparable](s *scanner, column *columnar.Coded[T], rows []int32, into map[T]int64) {
	var zero T
	if len(column.Values) == 1 && column.Values[0] == zero {
		return
	}
	s.counts = slices.Grow(s.counts[:0], len(column.Values))[:len(column.Values)]
	counts, weights := s.counts, s.weights[:len(rows)]
	clear(counts)
	for i, row := range rows {
		counts[column.Indexes[row]] += weights[i]
	}
	for index, count := range counts {
		if value := column.Values[index]; count > 0 && value != zero {
			into[value] += count
		}
	}
}
