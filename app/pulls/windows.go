package pulls

import (
	"context"
	"slices"
	"time"

	"terse/app/clicks/folding"
	"terse/app/shlink"
	"terse/internal/fault"
)

const (
	visitsPerPage = 2000
	// visitsPerWindow bounds the memory that one link takes, and how deep Shlink is asked to page.
	visitsPerWindow = 20_000
	// shiftsAllowed is how often a window is read again because visits arrived in it meanwhile.
	shiftsAllowed = 5
)

var errNoDateFilter = fault.New(fault.Invalid, "The server does not keep to the dates that it is asked for. Does a proxy drop the query?")

// fetchFrom gathers a link's visits from a time on, and counts them. A zero time is the beginning.
func (g *gathering) fetchFrom(ctx context.Context, link *listed, from time.Time) (count int64, err error) {
	for {
		first, err := g.client.Visits(ctx, link.ShortURL, from, time.Time{}, 1, visitsPerPage)
		if err != nil {
			return count, err
		}
		if first.Pagination.PagesCount <= 1 || len(first.Data) == 0 {
			return count + int64(len(first.Data)), g.add(ctx, g.read(link.known.LinkID, first.Data))
		}
		// Each new visit would push the others on by one place, so several pages are only read up to a time that has passed.
		until := slices.MaxFunc(first.Data, func(a, b shlink.Visit) int { return a.Date.Compare(b.Date.Time) }).Date.Truncate(time.Second)
		if until.Before(from) {
			return count, errNoDateFilter
		}
		within, err := g.fetchWindow(ctx, link, from, until, shiftsAllowed)
		if count, from = count+within, until.Add(time.Second); err != nil {
			return count, err
		}
	}
}

// fetchWindow gathers the visits between two seconds, which are both included. It halves a window that holds too many.
func (g *gathering) fetchWindow(ctx context.Context, link *listed, from, until time.Time, shifts int) (int64, error) {
	var history []folding.Past
	var total, received int64
	for number := int64(1); ; number++ {
		page, err := g.client.Visits(ctx, link.ShortURL, from, until, number, visitsPerPage)
		if err != nil {
			return 0, err
		}
		if number == 1 {
			total = page.Pagination.TotalItems
		}
		switch received += int64(len(page.Data)); {
		case total > visitsPerWindow:
			return g.fetchHalves(ctx, link, from, until)
		case page.Pagination.TotalItems != total && shifts > 0, received > total && shifts > 0:
			return g.fetchWindow(ctx, link, from, until, shifts-1)
		case page.Pagination.TotalItems != total, received > total:
			return 0, errNoDateFilter
		}
		if history = append(history, g.read(link.known.LinkID, page.Data)...); number >= page.Pagination.PagesCount || len(page.Data) == 0 {
			return received, g.add(ctx, history)
		}
	}
}

func (g *gathering) fetchHalves(ctx context.Context, link *listed, from, until time.Time) (int64, error) {
	start := from
	if from.IsZero() { // Most visits are later than their link. The first half keeps its open beginning for any others.
		if start = link.DateCreated.Truncate(time.Second); !start.Before(until) {
			start = time.Unix(0, 0)
		}
	}
	if !start.Before(until) {
		return 0, errNoDateFilter
	}
	middle := time.Unix((start.Unix()+until.Unix())/2, 0)
	earlier, err := g.fetchWindow(ctx, link, from, middle, shiftsAllowed)
	if err != nil {
		return 0, err
	}
	later, err := g.fetchWindow(ctx, link, middle.Add(time.Second), until, shiftsAllowed)
	return earlier + later, err
}
