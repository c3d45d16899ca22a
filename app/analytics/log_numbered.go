package analytics

import (
	"context"
	"maps"
	"slices"
	"time"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/models"
)

// Shlink's web client asks for four pages of 5,000 at once.
const numberedAtOnce, numberedLogsAtOnce = 5000, 8

// Stretch is a part of the log by its numbers, for the clients that keep no cursor.
type Stretch struct {
	// From and Until are both included. A zero one is no bound.
	From, Until time.Time
	// Links narrows the scope as a Filter's do.
	Links [Facets]string
	// Bots also lists bots' visits, each at the start of its quarter of an hour.
	Bots bool
	// Limit is negative for all that follow Offset.
	Offset, Limit int64
}

func (s Stretch) span(now time.Time) columnar.Span {
	span := columnar.Days(0, clicks.DayOf(now)+1)
	if !s.From.IsZero() {
		span.First = max(span.First, s.From.UnixMilli())
	}
	if !s.Until.IsZero() {
		span.End = min(span.End, s.Until.UnixMilli()+1)
	}
	return span
}

// ReadLog hands a stretch to take in parts, newest first, with the length of the whole log. It calls take at least once, and holds
// no snapshot meanwhile.
func (s *Service) ReadLog(ctx context.Context, scope Scope, stretch Stretch, take func(total int64, part []LoggedClick) error) error {
	if err := s.numberedLogs.Enter(scope.WorkspaceID); err != nil {
		return err
	}
	defer s.numberedLogs.Leave(scope.WorkspaceID)
	var total, left int64
	var from *position
	span := stretch.span(s.db.Now())
	for first := true; first || (left > 0 && from != nil); first = false {
		var part []LoggedClick
		start := from
		err := s.read(ctx, s.db.Report, scope, Filter{Links: stretch.Links}, func(src *source) (err error) {
			if src.listsBots = stretch.Bots; first {
				if total, start, err = src.locate(span, stretch.Offset); err != nil || start == nil {
					return err
				}
				if left = total - stretch.Offset; stretch.Limit >= 0 {
					left = min(left, stretch.Limit)
				}
			}
			part, from, err = src.logPage(span, *start, int(min(left, numberedAtOnce)))
			return err
		})
		if err == nil {
			err = take(total, part)
		}
		if left -= int64(len(part)); err != nil {
			return err
		}
	}
	return nil
}

// locate counts a span's log, and finds where it goes on after an offset. That is nil past its end.
func (s *source) locate(span columnar.Span, offset int64) (total int64, start *position, err error) {
	if span = s.detailed(span); s.empty() || span.First >= span.End {
		return 0, nil, nil
	}
	days, err := s.countDays(span)
	if err != nil {
		return 0, nil, err
	}
	for _, day := range slices.Backward(slices.Sorted(maps.Keys(days))) {
		if start == nil && total+days[day] > offset {
			if start, err = s.positionIn(columnar.Days(day, day).Within(span), offset-total); err != nil {
				return 0, nil, err
			}
		}
		total += days[day]
	}
	return total, start, nil
}

// countDays decodes only the blocks that the span or the links cut through.
func (s *source) countDays(span columnar.Span) (map[int64]int64, error) {
	var blocks []models.ClickBlock
	if err := columnar.Covering(s.view, s.workspaceID, span, s.links).Omit("content").Find(&blocks).Error; err != nil {
		return nil, err
	}
	days := map[int64]int64{}
	var cut []int64
	for _, block := range blocks {
		allLinks := (s.links == nil && len(s.deleted) == 0) || (block.FirstLink == block.LastLink && s.has(block.FirstLink))
		if allLinks && span.Holds(block.FirstAt) && span.Holds(block.LastAt) {
			days[block.Day] += s.listed(clicks.Figures{Clicks: block.Clicks, Bots: block.Bots})
		} else {
			cut = append(cut, block.ID)
		}
	}
	match := matcher{source: s}
	return days, columnar.ReadAhead(columnar.ByIDs(s.view, cut...), columnar.Wanted{}, func(block *columnar.Block) {
		for _, row := range match.inScope(block, span) {
			days[block.Day] += s.listed(block.Weight(int(row)))
		}
	})
}

// positionIn is the position after a span's newest entries.
func (s *source) positionIn(span columnar.Span, entries int64) (*position, error) {
	at := position{at: span.End - 1}
	if entries == 0 {
		return &at, nil
	}
	return &at, s.eachNewestFirst(span, func(click *clicks.Click) bool {
		if milliseconds := click.At.UnixMilli(); milliseconds != at.at {
			at = position{at: milliseconds}
		}
		passed := min(s.listed(click.Weight), entries)
		at.skip, entries = at.skip+passed, entries-passed
		return entries > 0
	})
}
