package analytics

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/internal/paging"
	"terse/models"
)

// blocksListedAtOnce keeps a first page from listing a year of blocks.
const blocksListedAtOnce = 64

// LoggedClick is a click with its link.
type LoggedClick struct {
	clicks.Click
	Link Link
}

// position is where a page starts: at a time, after the clicks of that same millisecond which earlier pages gave.
type position struct{ at, skip int64 }

var newest = position{at: math.MaxInt64 - 1}

func (p position) String() string { return fmt.Sprintf("%x-%x", p.at, p.skip) }

func parsePosition(cursor string) (p position, err error) {
	if cursor == "" {
		return newest, nil
	}
	if _, err := fmt.Sscanf(cursor, "%x-%x", &p.at, &p.skip); err != nil || p.String() != cursor || p.at > newest.at || p.skip < 0 {
		return p, paging.ErrCursor
	}
	return p, nil
}

// LogPage is a page of the log.
type LogPage struct {
	paging.Page[LoggedClick]
	Period Period
	// Link is the scope's, if it has one.
	Link Link
	Retention
}

// Log returns a page of the clicks that match a request's range and filter, newest first.
func (s *Service) Log(ctx context.Context, scope Scope, request Request, window paging.Window) (page LogPage, err error) {
	size, err := window.Size()
	if err != nil {
		return page, err
	}
	from, err := parsePosition(window.Cursor)
	if err != nil {
		return page, err
	}
	if page.Period, err = s.logPeriod(request); err != nil {
		return page, err
	}
	if err := s.lane.Enter(scope.WorkspaceID); err != nil {
		return page, err
	}
	defer s.lane.Leave(scope.WorkspaceID)
	err = s.read(ctx, s.db.Report, scope, request.Filter, func(src *source) (err error) {
		page.Retention = src.retention
		if page.Link, err = src.linkIn(scope, scope.LinkID); err != nil {
			return err
		}
		var next *position
		if page.Items, next, err = src.logPage(page.Period.span(), from, size); next != nil {
			page.NextCursor = next.String()
		}
		return err
	})
	return page, err
}

func (s *Service) logPeriod(request Request) (Period, error) {
	request.Interval = Auto
	return parsePeriod(request, s.db.Now())
}

// logPage returns where the next page starts, or nil after the last.
func (s *source) logPage(span columnar.Span, from position, size int) (page []LoggedClick, next *position, err error) {
	span.End = min(span.End, from.at+1)
	at := position{at: from.at}
	err = s.eachNewestFirst(s.detailed(span), func(click *clicks.Click) bool {
		if milliseconds := click.At.UnixMilli(); milliseconds != at.at {
			at = position{at: milliseconds}
		}
		// A row that stands for several clicks is listed that many times.
		left := s.listed(click.Weight)
		if at.at == from.at {
			given := min(left, max(from.skip-at.skip, 0))
			left, at.skip = left-given, at.skip+given
		}
		for ; left > 0 && len(page) < size; left-- {
			page, at.skip = append(page, LoggedClick{Click: *click}), at.skip+1
		}
		if left > 0 {
			next = &at
		}
		return next == nil
	})
	if err != nil {
		return nil, nil, err
	}
	ids := make([]int64, len(page))
	for i := range page {
		ids[i] = page[i].LinkID
	}
	slices.Sort(ids)
	links, err := s.describe(slices.Compact(ids))
	for i := range page {
		page[i].Link = links[page[i].LinkID]
	}
	return page, next, err
}

// listed is how many entries of the log a row stands for.
func (s *source) listed(weight clicks.Figures) int64 {
	if s.listsBots {
		return weight.Clicks + weight.Bots
	}
	return weight.Clicks
}

// waiting is a row that has been read, and is given once no unread block can hold a newer one.
type waiting struct {
	at    int64
	block *columnar.Block
	row   int
}

// eachNewestFirst holds only the blocks whose times overlap, which merging keeps few.
func (s *source) eachNewestFirst(span columnar.Span, visit func(*clicks.Click) (more bool)) error {
	if s.empty() || span.First >= span.End {
		return nil
	}
	var queue []waiting
	var click clicks.Click
	newestQueued := int64(-1)
	giveNewerThan := func(limit int64) (more bool) {
		if newestQueued <= limit {
			return true
		}
		slices.SortFunc(queue, compareWaiting)
		last := len(queue) - 1
		for ; last >= 0 && queue[last].at > limit; last-- {
			if click = queue[last].block.Click(queue[last].row); !visit(&click) {
				return false
			}
		}
		if queue, newestQueued = slices.Delete(queue, last+1, len(queue)), -1; last >= 0 {
			newestQueued = queue[last].at
		}
		return true
	}
	match, block := matcher{source: s}, new(columnar.Block)
	for listed, more := 0, true; more; listed += blocksListedAtOnce {
		var blocks []models.ClickBlock
		err := columnar.Covering(s.view, s.workspaceID, span, s.links).Where("clicks > 0 OR ?", s.listsBots).Select("id", "last_at").
			Order("day DESC, last_at DESC, id DESC").Offset(listed).Limit(blocksListedAtOnce).Find(&blocks).Error
		if err != nil {
			return err
		}
		for _, next := range blocks {
			if !giveNewerThan(next.LastAt) {
				return nil
			}
			queued := len(queue)
			err := block.Each(columnar.ByIDs(s.view, next.ID), columnar.Everything(), func() {
				for _, row := range match.filtered(block, match.inScope(block, span)) {
					if at := block.Times[row]; s.listed(block.Weight(int(row))) > 0 {
						queue, newestQueued = append(queue, waiting{at, block, int(row)}), max(newestQueued, at)
					}
				}
			})
			if err != nil {
				return err
			}
			if len(queue) > queued {
				block = new(columnar.Block)
			}
		}
		more = len(blocks) == blocksListedAtOnce
	}
	giveNewerThan(-1)
	return nil
}

// compareWaiting orders clicks of the same millisecond by what they hold, so that a merge between two pages moves none.
func compareWaiting(a, b waiting) int {
	if a.at != b.at {
		return cmp.Compare(a.at, b.at)
	}
	order := cmp.Or(cmp.Compare(a.block.Links.At(a.row), b.block.Links.At(b.row)),
		cmp.Compare(a.block.Visitors[a.row], b.block.Visitors[b.row]))
	for dimension := 0; order == 0 && dimension < len(a.block.Names); dimension++ {
		order = cmp.Compare(a.block.Names[dimension].At(a.row), b.block.Names[dimension].At(b.row))
	}
	return order
}
